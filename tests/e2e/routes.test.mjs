// route: each course is held against the ground of lod 0.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { save, serve } from './support/fixtures.mjs';
import { assertProblem, get, getJson, postJson, request } from './support/http.mjs';
import { FLAT, edit, makeWorld, serveSaved, worldPath } from './support/saved.mjs';
import { assertNear, tilePath } from './support/tiles.mjs';

const run = (a, b) => Math.hypot(a[0] - b[0], a[2] - b[2]);
const heading = (a, b) => Math.atan2(b[2] - a[2], b[0] - a[0]);
const onMap = ([x, , z]) => [x, z];
const pathOf = (world, from, to, more = '') => worldPath(world, `/route?from=${from}&to=${to}${more}`);

async function placesOf(daemon, world, query) {
  const { places } = await getJson(daemon, worldPath(world, `/find?${query}`));
  return places.map(({ position }) => onMap(position));
}

/** Checks what every route promises, and gives it with the ground under its points. */
async function route(daemon, world, from, to, grade = 0.1) {
  const { points, length } = await getJson(daemon, pathOf(world, from, to, `&max_grade=${grade}`));
  const body = { points: points.map(onMap) };
  const ground = (await postJson(daemon, worldPath(world, '/points'), body)).points;
  assert.deepEqual([points[0], points.at(-1)].map(onMap), [from, to]);
  for (const end of [0, -1]) assertNear(points.at(end)[1], ground.at(end).height, 0.001);

  let total = 0;
  points.slice(1).forEach((point, k) => {
    total += run(points[k], point);
    assert.ok(Math.abs(point[1] - points[k][1]) <= grade * run(points[k], point));
    assert.ok(ground[k].water === null || points[k][1] >= ground[k].water + 1);
    if (k) assert.ok(Math.cos(heading(points[k], point) - heading(points[k - 1], points[k])) > 0.3);
    for (const earlier of points.slice(0, Math.max(0, k - 2)))
      assert.ok(run(earlier, point) > 7 + Math.abs(earlier[1] - point[1]) / 2);
  });
  assertNear(length, total, 0.5);
  return { points, ground, length };
}

test('on a plain a route is straight, however short', async (t) => {
  const daemon = await serve(t, { recipes: { flat: FLAT } });
  for (const to of [[1, 0], [-20, 9], [31, 5], [777, -2345]]) {
    const { length } = await route(daemon, 'flat:1', [0, 0], to);
    assert.ok(length < 1.02 * Math.hypot(...to), `${length} m to ${to}`);
  }
});

test('a route climbs a mountain by switchbacks, close to the ground', async (t) => {
  const daemon = await serve(t);
  const [from] = await placesOf(daemon, 'alpine:3', 'kind=flat');
  const [to] = await placesOf(daemon, 'alpine:3', 'kind=peak');
  for (const grade of [0.06, 0.1, 0.2]) {
    const { points, ground } = await route(daemon, 'alpine:3', from, to, grade);
    assert.ok(Math.abs(points[0][1] - points.at(-1)[1]) > 0.1 * run(points[0], points.at(-1)));
    const depths = points.map(([, y], k) => Math.abs(y - ground[k].height));
    assert.ok(depths.reduce((sum, depth) => sum + depth) < 4 * depths.length);
  }
});

test('a path through its points is a road of that grade', async (t) => {
  const layers = [{ type: 'noise', wavelength: 1500, amplitude: 250, base: 600, octaves: 5 }];
  const daemon = await serve(t, { recipes: { land: { layers } } });
  const [top] = await placesOf(daemon, 'land:1', 'kind=peak');
  const { points, length } = await route(daemon, 'land:1', [top[0] + 700, top[1]], top);
  assert.ok(length > 1000);

  save(daemon.recipes, 'road.json', { layers, features: [{ type: 'path', points, width: 7 }] });
  const body = { points: points.map(onMap) };
  const road = (await postJson(daemon, worldPath('road:1', '/points'), body)).points;
  for (let k = 1; k < road.length; k++)
    assert.ok(Math.abs(road[k].height - road[k - 1].height) <= 0.1 * run(points[k], points[k - 1]));
});

