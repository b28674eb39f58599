// find: each place is held against what points and tiles say of lod 0.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { run } from './daemon.mjs';
import { RUGGED, serve } from './support/fixtures.mjs';
import { assertProblem, get, getJson, postJson, request } from './support/http.mjs';
import { FLAT, edit, makeWorld, serveSaved, worldPath } from './support/saved.mjs';
import { assertNear, tilePath } from './support/tiles.mjs';

const apart = (a, b) => Math.hypot(a[0] - b[0], a[2] - b[2]);

/** Checks what all kinds promise: the order, the distances and the separation. */
async function find(daemon, world, { x = 0, z = 0, ...query }, separation = 0) {
  const text = new URLSearchParams({ x, z, ...query });
  const { places } = await getJson(daemon, worldPath(world, `/find?${text}`));
  places.forEach(({ position, distance }, k) => {
    assertNear(distance, apart(position, [x, 0, z]), 0.002);
    assert.ok(distance <= (query.radius ?? 20_000) && distance >= (places[k - 1]?.distance ?? 0));
    for (const other of places.slice(0, k)) assert.ok(apart(position, other.position) >= separation);
  });
  return places;
}

/** The ground on a grid within a radius of a position. */
async function groundAround(daemon, world, [x, , z], radius, step = 1) {
  const points = [];
  for (let j = -radius; j <= radius; j += step)
    for (let i = -radius; i <= radius; i += step)
      if (Math.hypot(i, j) <= radius) points.push([x + i, z + j]);
  return (await postJson(daemon, worldPath(world, '/points'), { points })).points;
}

test('a peak is the highest ground around it, and more prominent ones are rarer', async (t) => {
  const daemon = await serve(t);
  const peaks = await find(daemon, 'alpine:3', { kind: 'peak', x: 700, z: -90 }, 250);
  assert.equal(peaks.length, 10);
  for (const { position } of peaks)
    for (const [radius, step] of [[4, 1], [200, 10]]) {
      const ground = await groundAround(daemon, 'alpine:3', position, radius, step);
      assertNear(Math.max(...ground.map(({ height }) => height)), position[1], 0.001);
    }
  const grand = await find(daemon, 'alpine:3', { kind: 'peak', x: 700, z: -90, prominence: 300 });
  assert.ok(grand.at(-1).distance > 1.5 * peaks.at(-1).distance);
});

test('a flat site is dry and gentle at every sample', async (t) => {
  const daemon = await serve(t);
  for (const [world, options] of [['alpine:3', {}], ['islands:4', { size: 24, max_slope: 8 }]]) {
    const { size = 60, max_slope: degrees = 5 } = options;
    const sites = await find(daemon, world, { kind: 'flat', ...options }, 200);
    assert.equal(sites.length, 10);
    for (const { position } of sites)
      for (const { water, normal } of await groundAround(daemon, world, position, size / 2))
        assert.ok(water === null && normal[1] >= Math.cos((degrees * Math.PI) / 180) - 1e-4);
  }
});

test('the coast is dry beside the sea, and a lake is given once, at its level', async (t) => {
  const daemon = await serve(t);
  const coast = await find(daemon, 'islands:4', { kind: 'coast', count: 25 }, 500);
  assert.equal(coast.length, 25);
  for (const { position } of coast) {
    const ground = await groundAround(daemon, 'islands:4', position, 1);
    assert.ok(ground[2].water === null && ground.some(({ water }) => water === 0));
  }

  const lakes = await find(daemon, 'alpine:3', { kind: 'lake' });
  assert.equal(new Set(lakes.map(({ position }) => position[1])).size, 10);
  for (const { position } of lakes)
    assertNear((await groundAround(daemon, 'alpine:3', position, 0))[0].water, position[1], 0.001);
  assert.deepEqual(await find(daemon, 'hills:1', { kind: 'lake' }), []);
});

test('the mouths are just those that the tiles of rivers show', async (t) => {
  const daemon = await serve(t);
  const expected = [];
  for (let tile = 0; tile < 64; tile++) {
    const path = tilePath('islands:4', [3, (tile % 8) - 4, (tile >> 3) - 4], 'rivers.json');
    const { origin, rivers } = await getJson(daemon, path);
    for (const { points } of rivers.filter(({ ends }) => ends === 'sea'))
      expected.push([origin[0] + points.at(-1)[0], origin[2] + points.at(-1)[2]]);
  }
  const query = { kind: 'river_mouth', radius: 8000, count: 100, separation: 1 };
  const mouths = await find(daemon, 'islands:4', query);
  const found = mouths.map(({ position: [x, , z] }) => [x, z]);
  const isAmong = (places) => ([x, z]) => places.some(([a, b]) => Math.hypot(a - x, b - z) < 150);
  assert.ok(found.length > 3);
  assert.ok(found.every(isAmong(expected)));
  assert.ok(expected.filter((place) => Math.hypot(...place) < 7800).every(isAmong(found)));
});

