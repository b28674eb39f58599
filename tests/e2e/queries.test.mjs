// Points and rays over HTTP. physics.test.mjs holds them against a physics engine.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { RUGGED, plateau, serve } from './support/fixtures.mjs';
import { assertProblem, getJson, post, postJson, request } from './support/http.mjs';
import { assertNear, groundAt, readTile } from './support/tiles.mjs';

const WORLD = '/v1/worlds/rugged:1';
const DOWN = { origin: [0, 100, 0], direction: [0, -1, 0] };

test('100,000 points lie on the tile, in their order, and one more is refused', async (t) => {
  const daemon = await serve(t);
  const heights = await readTile(daemon, 'rugged:1', [0, 0, 0], 'height.f32');
  const side = RUGGED.tile_size * RUGGED.spacing;
  const places = Array.from({ length: 100_000 }, (_, k) => [
    (k * Math.PI) % side,
    (k * Math.E) % side,
  ]);

  const { points } = await postJson(daemon, `${WORLD}/points`, { points: places });
  assert.equal(points.length, places.length);
  places.forEach(([x, z], k) =>
    assertNear(points[k].height, groundAt(heights, x / RUGGED.spacing, z / RUGGED.spacing), 0.001),
  );
  const [x, z] = places[77];
  assert.deepEqual(await getJson(daemon, `${WORLD}/point?x=${x}&z=${z}`), points[77]);

  const tooMany = await post(daemon, `${WORLD}/points`, { points: [...places, [0, 0]] });
  assertProblem(tooMany, 400, /points.*100000/);
});

test('a point tells the level of the water over it, or null', async (t) => {
  const daemon = await serve(t, { recipes: { dry: plateau(5), sunk: plateau(-5) } });
  for (const [name, height, water] of [
    ['dry', 5, null],
    ['sunk', -5, 0],
  ]) {
    const { weights, ...point } = await getJson(daemon, `/v1/worlds/${name}:1/point?x=0.5&z=-3`);
    assert.deepEqual(point, { ...point, height, normal: [0, 1, 0], water, biome: null, slope: 0 });
    assertNear(weights[0] + weights[1] + weights[2] + weights[3], 1, 0.001);
  }
});

test('a ray of any length of direction hits, or gives null', async (t) => {
  const daemon = await serve(t, { recipes: { level: plateau(20) } });
  const rays = [
    { ...DOWN, direction: [300, -400, 0] },
    { ...DOWN, max_distance: 79 },
    { ...DOWN, direction: [0, 1, 0] },
    { ...DOWN, direction: [1, 0, 0] },
  ];
  assert.deepEqual(await postJson(daemon, '/v1/worlds/level:1/raycasts', { rays }), {
    hits: [{ position: [60, 20, 0], normal: [0, 1, 0], distance: 100 }, null, null, null],
  });
});

test("empty lists and the world's very corners are answered", async (t) => {
  const daemon = await serve(t);
  assert.deepEqual(await postJson(daemon, `${WORLD}/points`, { points: [] }), { points: [] });
  assert.deepEqual(await postJson(daemon, `${WORLD}/raycasts`, { rays: [] }), { hits: [] });

  const reach = 2 ** 31 * RUGGED.spacing;
  const { height } = await getJson(daemon, `${WORLD}/point?x=${reach}&z=${-reach}`);
  const rays = [{ ...DOWN, origin: [reach, 100, -reach] }];
  const { hits } = await postJson(daemon, `${WORLD}/raycasts`, { rays });
  assertNear(hits[0].position, [reach, height, -reach], 0.001);
});

test('a bad request is refused, and its mistake is named', async (t) => {
  const daemon = await serve(t);
  for (const [route, body, detail] of [
    ['points', '', /body|line 1/],
    ['points', '{"points": [[1, 2]', /line 1/],
    ['points', {}, /points/],
    ['points', [[1, 2]], /object/],
    ['points', { points: [], lod: 1 }, /lod/],
    ['points', { points: [[0, 0], [1]] }, /points\[1\]/],
    ['points', { points: [[1, 2, 3]] }, /points\[0\]/],
    ['points', { points: [[1, null]] }, /points\[0\]/],
    ['points', { points: [null] }, /points\[0\]/],
    ['points', { points: [[5e9, 0]] }, /points\[0\].*of the origin/],
    ['raycasts', { rays: [null] }, /rays\[0\]/],
    ['raycasts', { rays: [{ origin: [0, 0, 0] }] }, /rays\[0\].*direction/],
    ['raycasts', { rays: [DOWN, { ...DOWN, direction: [0, 0, 0] }] }, /rays\[1\].*direction/],
    ['raycasts', { rays: [{ ...DOWN, max_distance: -1 }] }, /max_distance/],
    ['raycasts', { rays: [{ ...DOWN, origin: [0, 0, -5e9] }] }, /rays\[0\].*of the origin/],
    ['raycasts', { rays: Array(10_001).fill(DOWN) }, /rays.*10000/],
    ['points?lod=1', { points: [] }, /lod/],
  ])
    assertProblem(await post(daemon, `${WORLD}/${route}`, body), 400, detail);

  assertProblem(await post(daemon, `${WORLD}/points`, ' '.repeat(9 << 20)), 413, /larger/);
  assertProblem(await request(daemon, `${WORLD}/points`), 405, /POST/);
  assertProblem(await request(daemon, `${WORLD}/point?x=1`), 400, /z/);
  assertProblem(await request(daemon, `${WORLD}/point?x=nan&z=0`), 400, /x/);
});
