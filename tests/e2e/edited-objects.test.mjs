// The `clear`, `place` and `remove` brushes, and what a reply says that they took.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertProblem, get, getJson } from './support/http.mjs';
import { startLibrary } from './support/library.mjs';
import * as saved from './support/saved.mjs';

const { ask, dig, edit, heightAt, jsonOf, makeWorld, raise, tryEdits, worldPath } = saved;

/** Level ground at 10 m, in tiles of 16 m. No hut and no weed grows by itself. */
const WOOD = {
  ...saved.FLAT,
  objects: [
    { kind: 'pine', radius: 0.5, per_hectare: 600, variants: [{ name: 'old' }, { name: 'young' }] },
    { kind: 'rock', radius: 0.5, per_tile: [3, 3] },
    { kind: 'hut', radius: 2, per_hectare: 0 },
    { kind: 'weed', per_hectare: 0, under_water: 'only' },
  ],
};

async function serveWood(t, recipe = WOOD) {
  const daemon = await saved.serveSaved(t);
  await makeWorld(daemon, 'w', recipe);
  return daemon;
}

const place = (kind, x, z, looks) => ({ brush: 'place', kind, position: [x, z], ...looks });
const clear = (x, z, radius, kinds) => ({ brush: 'clear', center: [x, 0, z], radius, kinds });
const remove = (object) => ({ brush: 'remove', object });
const undo = async (daemon, ...revisions) =>
  jsonOf(await ask(daemon, 'POST', worldPath('w', '/undo'), { revisions }));

const tilePath = (lod, x, z, name = 'w') => worldPath(name, `/tiles/${lod}/${x}/${z}/objects.json`);
const idsOf = (objects) => objects.map(({ id }) => id).sort();

/** Those of the four tiles around the origin, with absolute positions. */
async function objectsAround(daemon, lod = 0, name = 'w') {
  const all = [];
  for (const k of [0, 1, 2, 3]) {
    const { origin, objects } = await getJson(daemon, tilePath(lod, -(k & 1), -(k >> 1), name));
    for (const o of objects) all.push({ ...o, position: o.position.map((v, a) => v + origin[a]) });
  }
  return all;
}

const placedAround = async (...args) => (await objectsAround(...args)).filter((o) => o.placed);

test('clear takes what is within its circle, of the kinds that it names', async (t) => {
  const daemon = await serveWood(t);
  const huts = Array.from({ length: 24 }, (_, k) => {
    const distance = k % 2 ? 11.3 : 11.5;
    return place('hut', 0.5 + distance * Math.cos(k * 0.262), distance * Math.sin(k * 0.262) - 1.5);
  });
  await edit(daemon, 'w', ...huts);
  const before = await objectsAround(daemon);
  const within = before.filter(({ position: [x, , z] }) => Math.hypot(x - 0.5, z + 1.5) <= 11.4);
  assert.equal(new Set(within.map(({ kind }) => kind)).size, 3);

  const rocks = await edit(daemon, 'w', clear(0.5, -1.5, 11.4, ['rock', 'weed']));
  assert.deepEqual(rocks.removed.sort(), idsOf(within.filter(({ kind }) => kind === 'rock')));
  const rest = await edit(daemon, 'w', clear(0.5, -1.5, 11.4), clear(0.5, -1.5, 11.4));
  assert.deepEqual([...rocks.removed, ...rest.removed].sort(), idsOf(within));
  assert.deepEqual(rest.unchanged, [1]);
  assert.deepEqual(await objectsAround(daemon), before.filter((o) => !within.includes(o)));
  assert.ok(!(await objectsAround(daemon, 1)).some(({ id }) => rest.removed.includes(id)));

  const { changes } = await getJson(daemon, worldPath('w', '/changes'));
  assert.deepEqual([changes.at(-2).target, changes.at(-2).removed], ['objects', rest.removed]);
  await undo(daemon, 2, 3);
  assert.deepEqual(await objectsAround(daemon), before);
});