test('a mouth lies at the shore, and no lake is given twice', async (t) => {
  const daemon = await serve(t);
  const mouths = await find(daemon, 'earth:1', { kind: 'river_mouth', radius: 60000 });
  assert.equal(mouths.length, 10);
  for (const { position } of mouths) {
    const [{ height }] = await groundAround(daemon, 'earth:1', position, 0);
    assert.ok(height > -15, `the ground at ${position} is at ${height}`);
  }
  const levels = (await find(daemon, 'earth:1', { kind: 'lake' })).map(({ position }) => position[1]);
  assert.ok(levels.length > 0);
  assert.ok(levels.every((a, k) => levels.slice(0, k).every((b) => Math.abs(a - b) > 0.1)));
});

test('a biome is found where it lies', async (t) => {
  const layers = [{ type: 'noise', wavelength: 3000, amplitude: 100, base: 200 }];
  const biomes = [{ name: 'lowland' }, { name: 'upland', where: [{ height: { min: 230 } }] }];
  const daemon = await serve(t, { recipes: { two: { layers, biomes } } });
  const high = await find(daemon, 'two:1', { kind: 'biome', name: 'upland' }, 500);
  const low = await find(daemon, 'two:1', { kind: 'biome', name: 'lowland' }, 500);
  assert.deepEqual([high.length, low.length], [10, 10]);
  assert.equal(Math.min(high[0].distance, low[0].distance), 0);
  assert.ok(high.every(({ position }) => position[1] > 220));
  assert.ok(low.every(({ position }) => position[1] < 240));
  const sunken = { kind: 'biome', name: 'lowland', under_water: true };
  assert.deepEqual(await find(daemon, 'two:1', sunken), []);
});

test('objects are the nearest of their tiles, until they are removed', async (t) => {
  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'home', RUGGED);
  const all = [];
  for (let tile = 0; tile < 64; tile++) {
    const path = tilePath('home', [0, (tile % 8) - 4, (tile >> 3) - 4], 'objects.json');
    const { origin, objects } = await getJson(daemon, path);
    for (const { id, kind, position: [x, , z] } of objects)
      all.push({ id, kind, distance: Math.hypot(origin[0] + x, origin[2] + z) });
  }
  all.sort((a, b) => a.distance - b.distance);
  const ids = (list) => list.map(({ id }) => id);
  for (const name of ['pine', 'hut']) {
    const nearest = ids(all.filter(({ kind }) => kind === name));
    assert.deepEqual(ids(await find(daemon, 'home', { kind: 'object', name })), nearest.slice(0, 10));
    await edit(daemon, 'home', { brush: 'remove', object: nearest[0] });
    assert.deepEqual(ids(await find(daemon, 'home', { kind: 'object', name })), nearest.slice(1, 11));
  }
});

test('an edit changes the answer and its ETag', async (t) => {
  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'home', FLAT);
  const path = worldPath('home', '/find?kind=flat&count=1');
  const before = await get(daemon, path);
  assert.deepEqual(JSON.parse(before.body).places, [{ position: [0, 10, 0], distance: 0 }]);
  assert.equal((await get(daemon, path)).headers['x-cache'], 'memory');
  const headers = { 'if-none-match': before.headers.etag };
  assert.equal((await request(daemon, path, { headers })).status, 304);
  assert.deepEqual(await find(daemon, 'home', { kind: 'peak' }), []);

  await edit(daemon, 'home', { brush: 'sculpt', center: [0, 0, 0], radius: 50, strength: 80 });
  const after = await get(daemon, path, { headers });
  assert.ok(JSON.parse(after.body).places[0].distance > 70);
  assert.deepEqual((await find(daemon, 'home', { kind: 'peak' })).map((p) => p.distance), [0]);
});

test('places can be far apart', async (t) => {
  const daemon = await serve(t, { recipes: { flat: FLAT } });
  const sites = await find(daemon, 'flat:1', { kind: 'flat', separation: 8000 }, 8000);
  assert.equal(sites.length, 10);
});

test('a search for what is too rare stops, and says how far it looked', async (t) => {
  const objects = [{ kind: 'relic', radius: 1, per_hectare: 0.001 }];
  const daemon = await serve(t, { recipes: { bare: { ...FLAT, objects } } });
  const { places, searched } = await getJson(daemon, worldPath('bare:1', '/find?kind=object&name=relic'));
  assert.ok(places.length < 10 && searched > 50 && searched < 1000);
});

test('`terraind get` gives the same bytes, on any instruction set', async (t) => {
  const daemon = await serve(t);
  for (const rest of ['/find?kind=flat', '/route?from=0,0&to=900,400']) {
    const path = worldPath('alpine:42', rest);
    assert.deepEqual(run(['get', path, '--simd', 'baseline']).stdout, (await get(daemon, path)).body);
  }
});

test('a mistake in a search is named', async (t) => {
  const daemon = await serve(t);
  for (const [query, detail] of [
    ['', /kind/],
    ['kind=peek', /kind.*peak/],
    ['kind=peak&radius=100001', /radius.*100000/],
    ['kind=peak&count=101', /count.*100/],
    ['kind=peak&x=1e12', /of the origin/],
    ['kind=peak&size=9', /size is given, but kind=peak/],
    ['kind=flat&size=1025', /size is 1025.*1024/],
    ['kind=object', /name is missing/],
    ['kind=object&name=pone', /pine/],
    ['kind=biome&name=desert', /desert/],
  ])
    assertProblem(await request(daemon, worldPath('rugged:1', `/find?${query}`)), 400, detail);
});
