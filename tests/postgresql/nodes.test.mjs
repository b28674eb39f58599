// What several nodes promise together.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import { json } from 'node:stream/consumers';
import { test } from 'node:test';
import { until } from '../e2e/support/fixtures.mjs';
import { assertProblem, get, getJson, request } from '../e2e/support/http.mjs';
import { readMetrics } from '../e2e/support/metrics.mjs';
import * as saved from '../e2e/support/saved.mjs';
import { tilePath } from '../e2e/support/tiles.mjs';
import { server, startNodes } from './cluster.mjs';

const { FLAT, HOLLOW, ask, edit, heightAt, jsonOf, makeToken, makeWorld, raise, worldPath } = saved;
const TILE = tilePath('w', [0, 0, 0], 'height.f32');
const bearer = ({ token }) => ({ authorization: `Bearer ${token}` });
const isWaiting = (node) => until(async () => (await readMetrics(node)).waiting_requests === 1);

test('nodes that start at once make the tables once, and one of them makes a world', async (t) => {
  const { nodes, url } = await startNodes(t, 6);
  assert.equal(server.sql(url, 'SELECT version FROM terraind.format'), '2');
  const replies = await Promise.all(nodes.map((node) => ask(node, 'PUT', worldPath('w'), { recipe: FLAT })));
  assert.deepEqual(replies.map((reply) => reply.status).sort(), [200, 200, 200, 200, 200, 201]);
  assert.equal(new Set(replies.map((reply) => JSON.parse(reply.body).seed)).size, 1);
});

test("an edit shows at once on other nodes, through 304s and memory, and spares far tiles' hits", async (t) => {
  const { nodes: [writer, reader] } = await startNodes(t, 2);
  await makeWorld(writer, 'w', FLAT);
  const far = tilePath('w', [0, 9, 9], 'height.f32');
  await get(reader, far);
  for (let revision = 1; revision <= 30; revision++) {
    await get(reader, TILE);
    const { headers } = await get(reader, TILE);
    assert.equal(headers['x-cache'], 'memory');
    await edit(writer, 'w', raise(0, 0, 1));
    const fresh = await get(reader, TILE, { headers: { 'if-none-match': headers.etag } });
    assert.deepEqual([fresh.body.readFloatLE(0), fresh.headers['x-revision']], [10 + revision, `${revision}`]);
    assert.equal((await get(reader, far)).headers['x-cache'], 'memory');
  }
});

test('a request that has begun follows a change of recipe on another node', async (t) => {
  const { nodes: [writer, reader] } = await startNodes(t, 2);
  await makeWorld(writer, 'w', FLAT);
  assert.equal(await heightAt(reader, 'w', 0, 0), 10);

  const asking = http.request(reader.url + worldPath('w', '/points'), { method: 'POST', headers: { expect: '100-continue' } });
  await once(asking, 'continue');
  const layers = [{ ...FLAT.layers[0], base: 25 }];
  jsonOf(await ask(writer, 'PATCH', worldPath('w'), { recipe: { ...FLAT, layers } }));
  const [reply] = await once(asking.end('{"points": [[0, 0]]}'), 'response');
  assert.equal(reply.statusCode, 200);
  assert.equal((await json(reply)).points[0].height, 25);
});

test('nodes that remember their marks agree on every ETag with one that starts afresh', async (t) => {
  const { nodes: [first, second], startNode } = await startNodes(t, 2);
  await makeWorld(first, 'w', HOLLOW);
  const paths = [0, 1, 2].flatMap((lod) =>
    [-2, -1, 0, 1].flatMap((at) => [
      ...['height.f32', 'objects.json', 'chunks.json'].map((product) => `/tiles/${lod}/${at}/0/${product}`),
      ...[-1, 0].map((y) => `/chunks/${lod}/${at}/${y}/0/density.f32`),
    ]),
  );
  const etags = (node) => Promise.all(paths.map(async (path) => (await get(node, worldPath('w', path))).headers.etag));
  const random = saved.seededRandom(5);
  const changes = [
    ...saved.everyStroke(random, [0, 0, 32], 28).map((stroke) => () => edit(first, 'w', stroke)),
    () => edit(first, 'w', { brush: 'clear', center: [64, 20], radius: 30 }),
    () => saved.undo(first, 'w', 9, 5),
    () => ask(first, 'PATCH', worldPath('w'), { recipe: { ...HOLLOW, sea_level: 1 } }),
  ];
  for (let before = await etags(second); changes.length; ) {
    await changes.shift()();
    const [after, afresh] = [await etags(second), await startNode()];
    assert.notDeepEqual(after, before);
    assert.deepEqual(after, await etags(afresh));
    await afresh.stop();
    before = after;
  }
  const [one, other] = await Promise.all([first, second].map((node) => getJson(node, worldPath('w'))));
  assert.equal(one.cursor, other.cursor);
});

