// Building through the daemon: routed roads, strokes that change nothing, and pits that fill.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { get, getJson } from './support/http.mjs';
import {
  FLAT,
  ask,
  dig,
  edit,
  jsonOf,
  makeWorld,
  raise,
  serveSaved,
  worldPath,
} from './support/saved.mjs';

const pointsOf = async (daemon, places) =>
  jsonOf(await ask(daemon, 'POST', worldPath('home', '/points'), { points: places })).points;

test('a route of some kilometres is built by one stroke, from its points as they are', async (t) => {
  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'home', 'peaks', '42');
  const [x, , z] = (await getJson(daemon, worldPath('home'))).spawn;
  const { points } = await getJson(
    daemon,
    worldPath('home', `/route?from=${x},${z}&to=${x + 2200},${z + 2000}`),
  );
  const reply = await edit(daemon, 'home', { brush: 'path', points, material: 'road' });
  assert.ok(reply.removed.length > 0);

  const ground = await pointsOf(daemon, points.map(([east, , south]) => [east, south]));
  const dry = points.map(([, y], k) => ({ y, ...ground[k] })).filter((p) => p.water === null);
  assert.ok(dry.length > 0.95 * points.length);
  assert.ok(dry.filter((p) => Math.abs(p.height - p.y) < 0.05).length > 0.98 * dry.length);
  assert.ok(dry.filter((p) => p.material === 'road').length > 0.98 * dry.length);
});

test('the reply lists the strokes that changed nothing', async (t) => {
  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'home', FLAT);
  const pad = { brush: 'pad', center: [90, 12, 0], radius: 5, shoulder: 0 };
  const { unchanged } = await edit(
    daemon,
    'home',
    dig([0.5, 0.5, 0.5], 1),
    dig([0, 0, 0], 3),
    { brush: 'restore', center: [40, 0, 0], radius: 9 },
    raise(40, 0, 1),
    pad,
    pad,
    dig([20.5, 10.5, 0.5], 1),
    { ...dig([0, 10, 20], 3), strength: -0.1 },
    dig([0, 0, -20], 1),
  );
  // The first thins the rock at eight samples, but opens no hole.
  assert.deepEqual(unchanged, [0, 2, 5, 6]);
});

test('a pit beside a river is wet in every product, within the bounds of its change', async (t) => {
  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'home', 'earth', '42');
  const [x, , z] = (await getJson(daemon, worldPath('home'))).spawn;
  const box = `x=${x - 200}&z=${z - 200}&width=400&height=400`;
  const region = (product, headers) =>
    get(daemon, worldPath('home', `/region/${product}?${box}`), { headers });
  const levels = ({ body }) => new Float32Array(new Uint8Array(body).buffer);
  const placeOf = (k) => [x - 200 + (k % 400), z - 200 + Math.floor(k / 400)];

  const before = await region('water.f32');
  const old = levels(before);
  const bank = old.findIndex((level, k) => k > 400 * 60 && isNaN(level) && !isNaN(old[k - 1]));
  const [east, south] = placeOf(bank);
  const tile = `/tiles/0/${Math.floor(east / 256)}/${Math.floor(south / 256)}`;
  const tileBefore = await get(daemon, worldPath('home', `${tile}/water.f32`));
  const pit = { brush: 'sculpt', center: [east, 0, south], radius: 20, strength: -6 };
  const { bounds } = await edit(daemon, 'home', pit);

  const after = levels(await region('water.f32', { 'if-none-match': before.headers.etag }));
  const changed = [...after.keys()].filter((k) => !Object.is(after[k], old[k]));
  assert.ok(changed.length > 100);
  for (const k of changed) {
    const place = [placeOf(k)[0], after[k], placeOf(k)[1]];
    assert.ok(place.every((value, axis) => value >= bounds.min[axis] && value <= bounds.max[axis]));
  }
  const tileAfter = await get(daemon, worldPath('home', `${tile}/water.f32`));
  assert.notEqual(tileAfter.headers.etag, tileBefore.headers.etag);
  assert.equal(levels(tileAfter)[(south & 255) * 257 + (east & 255)], after[bank]);
  const [point] = await pointsOf(daemon, [[east, south]]);
  assert.ok(Math.abs(point.water - old[bank - 1]) < 0.1);
});

test('a pad is level again on a new recipe, and follows an undo of the ground under it', async (t) => {
  const daemon = await serveSaved(t);
  const hills = (base) => ({
    layers: [{ type: 'noise', wavelength: base, amplitude: 20, base }],
    range: [-100, 300],
  });
  const corners = [-1, 0, 1].flatMap((x) => [-1, 0, 1].map((z) => [40 * x, 30 * z]));
  async function level() {
    const heights = (await pointsOf(daemon, corners)).map((p) => p.height);
    assert.ok(Math.max(...heights) - Math.min(...heights) < 0.002, `${heights}`);
    return heights[0];
  }
  await makeWorld(daemon, 'home', hills(60));
  const mound = await edit(daemon, 'home', raise(0, 0, 5));
  await edit(daemon, 'home', { brush: 'pad', center: [0, 0], size: [80, 60] });
  const first = await level();

  jsonOf(await ask(daemon, 'PATCH', worldPath('home'), { recipe: hills(150) }));
  const second = await level();
  assert.ok(second > first + 30);
  jsonOf(await ask(daemon, 'POST', worldPath('home', '/undo'), { revisions: [mound.revision] }));
  assert.ok(Math.abs((await level()) - (second - 5)) < 0.002);
});
