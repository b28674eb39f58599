// Scaling out: docker/nginx.conf, with a real nginx and three nodes.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { Agent, createServer } from 'node:http';
import { test } from 'node:test';
import { PREFIX, startProxy } from '../e2e/support/proxy.mjs';
import { startCluster } from './cluster.mjs';
import { RUGGED, until } from '../e2e/support/fixtures.mjs';
import { assertProblem, get, getJson, postJson, request } from '../e2e/support/http.mjs';
import { readMetrics } from '../e2e/support/metrics.mjs';
import { AUTHORIZED } from '../e2e/support/saved.mjs';
import { tilePath } from '../e2e/support/tiles.mjs';
import { contentOf } from '../e2e/support/png.mjs';

const SEED_WORLD = '/v1/worlds/rugged:1';
const HOME = `${PREFIX}/v1/worlds/home`;
const TILES = Array.from({ length: 60 }, (_, x) => tilePath('rugged:1', [0, x, 0], 'height.f32'));
const EDIT = { edits: [{ brush: 'sculpt', center: [0, 0, 0], radius: 8, strength: 2 }] };

const withToken = (proxy, method, path, body) =>
  request(proxy, path, { method, headers: AUTHORIZED, body: JSON.stringify(body) });

const generatedBy = (nodes) =>
  Promise.all(nodes.map(async (node) => (await readMetrics(node)).generated_total));

test('each tile has one node, and is the same from all of them', async (t) => {
  const { proxy, nodes } = await startCluster(t);
  for (const source of ['miss', 'memory'])
    for (const path of TILES)
      assert.equal((await get(proxy, PREFIX + path)).headers['x-cache'], source);
  for (const count of await generatedBy(nodes)) assert.ok(count > 0, 'a node has no share');

  for (const path of TILES) {
    const { body, headers } = await get(proxy, PREFIX + path);
    for (const node of nodes) {
      const direct = await get(node, path);
      assert.equal(direct.headers.etag, headers.etag);
      assert.deepEqual(contentOf(direct.body), contentOf(body));
    }
  }
});

test('killing a node fails no request, and moves only its own tiles', async (t) => {
  const { proxy, nodes } = await startCluster(t);
  const queries = TILES.map((_, x) => [`/v1/worlds/rugged:${x}/points`, { points: [[x, 0]] }]);
  const askAll = () => [
    ...queries.map(([path, body]) => postJson(proxy, PREFIX + path, body)),
    ...TILES.map(async (path) => (await get(proxy, PREFIX + path)).body),
  ];
  const expected = await Promise.all(askAll());
  const [victim, ...survivors] = nodes;

  // Frozen, it answers nothing. Once a late request is answered, it holds some of the early ones.
  process.kill(victim.pid, 'SIGSTOP');
  const inFlight = askAll();
  await Promise.race(inFlight.slice(-20));
  await victim.stop('SIGKILL');

  assert.deepEqual(await Promise.all(inFlight), expected);
  assert.deepEqual(await Promise.all(askAll()), expected);
  const [first, second] = await generatedBy(survivors);
  assert.equal(first + second, TILES.length);
});

test('every URL that the server gives out works under the prefix', async (t) => {
  const { proxy } = await startCluster(t);
  const { urls } = await getJson(proxy, PREFIX + SEED_WORLD);
  const { tiles } = await getJson(proxy, `${PREFIX}${SEED_WORLD}/map/color.json`);
  const values = { lod: 0, x: 9, y: 9, z: 18, product: 'height.png' };

  for (const template of [urls.tiles, tiles[0], urls['3d']]) {
    assert.ok(template.startsWith(`${proxy.url}${PREFIX}/`), template);
    await get(proxy, new URL(template.replace(/{(\w+)}/g, (_, name) => values[name])).pathname);
  }
  for (const path of ['/', PREFIX])
    assert.equal((await fetch(proxy.url + path)).url, `${proxy.url}${PREFIX}/`);
  for (const path of [SEED_WORLD, `${PREFIX}/metrics`, `${PREFIX}/%6detrics`])
    assert.equal((await request(proxy, path)).status, 404, path);
});