test('a placed object shows at every lod, on the edited ground, until it is removed', async (t) => {
  const daemon = await serveWood(t);
  const looks = { variant: 'young', yaw: -1, scale: 3 };
  const { placed } = await edit(daemon, 'w', place('pine', -5.25, 3.5, looks));
  const pine = { id: placed[0], kind: 'pine', ...looks, yaw: 5.283, radius: 1.5, placed: true };
  for (const lod of [0, 1, 2, 3, 4])
    assert.deepEqual(await placedAround(daemon, lod), [{ ...pine, position: [-5.25, 10, 3.5] }]);

  await edit(daemon, 'w', raise(-5, 3, 4));
  assert.equal((await placedAround(daemon))[0].position[1], await heightAt(daemon, 'w', -5.25, 3.5));
  const { removed, unchanged } = await edit(daemon, 'w', remove(pine.id), remove(pine.id));
  assert.deepEqual([removed, unchanged], [placed, [1]]);
  assert.deepEqual(await placedAround(daemon), []);
});

test('one on the edge of tiles is in just one, and so is one at the end of the world', async (t) => {
  const daemon = await serveWood(t, { ...WOOD, spacing: 0.7 });
  const edges = [0, -0.001, 0.001, -11.2].map((at) => place('hut', at, at));
  const { placed } = await edit(daemon, 'w', ...edges);
  assert.deepEqual(idsOf(await placedAround(daemon)), placed.sort());

  const far = (await edit(daemon, 'w', place('hut', 1503238550.123, -1503238550.5))).placed;
  const { objects } = await getJson(daemon, `${tilePath(0, 2 ** 27 - 1, -(2 ** 27))}?kind=hut`);
  assert.deepEqual(idsOf(objects), far);
  assert.deepEqual((await edit(daemon, 'w', remove(far[0]))).removed, far);
});

test('its id and looks follow from the stroke, and not from the history', async (t) => {
  const daemon = await serveWood(t);
  await makeWorld(daemon, 'other', WOOD);
  await edit(daemon, 'w', place('hut', 9, 9));
  const { placed } = await edit(daemon, 'w', place('hut', 1, 2), place('pine', 1, 2));
  await undo(daemon, 1);
  const withY = { ...place('hut'), position: [1, 77, 2] };
  const other = await edit(daemon, 'other', place('pine', 1, 2), withY);
  assert.deepEqual(other.placed, [placed[1], placed[0]]);
  assert.deepEqual(await objectsAround(daemon), await objectsAround(daemon, 0, 'other'));

  const again = await edit(daemon, 'w', place('hut', 1, 2), place('pine', 1, 2, { yaw: 2 }));
  assert.deepEqual([again.placed, again.unchanged], [placed, [0]]);
  const now = await placedAround(daemon);
  assert.deepEqual([now.length, now.find(({ kind }) => kind === 'pine').yaw], [2, 2]);
});

test('its id outlasts a change of recipe that reorders the kinds', async (t) => {
  const daemon = await serveWood(t);
  const { placed } = await edit(daemon, 'w', place('hut', 1, 2), place('hut', 5, 2));
  await edit(daemon, 'w', remove(placed[0]));
  const recipe = { ...WOOD, objects: [...WOOD.objects].reverse() };
  jsonOf(await ask(daemon, 'PATCH', worldPath('w'), { recipe }));
  assert.deepEqual((await placedAround(daemon)).map((o) => [o.id, o.kind]), [[placed[1], 'hut']]);
});