test('the way back is the same road', async (t) => {
  const daemon = await serve(t);
  const [a, b] = await placesOf(daemon, 'alpine:3', 'kind=flat&separation=2000');
  const [there, back] = [await route(daemon, 'alpine:3', a, b), await route(daemon, 'alpine:3', b, a)];
  assert.deepEqual(there.points, back.points.reverse());
});

test('a route crosses a river once, squarely and above the water', async (t) => {
  const daemon = await serve(t);
  const { origin, rivers } = await getJson(daemon, tilePath('alpine:42', [5, 0, 0], 'rivers.json'));
  const line = rivers.reduce((a, b) => (b.points.length > a.points.length ? b : a)).points
    .map(([x, y, z]) => [origin[0] + x, y, origin[2] + z]);
  const middle = line.length >> 1;
  const angle = heading(line[middle - 1], line[middle + 1]) + 0.7;
  const [from, to] = [-150, 150].map((m) => [
    Math.round(line[middle][0] + m * Math.cos(angle)),
    Math.round(line[middle][2] + m * Math.sin(angle)),
  ]);

  const { points } = await route(daemon, 'alpine:42', from, to);
  const side = (a, b, p) => Math.sign(Math.sin(heading(a, p) - heading(a, b)));
  const pieces = (list) => list.slice(1).map((end, k) => [list[k], end]);
  const crossings = pieces(points).flatMap(([a, b]) =>
    pieces(line)
      .filter(([c, d]) => side(a, b, c) !== side(a, b, d) && side(c, d, a) !== side(c, d, b))
      .map(([c, d]) => [Math.cos(heading(a, b) - heading(c, d)), Math.min(a[1], b[1]) - d[1]]),
  );
  assert.equal(crossings.length, 1);
  assert.ok(Math.abs(crossings[0][0]) < 0.5 && crossings[0][1] > 1.5, `${crossings}`);
});

test('a route goes round water that an edit puts in its way, and has a new ETag', async (t) => {
  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'home', FLAT);
  const path = pathOf('home', [-500, 0], [500, 0]);
  const headers = { 'if-none-match': (await get(daemon, path)).headers.etag };
  assert.equal((await request(daemon, path, { headers })).status, 304);

  await edit(daemon, 'home', { brush: 'sculpt', center: [0, 0, 0], radius: 250, strength: -60 });
  await get(daemon, path, { headers });
  const { ground, length } = await route(daemon, 'home', [-500, 0], [500, 0]);
  assert.ok(ground.every(({ water }) => water === null) && length > 1040 && length < 1300);
  assertProblem(await request(daemon, pathOf('home', [500, 0], [0, 0])), 422, /no way: to is under/);
});

test('where there is no way, it says why', async (t) => {
  const daemon = await serveSaved(t);
  const sunk = { ...FLAT, sea_level: 20 };
  const mound = (x, strength) => ({ brush: 'sculpt', center: [x, 0, 0], radius: 40, strength });
  await makeWorld(daemon, 'isles', sunk);
  await edit(daemon, 'isles', mound(0, 15), mound(2000, 15));
  assertProblem(await request(daemon, pathOf('isles', [0, 0], [2000, 0])), 422, /no way: the sea/);

  await makeWorld(daemon, 'spire', FLAT);
  await edit(daemon, 'spire', mound(0, 180));
  const reply = await request(daemon, pathOf('spire', [900, 0], [0, 0], '&max_earthwork=5'));
  assertProblem(reply, 422, /no way.*steep ground.*max_grade/);
});

test('a mistake in a route is named', async (t) => {
  const daemon = await serve(t);
  for (const [query, detail] of [
    ['from=0,0', /to/],
    ['from=0&to=9,9', /from is "0", but must be X,Z/],
    ['from=0,0&to=9,9,9', /to is "9,9,9"/],
    ['from=0,0&to=nan,9', /to is "nan,9"/],
    ['from=1e12,0&to=9,9', /from: .*of the origin/],
    ['from=3,4&to=3,4', /0 m apart/],
    ['from=0,0&to=50001,0', /50001 m apart.*50000/],
    ['from=0,0&to=9,9&max_grade=0', /max_grade/],
  ])
    assertProblem(await request(daemon, worldPath('rugged:1', `/route?${query}`)), 400, detail);
});