test('every request for a saved world works through it, wherever it lands', async (t) => {
  const { proxy } = await startCluster(t);
  for (let n = 0; n < 12; n++) {
    const [saved, seed] = [HOME + n, `${PREFIX}/v1/worlds/rugged%3A${n}`];
    assert.equal((await withToken(proxy, 'PUT', saved, { recipe: 'rugged' })).status, 201);
    assert.equal((await withToken(proxy, 'POST', `${saved}/edits`, EDIT)).status, 200);
    const { headers } = await get(proxy, `${saved}/tiles/0/0/0/height.f32`);
    assert.equal(headers['x-revision'], '1');
    await get(proxy, `${PREFIX}/v1/worlds?${'&'.repeat(n)}`, { headers: AUTHORIZED });
    assert.equal((await withToken(proxy, 'DELETE', saved)).status, 204);

    for (const [method, rest] of [
      ['PUT', ''],
      ['DELETE', ''],
      ['POST', '/edits'],
      ['GET', '/export'],
    ])
      assertProblem(await withToken(proxy, method, seed + rest), 400, /seed world/);
  }
});

test('large bodies, streams and waits for a change pass through', async (t) => {
  const { proxy, nodes } = await startCluster(t);
  const recipe = { ...RUGGED, description: 'long '.repeat(4e6) };
  assert.equal((await withToken(proxy, 'PUT', HOME, { recipe })).status, 201);
  const points = Array(60_000).fill([1.23456789, 2.34567891]);
  const answer = await postJson(proxy, `${PREFIX}${SEED_WORLD}/points`, { points });
  assert.equal(answer.points.length, points.length);

  const { cursor } = await getJson(proxy, HOME);
  const waiting = getJson(proxy, `${HOME}/changes?cursor=${cursor}&wait=60`);
  await until(async () => (await Promise.all(nodes.map(readMetrics))).some((metrics) => metrics.waiting_requests));
  await withToken(proxy, 'POST', `${HOME}/edits`, EDIT);
  assert.equal((await waiting).changes[0].revision, 1);

  const region = `${SEED_WORLD}/region/height.f32?width=1025&height=1025`;
  for (const path of [region, '/v1/worlds/home/export']) {
    const direct = await get(nodes[0], path, { headers: AUTHORIZED });
    const proxied = await get(proxy, PREFIX + path, { headers: AUTHORIZED });
    assert.ok(direct.body.length > 4e6 && direct.body.equals(proxied.body), path);
  }
});

/** nginx before one stand-in for all the nodes, which tells what reached it and how. */
async function proxyToEcho(t) {
  const echo = createServer({ maxHeaderSize: 1 << 16 }, ({ headers, socket }, reply) => {
    socket.uses = (socket.uses ?? 0) + 1;
    reply.end(JSON.stringify({ headers, uses: socket.uses }));
  });
  await once(echo.listen(0, '127.0.0.1'), 'listening');
  t.after(() => (echo.close(), echo.closeAllConnections()));
  const node = { url: `http://127.0.0.1:${echo.address().port}` };
  return (await startProxy(t, () => [node, node, node])).proxy;
}

// Only nginx 1.29.7 and later would reuse them by default.
test('no connection is used twice for a write, while those for reads are', async (t) => {
  const proxy = await proxyToEcho(t);
  const agent = new Agent({ keepAlive: true }); // Each of nginx's workers has its own connections.
  t.after(() => agent.destroy());
  const uses = async (method, path) =>
    JSON.parse((await get(proxy, path, { method, agent })).body).uses;

  for (const [method, path] of [
    ['DELETE', PREFIX + SEED_WORLD],
    ['POST', `${HOME}/edits`],
    ['PATCH', HOME],
    ['POST', `${HOME}/edits`],
  ])
    assert.equal(await uses(method, path), 1, `${method} ${path}`);
  await uses('GET', PREFIX + SEED_WORLD);
  assert.equal(await uses('GET', PREFIX + SEED_WORLD), 2);
});

test('32 kB of headers pass through, as one cookie or as many', async (t) => {
  const proxy = await proxyToEcho(t);
  const many = Array.from({ length: 32 }, (_, k) => [`x-${k}`, 'x'.repeat(1024)]);
  for (const headers of [{ cookie: `a=${'x'.repeat(32 << 10)}` }, Object.fromEntries(many)])
    for (const path of [HOME, PREFIX + SEED_WORLD]) {
      const arrived = JSON.parse((await get(proxy, path, { headers })).body).headers;
      for (const [name, value] of Object.entries(headers)) assert.equal(arrived[name], value);
    }
});