test('placing tells clients to fetch the surface, and changes only ETags of its objects', async (t) => {
  const daemon = await serveWood(t);
  const reached = [0, 2, 4].map((lod) => tilePath(lod, 0, 0));
  const others = [tilePath(0, 1, 0), worldPath('w', '/tiles/0/0/0/height.f32')];
  const etagsOf = (paths) => Promise.all(paths.map(async (path) => (await get(daemon, path)).headers.etag));
  const [old, kept] = [await etagsOf(reached), await etagsOf(others)];

  await edit(daemon, 'w', place('hut', 8, 8));
  for (const etag of await etagsOf(reached)) assert.ok(!old.includes(etag));
  assert.deepEqual(await etagsOf(others), kept);
  const { changes } = await getJson(daemon, worldPath('w', '/changes'));
  const bounds = { min: [6, 8, 6], max: [10, 12, 10] };
  assert.deepEqual(changes, [{ revision: 1, target: 'surface', objects: true, bounds, removed: [] }]);
});

test('find gives placed objects, where their kind would not grow too', async (t) => {
  const alpine = { kind: 'fir', per_hectare: 50, height: { min: 1000 } };
  const daemon = await serveWood(t, { ...WOOD, objects: [...WOOD.objects, alpine] });
  for (const [kind, far] of [['hut', 200], ['fir', 3000]]) {
    const { placed } = await edit(daemon, 'w', place(kind, 30.5, -7), place(kind, -far, 40));
    const path = worldPath('w', `/find?kind=object&name=${kind}&x=0&z=0&radius=4000`);
    const { places } = await getJson(daemon, path);
    assert.deepEqual(places.map(({ id }) => id), placed);
    assert.deepEqual(places[0].position, [30.5, 10, -7]);
  }
});

test('of players who take one tree at once, only one gets it', async (t) => {
  const daemon = await serveWood(t);
  await edit(daemon, 'w', place('hut', 2, 2));
  const all = await objectsAround(daemon);
  const targets = [all[0], all.find((o) => o.kind === 'rock'), all.find((o) => o.placed)];
  const strokes = targets.flatMap(({ id, position: [x, , z] }) =>
    Array.from({ length: 12 }, (_, k) => (k % 3 ? remove(id) : clear(x, z, 2))),
  );
  const replies = await Promise.all(strokes.map((stroke) => edit(daemon, 'w', stroke)));
  const left = idsOf(await objectsAround(daemon));
  const taken = replies.flatMap(({ removed }) => removed).sort();
  assert.deepEqual(taken, idsOf(all).filter((id) => !left.includes(id)));
  for (const { id } of targets) assert.ok(taken.includes(id));
});

for (const [name, ruin] of Object.entries({
  flooded: (x, z) => raise(x, z, -20),
  undermined: (x, z) => dig([x, 10, z], 4),
})) {
  test(`what is ${name} is nobody's to take, but stays removed`, async (t) => {
    const daemon = await serveWood(t);
    const [{ id, position: [x, , z] }] = (await getJson(daemon, tilePath(0, 0, 0))).objects;
    const { placed } = await edit(daemon, 'w', place('hut', x + 0.5, z), place('hut', x, z + 0.5));
    const { revision } = await edit(daemon, 'w', ruin(x, z));
    const reply = await edit(daemon, 'w', remove(id), remove(placed[0]), clear(x, z, 1));
    assert.deepEqual(reply.removed, []);
    await undo(daemon, revision);
    const standing = idsOf(await objectsAround(daemon));
    for (const gone of [id, ...placed]) assert.ok(!standing.includes(gone));
  });
}

test('a square of four samples holds 16, and a coarse tile 4096', async (t) => {
  const daemon = await serveWood(t);
  const grid = (k) => place('hut', (k % 64) - 64, (k >> 6) - 128);
  for (let first = 0; first < 9000; first += 1000)
    await edit(daemon, 'w', ...Array.from({ length: 1000 }, (_, k) => grid(first + k)));
  const full = await tryEdits(daemon, 'w', [place('pine', -0.5, -0.5)]);
  assertProblem(full, 400, /square of 4 m that has 16 placed objects/);
  await edit(daemon, 'w', place('hut', -1, -1, { yaw: 1 }), place('hut', 0, -0.5));

  const hutsOf = async (...tile) => idsOf((await getJson(daemon, `${tilePath(...tile)}?kind=hut`)).objects);
  const coarse = await hutsOf(4, -1, -1);
  const finer = new Set([...(await hutsOf(2, -1, -1)), ...(await hutsOf(2, -1, -2))]);
  assert.deepEqual([coarse.length, finer.size], [4096, 8192]);
  assert.deepEqual(coarse, await hutsOf(3, -1, -1));
  assert.ok(coarse.every((id) => finer.has(id)));
});

