// The library gives what the daemon gives, for a seed, an export and a replica.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { run, temporaryFolder } from './daemon.mjs';
import { save, serve } from './support/fixtures.mjs';
import { assertProblem, get, getJson, post, request } from './support/http.mjs';
import { INVALID, NOT_LOADED, startLibrary } from './support/library.mjs';
import {
  AUTHORIZED,
  FLAT,
  HOLLOW,
  ask,
  edit,
  everyStroke,
  exportOf,
  hashOf,
  heightAt,
  likeness,
  makeEditedWorld,
  makeWorld,
  raise,
  seededRandom,
  serveSaved,
  undo,
  worldPath,
} from './support/saved.mjs';
import { PRODUCTS } from './support/tiles.mjs';

const postBlocks = (daemon, name, body, headers = AUTHORIZED) =>
  request(daemon, worldPath(name, '/blocks'), { method: 'POST', headers, body });

/** `update` resolves to the size of the reply, and `get` updates as often as it must. */
async function startReplica(t, daemon, name) {
  const library = startLibrary(t);
  await library.call('replica_open', (await ask(daemon, 'GET', worldPath(name))).body);
  const fetchBlocks = async () => postBlocks(daemon, name, await library.call('replica_request'));

  async function update() {
    const reply = await fetchBlocks();
    assert.equal(reply.status, 200, `${reply.body}`);
    await library.call('replica_update', reply.body);
    return reply.body.length;
  }

  async function get(path) {
    for (let round = 0; round < 20; round++) {
      if ((await library.attempt('get', path)).status !== NOT_LOADED) break;
      await update();
    }
    return library.call('get', path);
  }
  return { ...library, fetchBlocks, update, get };
}

async function assertLike(daemon, name, getOwn) {
  for (const [path, hash] of Object.entries(await likeness(daemon, name)))
    assert.equal(hashOf(await getOwn(path.slice(1))), hash, path);
}

const heightIn = async (replica, x, z) =>
  JSON.parse(await replica.get(`point?x=${x}&z=${z}`)).height;

test("every product of a seed is the daemon's", async (t) => {
  const daemon = await serve(t);
  const library = startLibrary(t);
  await library.call('open', 'alpine', '42');
  const paths = [
    ...PRODUCTS.map((product) => `tiles/1/-3/7/${product}`),
    'tiles/1/-3/7/mesh.bin?error=1&holes=1',
    'tiles/0/0/0/collider.glb',
    'tiles/0/0/0/chunks.json',
    ...['density.f32', 'mesh.glb', 'mesh.bin'].map((product) => `chunks/0/0/3/0/${product}`),
    'region/height.png?width=300&height=200&lod=2',
    'point?x=10.5&z=-3',
    'find?kind=lake&x=10.5&z=-3',
    'route?from=0,0&to=900,400',
  ];
  for (const path of paths) {
    const { body } = await get(daemon, worldPath('alpine:42', `/${path}`));
    assert.equal(hashOf(await library.call('get', path)), hashOf(body), path);
  }
  const bodies = {
    points: { points: [[1, 2]] },
    raycasts: { rays: [{ origin: [0, 3000, 0], direction: [0.1, -1, 0], max_distance: 5000 }] },
  };
  for (const [path, json] of Object.entries(bodies)) {
    const { body } = await post(daemon, worldPath('alpine:42', `/${path}`), json);
    assert.equal(`${await library.call('post', path, JSON.stringify(json))}`, `${body}`);
  }
});

test('an export goes from the daemon to the library, and back with more edits', async (t) => {
  const daemon = await serveSaved(t);
  await makeEditedWorld(daemon, 'first');
  const library = startLibrary(t);
  await library.call('import', await exportOf(daemon, 'first'));
  await assertLike(daemon, 'first', (path) => library.call('get', path));

  const edits = everyStroke(seededRandom(2), [0, await heightAt(daemon, 'first', 0, 0), 0], 20);
  await library.call('edit', JSON.stringify({ edits }));
  const file = save(temporaryFolder(), 'second.jsonl', `${await library.call('export')}`);
  const data = temporaryFolder();
  assert.equal(run(['import', 'second', file, '--data', data]).status, 0);
  await assertLike(await serveSaved(t, { data }), 'second', (path) => library.call('get', path));
});

test("a replica is the daemon's world at each revision that it takes", async (t) => {
  const daemon = await serveSaved(t);
  await makeEditedWorld(daemon, 'shared');
  const replica = await startReplica(t, daemon, 'shared');
  assert.equal((await replica.attempt('get', 'tiles/0/0/0/height.f32')).status, NOT_LOADED);
  await assertLike(daemon, 'shared', replica.get);

  const random = seededRandom(3);
  for (let round = 0; round < 4; round++) {
    const [x, z] = [random(-60, 60), random(-60, 60)];
    const before = await heightIn(replica, x, z);
    await edit(daemon, 'shared', ...everyStroke(random, [x, before, z], 30), raise(x, z, 2));
    const { objects } = await getJson(daemon, worldPath('shared', '/tiles/0/-1/-1/objects.json'));
    await edit(daemon, 'shared', { brush: 'remove', object: objects[0].id });
    assert.equal(await heightIn(replica, x, z), before);
    await replica.update();
    await assertLike(daemon, 'shared', (path) => replica.call('get', path));
  }
});