test('batches from all nodes have one order, and a key applies once wherever it is sent', async (t) => {
  const { nodes } = await startNodes(t, 3);
  await makeWorld(nodes[0], 'w', FLAT);
  const send = (key) => Promise.all(nodes.map((node) => saved.tryEdits(node, 'w', [raise(0, 0, 1)], `\xff${key}`)));
  const rounds = await Promise.all(Array.from({ length: 20 }, (_, key) => send(key)));
  for (const replies of rounds) assert.equal(new Set(replies.map(({ body }) => `${body}`)).size, 1);
  const revisions = rounds.map(([reply]) => jsonOf(reply).revision).sort((a, b) => a - b);
  assert.deepEqual(revisions, Array.from({ length: 20 }, (_, k) => k + 1));
  for (const node of nodes) assert.equal(await heightAt(node, 'w', 0, 0), 30);
});

test("a world that another node holds keeps its players waiting, and no other world's", async (t) => {
  const { nodes: [node], url } = await startNodes(t, 1, ['--queue-timeout', '0.3']);
  for (const name of ['w', 'other']) await makeWorld(node, name, FLAT);
  const player = await makeToken(node, 'w', { author: 'ada' });

  const release = await server.hold(url, "SELECT 1 FROM terraind.worlds WHERE name = 'w' FOR UPDATE");
  const { nodes: [second] } = await startNodes(t, 1, [], url);
  const patch = ask(second, 'PATCH', worldPath('w'), { recipe: { ...FLAT, sea_level: 1 } });
  await until(() => server.sql(url, 'SELECT count(*) FROM pg_locks WHERE NOT granted') === '1');
  assert.equal((await edit(node, 'other', raise(0, 0, 1))).revision, 1);
  assertProblem(await ask(node, 'POST', worldPath('w', '/edits'), { edits: [raise(0, 0, 1)] }, bearer(player)), 503, /busy/);
  await release();
  assert.equal(jsonOf(await patch).revision, 1);
});

test('a token works and ends on every node, and so does its long poll', async (t) => {
  const { nodes: [first, second] } = await startNodes(t, 2);
  await makeWorld(first, 'w', FLAT);
  const [ada, bob] = [await makeToken(first, 'w', { author: 'ada' }), await makeToken(first, 'w', { author: 'bob' })];
  const statusOf = async (who) => (await request(second, TILE, { headers: bearer(who) })).status;
  assert.deepEqual([await statusOf(ada), await statusOf(bob)], [200, 200]);
  const poll = request(second, worldPath('w', '/changes?wait=60'), { headers: bearer(ada) });
  await isWaiting(second);

  await ask(first, 'DELETE', worldPath('w', `/tokens/${ada.id}`));
  assertProblem(await poll, 401, /deleted/);
  assert.deepEqual([await statusOf(ada), await statusOf(bob)], [401, 200]);
  await ask(first, 'DELETE', worldPath('w', `/tokens/${bob.id}`));
  assert.equal(await statusOf(bob), 401);
});

test('a long poll hears of an edit on another node, and of the end of its world', async (t) => {
  const { nodes: [first, second] } = await startNodes(t, 2);
  await makeWorld(first, 'w', FLAT);
  const poll = getJson(second, worldPath('w', '/changes?wait=60'));
  await isWaiting(second);
  await edit(first, 'w', raise(0, 0, 1));
  const { changes, cursor } = await poll;
  assert.equal(changes[0].revision, 1);

  await get(second, TILE);
  const last = request(second, worldPath('w', `/changes?wait=60&cursor=${cursor}`));
  await isWaiting(second);
  await ask(first, 'DELETE', worldPath('w'));
  assertProblem(await last, 404, /no saved world/);
  await makeWorld(first, 'w', FLAT);
  assert.equal((await get(second, TILE)).body.readFloatLE(0), 10);
});

test("a tile's blocks take one query, and a crowd takes no more connections than allowed", async (t) => {
  const args = ['--database-connections', '4', '--threads', '8', '--cache-size', '0'];
  const { nodes: [node], url } = await startNodes(t, 1, args);
  await makeWorld(node, 'w', { ...FLAT, tile_size: 256 });
  const wide = { center: [128, 0, 128], radius: 200 };
  await edit(node, 'w', { ...wide, brush: 'sculpt', strength: 5 }, { ...wide, brush: 'paint', material: 2 });

  const counted = await server.countingStatements(url, /FROM blocks/, async (logged) => {
    const { nodes: [reader] } = await startNodes(t, 1, args, logged);
    await get(reader, tilePath('w', [0, 0, 0], 'color.png'));
    await reader.stop();
  });
  assert.equal(counted, 1);

  await Promise.all(Array.from({ length: 100 }, (_, x) => get(node, tilePath('w', [0, x, 0], 'mesh.glb'))));
  const sessions = "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'terraind' AND datname = current_database()";
  assert.equal(server.sql(url, sessions), '4');
});