test('restore takes placed objects away, and brings cleared ones back', async (t) => {
  const daemon = await serveWood(t);
  const before = await objectsAround(daemon);
  const { placed } = await edit(daemon, 'w', clear(0, 0, 9), place('hut', 1, 1));
  const { removed } = await edit(daemon, 'w', { brush: 'restore', center: [0, 0, 0], radius: 12 });
  assert.deepEqual([removed, await objectsAround(daemon)], [placed, before]);
});

test('bad strokes are refused with their cause', async (t) => {
  const daemon = await serveWood(t);
  await edit(daemon, 'w', raise(50, 0, -20), dig([-50, 10, 0], 4));
  const [id] = (await edit(daemon, 'w', place('weed', 50, 0))).placed;
  for (const [stroke, words] of [
    [place('pin', 0, 0), /"pin".*pine/],
    [place('pine', 0, 0, { variant: 'yung' }), /"yung".*young/],
    [place('hut', 0, 0, { variant: 'old' }), /"hut" has no variants/],
    [place('hut', 0, 0, { scale: 0 }), /scale/],
    [place('hut', 1e12, 0), /within .* of the origin/],
    [{ ...place('hut'), position: [1] }, /position/],
    [place('hut', 50, 0), /water, but "hut" never/],
    [place('weed', 0, 0), /on land, but "weed" only/],
    [place('hut', -50, 0), /breaks the ground/],
    [clear(0, 0, 257), /radius is 257/],
    [clear(0, 0, 5, ['rok']), /"rok".*rock/],
    [clear(0, 0, 5, []), /kinds/],
    [remove('p1:0:0'), /must be the id/],
    [remove(`${id}:0`), /must be the id/],
    [remove(id.replace(/\d+$/, '9'.repeat(30))), /must be the id/],
    [remove('0:0:0:-2'), /must be the id/],
  ])
    assertProblem(await tryEdits(daemon, 'w', [stroke]), 400, words);

  await makeWorld(daemon, 'bare', { ...WOOD, objects: [] });
  assertProblem(await tryEdits(daemon, 'bare', [place('hut', 0, 0)]), 400, /has none/);
  assert.deepEqual((await edit(daemon, 'bare', clear(0, 0, 5))).unchanged, [0]);
});

test("a replica follows what is placed and cleared, and gives the daemon's bytes", async (t) => {
  const daemon = await serveWood(t);
  const library = startLibrary(t);
  await library.call('replica_open', (await ask(daemon, 'GET', worldPath('w'))).body);
  const update = async () => {
    const request = JSON.parse(await library.call('replica_request'));
    await library.call('replica_update', (await ask(daemon, 'POST', worldPath('w', '/blocks'), request)).body);
  };
  const paths = ['tiles/0/0/0/objects.json', 'tiles/3/0/0/objects.json', 'find?kind=object&name=hut&x=0&z=0&radius=100'];
  for (const stroke of [place('hut', 3, 3), place('hut', 12, 3), clear(2, 2, 6)]) {
    await edit(daemon, 'w', stroke);
    await update();
    for (const path of paths) {
      for (let round = 0; round < 20 && (await library.attempt('get', path)).status; round++) await update();
      assert.deepEqual(await library.call('get', path), (await get(daemon, worldPath('w', `/${path}`))).body);
    }
  }
});
