// features.json tells of the same pads and paths as the other products show.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { ROOT, run, temporaryFolder } from './daemon.mjs';
import { ROADS, plateau, save, serve } from './support/fixtures.mjs';
import { getJson } from './support/http.mjs';
import { decodePng } from './support/png.mjs';
import { assertNear, readTile, sampleAt } from './support/tiles.mjs';

const pointAt = (daemon, world, [x, , z]) =>
  getJson(daemon, `/v1/worlds/${world}/point?x=${x}&z=${z}`);

/** A tile's features, and a function that takes their positions to the world's space. */
async function readFeatures(daemon, world, address) {
  const { origin, features } = await readTile(daemon, world, address, 'features.json');
  return { features, placed: (position) => position.map((value, axis) => value + origin[axis]) };
}

test("the manual's example is listed at the heights that the ground has, for each seed", async (t) => {
  const [, example] = /^```json\n({\s*"layers".*?)^```/ms.exec(readFileSync(join(ROOT, 'docs/places.md'), 'utf8'));
  const daemon = await serve(t, { recipes: { example } });
  const levels = new Set();

  for (const world of ['example:1', 'example:2']) {
    const { features, placed } = await readFeatures(daemon, world, [3, 0, 0]);
    const [start, mill, road] = features;
    assert.deepEqual([start.name, start.size, mill.radius, road.index], ['start', [200, 120], 40, 2]);
    assert.deepEqual((await getJson(daemon, `/v1/worlds/${world}`)).spawn.map(Math.round), start.center.map(Math.round));
    assert.equal(road.lines.length, 1);
    assert.deepEqual([road.lines[0][0][1], road.lines[0].at(-1)[1]], [start.center[1], mill.center[1]]);
    for (const position of [start.center, mill.center, ...road.lines[0]].map(placed))
      assertNear((await pointAt(daemon, world, position)).height, position[1], 0.03);
    levels.add(start.center[1]);
  }
  assert.equal(levels.size, 2);
  assert.deepEqual((await readFeatures(daemon, 'example:1', [0, 0, 3])).features, []);
});

test('tiles agree on crossings, which span the water from dry ground to dry ground', async (t) => {
  const daemon = await serve(t, { recipes: { roads: ROADS } });
  async function crossingsOf(address) {
    const { features, placed } = await readFeatures(daemon, 'roads:42', address);
    const { crossings } = features.find(({ type }) => type === 'path');
    return crossings.map(({ from, to }) => [placed(from), placed(to)]);
  }
  const whole = await crossingsOf([3, 0, 0]);
  const parts = (await Promise.all([0, 1, 2, 3, 4, 5, 6, 7].map((x) => crossingsOf([0, x, 0])))).flat();
  assert.ok(whole.length > 1 && parts.length > whole.length);
  assert.deepEqual([...new Set(parts.map(String))], whole.map(String));

  for (const [from, to] of whole.filter(([, to]) => to[0] < 500)) {
    for (const end of [from, to]) {
      const { height, water } = await pointAt(daemon, 'roads:42', end);
      assert.equal(water, null);
      assertNear(height, end[1], 0.03);
    }
  }
  const [from, to] = whole.reduce((a, b) => (b[1][0] - b[0][0] > a[1][0] - a[0][0] ? b : a));
  assert.equal((await pointAt(daemon, 'roads:42', [(from[0] + to[0]) / 2, 0, from[2]])).water, 0);
});

test('a preview shows a road that is far thinner than a pixel', () => {
  const folder = temporaryFolder();
  const road = { type: 'path', points: [[-9e4, 0], [9e4, 0]], width: 2 };
  save(folder, 'plain.json', { ...plateau(10), features: [road] });
  const output = join(folder, 'map.png');
  const { status, stderr } = run(['preview', 'plain:1', '--recipes', folder, '--width', '100000', '--pixels', '256', '-o', output]);
  assert.equal(status, 0, stderr);
  const map = decodePng(readFileSync(output));
  for (let i = 0; i < 256; i++) assert.ok(sampleAt(map, i, 128)[0] > sampleAt(map, i, 100)[0] + 40);
});