test('a replica follows each brush and each undo by itself, over tunnels too', async (t) => {
  const daemon = await serveSaved(t);
  await makeEditedWorld(daemon, 'shared');
  const replica = await startReplica(t, daemon, 'shared');
  await assertLike(daemon, 'shared', replica.get);
  const follow = async ({ revision }) => {
    await replica.update();
    await assertLike(daemon, 'shared', (path) => replica.call('get', path));
    return revision;
  };

  const center = [3, await heightAt(daemon, 'shared', 3, 3), 3];
  const strokes = [
    ...everyStroke(seededRandom(4), center, 4),
    { brush: 'pad', center: [3, center[1] + 4, 3], radius: 6, shoulder: 4 },
    { brush: 'path', points: [[-20, 2], [20, 6]], width: 4, shoulder: 3 },
    { brush: 'clear', center: [20, 20], radius: 20 },
    { brush: 'restore', center, radius: 25 },
  ];
  const revisions = [];
  for (const stroke of strokes) revisions.push(await follow(await edit(daemon, 'shared', stroke)));
  for (const revision of revisions) await follow(await undo(daemon, 'shared', revision));
});

test('a replica is sent the edits that it needs, and no history', async (t) => {
  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'busy', FLAT);
  const sizeOfJoining = async () => {
    const replica = await startReplica(t, daemon, 'busy');
    await replica.attempt('get', 'point?x=100&z=100');
    return replica.update();
  };
  await edit(daemon, 'busy', raise(100, 100, 1));
  const first = await sizeOfJoining();
  for (let k = 1; k <= 50; k++)
    await edit(daemon, 'busy', raise(100, 100, 1), raise(1000 * k, 0, 1));
  assert.equal(await sizeOfJoining(), first);
});

test('a replica that has missed too much starts afresh', async (t) => {
  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'busy', FLAT);
  const replica = await startReplica(t, daemon, 'busy');
  assert.equal(await heightIn(replica, 0, 0), 10);
  const dabs = Array.from({ length: 250 }, () => ({ ...raise(0, 0, 2 ** -10), radius: 1 }));
  for (let k = 0; k < 84; k++) await edit(daemon, 'busy', ...dabs);
  await replica.update();
  assert.equal((await replica.attempt('get', 'point?x=0&z=0')).status, NOT_LOADED);
  assert.equal(await heightIn(replica, 0, 0), await heightAt(daemon, 'busy', 0, 0));
});

test('a replica refuses a reply that is late or cut short, and stays as it was', async (t) => {
  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'shared', FLAT);
  const replica = await startReplica(t, daemon, 'shared');
  await heightIn(replica, 0, 0);
  await edit(daemon, 'shared', raise(0, 0, 1));
  const late = (await replica.fetchBlocks()).body;
  for (const size of [0, 20, 100, late.length - 1]) {
    const { status, body } = await replica.attempt('replica_update', late.subarray(0, size));
    assert.deepEqual([status, /not a whole reply/.test(body)], [INVALID, true]);
  }
  assert.equal(await heightIn(replica, 0, 0), 10);

  await edit(daemon, 'shared', raise(0, 0, 1));
  await replica.update();
  assert.match(`${(await replica.attempt('replica_update', late)).body}`, /another request/);
  assert.equal(await heightIn(replica, 0, 0), 12);
});

test('blocks need the token, a sound request and the same history', async (t) => {
  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'shared', HOLLOW);
  const replica = await startReplica(t, daemon, 'shared');
  const body = await replica.call('replica_request');
  assertProblem(await postBlocks(daemon, 'shared', body, {}), 401, /token/);
  const wrong = { ...JSON.parse(body), wanted: [[0, 17, 0, 0]] };
  assertProblem(await postBlocks(daemon, 'shared', JSON.stringify(wrong)), 400, /lod/);

  const open = await startLibrary(t).attempt(
    'replica_open',
    (await get(daemon, worldPath('shared'))).body,
  );
  assert.match(`${open.body}`, /needs the server's token or sees_seed/);

  await ask(daemon, 'DELETE', worldPath('shared'));
  await makeWorld(daemon, 'shared', FLAT);
  const gone = await replica.fetchBlocks();
  assertProblem(gone, 410, /./);
  assert.match(`${(await replica.attempt('replica_update', gone.body)).body}`, /no blocks.*410/);
});
