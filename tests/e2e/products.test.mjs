// What each product holds, and that they all tell of the same ground.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { run } from './daemon.mjs';
import { RUGGED, serve } from './support/fixtures.mjs';
import { linearColor } from './support/glb.mjs';
import { get, getJson } from './support/http.mjs';
import {
  PRODUCTS,
  RASTERS,
  assertNear,
  groundAt,
  readTile,
  sampleAt,
  tilePath,
} from './support/tiles.mjs';
import { contentOf } from './support/png.mjs';

const WORLD = 'rugged:1';
const TILE = [0, -3, 7];
const CELLS = RUGGED.tile_size;
const SIDE_M = CELLS * RUGGED.spacing;

async function reader(t, recipe = RUGGED) {
  const daemon = await serve(t, { recipes: { rugged: recipe } });
  return (product, address = TILE) => readTile(daemon, WORLD, address, product);
}

test('every product has its media type, and the bytes that `terraind get` writes', async (t) => {
  const daemon = await serve(t);
  const types = {
    png: 'image/png',
    r16: 'application/octet-stream',
    f32: 'application/octet-stream',
    glb: 'model/gltf-binary',
    json: 'application/json',
  };
  for (const product of PRODUCTS) {
    const path = tilePath('hills:42', TILE, product);
    const { headers, body } = await get(daemon, path);
    assert.equal(headers['content-type'], types[product.split('.')[1]]);
    assert.equal(headers['x-revision'], '0');
    assert.ok(contentOf(body).equals(contentOf(run(['get', path]).stdout)), product);
  }
});

test('rasters have a sample more than tile_size, and PNGs no colour chunk', async (t) => {
  const read = await reader(t);
  for (const product of RASTERS) {
    const { width, height, chunks } = await read(product);
    assert.deepEqual([width, height], [CELLS + 1, CELLS + 1]);
    if (product.endsWith('.png')) assert.deepEqual([...new Set(chunks)], ['IHDR', 'IDAT', 'IEND']);
  }
});

test('16-bit heights are the metres over X-Height-Range', async (t) => {
  const daemon = await serve(t);
  const { range } = await getJson(daemon, '/v1/worlds/hills:42');
  const read = (product) => readTile(daemon, 'hills:42', TILE, product);
  const metres = (await read('height.f32')).values;
  const middle = Math.round(metres[metres.length >> 1]);

  for (const [query, min, max] of [
    ['', ...range],
    ['?min=-1e+3', -1000, range[1]],
    [`?min=${middle - 0.5}&max=${middle + 0.5}`, middle - 0.5, middle + 0.5],
  ]) {
    for (const product of ['height.png', 'height.r16']) {
      const { headers } = await get(daemon, tilePath('hills:42', TILE, product + query));
      assert.equal(headers['x-height-range'], `${min}, ${max}`);
    }
    const levels = (await read(`height.png${query}`)).values;
    assert.deepEqual(levels, (await read(`height.r16${query}`)).values);
    const share = (height) => Math.min(1, Math.max(0, (height - min) / (max - min)));
    metres.forEach((height, i) => assertNear(levels[i], share(height) * 65535, 0.52));
  }
});

test('water lies at sea level wherever the ground is below it', async (t) => {
  const read = await reader(t, { ...RUGGED, sea_level: 2.5 });
  const [heights, water] = [await read('height.f32'), await read('water.f32')];
  assert.deepEqual(
    [...water.values],
    [...heights.values].map((h) => (h < 2.5 ? 2.5 : NaN)),
  );
  assert.equal(new Set(water.values).size, 2);
});

test('normals are those of the heights, with +x east and +z south', async (t) => {
  const read = await reader(t);
  const [heights, normals] = [await read('height.f32'), await read('normal.png')];
  const h = (i, j) => sampleAt(heights, i, j)[0];

  for (let j = 1; j < CELLS; j++)
    for (let i = 1; i < CELLS; i++) {
      const up = [h(i - 1, j) - h(i + 1, j), 2 * RUGGED.spacing, h(i, j - 1) - h(i, j + 1)];
      const levels = up.map((part) => (part / Math.hypot(...up) + 1) * 127.5);
      assertNear(sampleAt(normals, i, j), levels, 0.51);
    }
});

test("the colour is the materials' colours, mixed by their weights and mottled", async (t) => {
  const materials = [
    { name: 'red', color: '#ff0000' },
    { name: 'green', color: '#00ff00', where: [{ height: { min: 0, fade: 4 } }] },
    { name: 'blue', color: '#0000ff', where: [{ slope: { min: 45, fade: 10 } }] },
    { name: 'black', color: '#000000', where: [{ height: { min: 8, fade: 4 } }] },
  ];
  const read = await reader(t, { ...RUGGED, materials });
  const [weights, colors] = [await read('weights.png'), await read('color.png')];
  const mottling = 0.1;
  weights.values.forEach((weight, i) =>
    assertNear(colors.values[i], weight, 1 + weight * mottling),
  );
  assert.ok(new Set(weights.values).size > 50);
});

test('the mesh carries the heights, normals, weights and colours of the rasters', async (t) => {
  const read = await reader(t);
  const [mesh, heights, normals, weights, colors] = await Promise.all(
    ['mesh.glb?error=0', 'height.f32', 'normal.png', 'weights.png', 'color.png'].map((p) =>
      read(p),
    ),
  );
  assert.deepEqual(mesh.origin, [TILE[1] * SIDE_M, 0, TILE[2] * SIDE_M]);

  let onGround = 0;
  for (const vertex of mesh.vertices) {
    const [x, y, z] = vertex.POSITION;
    const at = (raster) => sampleAt(raster, x / RUGGED.spacing, z / RUGGED.spacing);
    const shares = [...vertex.TEXCOORD_1, ...vertex.TEXCOORD_2].map((share) => share * 255);
    const [first, second, third] = at(weights);

    onGround += y === at(heights)[0];
    assertNear(
      vertex.NORMAL.map((part) => (part + 1) * 127.5),
      at(normals),
      0.51,
    );
    assertNear(shares, [first, second, third, 255 - first - second - third], 1e-9);
    assertNear(vertex.COLOR_0, linearColor(at(colors)), 0.002);
    assert.deepEqual(vertex.TEXCOORD_0, [x / SIDE_M, z / SIDE_M]);
  }
  assert.equal(onGround, (CELLS + 1) ** 2);
});

test("objects stand on their tile's dry ground", async (t) => {
  const read = await reader(t);
  const [{ origin, fraction, objects }, heights] = [
    await read('objects.json'),
    await read('height.f32'),
  ];
  assert.deepEqual([origin, fraction], [[TILE[1] * SIDE_M, 0, TILE[2] * SIDE_M], 1]);
  assert.deepEqual(
    new Set(objects.map((o) => o.variant ?? o.kind)),
    new Set(['old', 'young', 'hut']),
  );

  for (const {
    kind,
    position: [x, y, z],
    yaw,
    scale,
    radius,
  } of objects) {
    assertNear([x, z], [SIDE_M / 2, SIDE_M / 2], SIDE_M / 2);
    assertNear(y, groundAt(heights, x / RUGGED.spacing, z / RUGGED.spacing), 0.005);
    assert.ok(y >= 0);
    assertNear(yaw, Math.PI, Math.PI + 0.001);
    assertNear(radius, scale * RUGGED.objects.find((o) => o.kind === kind).radius, 0.003);
  }
});

test('?kind= keeps one kind of object', async (t) => {
  const read = await reader(t);
  const { objects } = await read('objects.json');
  for (const { kind } of RUGGED.objects)
    assert.deepEqual(
      (await read(`objects.json?kind=${kind}`)).objects,
      objects.filter((o) => o.kind === kind),
    );
});

test('a coarser lod holds some of the same objects, in the same places', async (t) => {
  const read = await reader(t, { ...RUGGED, layers: [], sea_level: -1 });
  const placesOf = ({ origin, objects }) =>
    objects.map(({ id, position: [x, , z] }) => [id, [origin[0] + x, origin[2] + z]]);
  const quarters = [
    [0, -2, 0],
    [0, -1, 0],
    [0, -2, 1],
    [0, -1, 1],
  ];
  const fine = new Map(
    (await Promise.all(quarters.map((q) => read('objects.json', q)))).flatMap(placesOf),
  );
  const coarse = await read('objects.json', [1, -1, 0]);

  assertNear(coarse.objects.length / fine.size, coarse.fraction, 0.07);
  for (const [id, place] of placesOf(coarse)) assertNear(fine.get(id), place, 0.002);
});

test('a world describes itself, and its template leads to the ground under its spawn', async (t) => {
  const daemon = await serve(t);
  const world = await getJson(daemon, `/v1/worlds/${WORLD}`);
  assert.deepEqual(
    [world.name, world.seed, world.tile_size, world.spacing, world.sea_level, world.recipe],
    [WORLD, '1', CELLS, RUGGED.spacing, 0, RUGGED],
  );
  assert.deepEqual(
    world.materials.map((m) => m.name),
    ['dirt', 'grass', 'stone', 'snow'],
  );
  assert.deepEqual(world.objects, [
    { kind: 'pine', radius: 1, variants: ['old', 'young'] },
    { kind: 'hut', radius: 3, variants: [] },
  ]);

  const [x, y, z] = world.spawn;
  const parts = {
    lod: 0,
    x: Math.floor(x / SIDE_M),
    z: Math.floor(z / SIDE_M),
    product: 'height.f32',
  };
  const address = [0, parts.x, parts.z];
  assert.equal(
    world.urls.tiles.replace(/{(\w+)}/g, (_, name) => parts[name]),
    tilePath(WORLD, address, 'height.f32'),
  );
  const below = (name) => world.urls[name].replace(`/v1/worlds/${WORLD}/`, '');
  assert.deepEqual(['map', '3d', 'tokens'].map(below), ['map/{layer}.json', '3d/tileset.json', 'tokens']);
  const heights = await readTile(daemon, WORLD, address, 'height.f32');
  assertNear(
    y,
    groundAt(
      heights,
      (x - parts.x * SIDE_M) / world.spacing,
      (z - parts.z * SIDE_M) / world.spacing,
    ),
    0.01,
  );
  assert.ok(y >= world.sea_level);
});

test('the largest tile of a world with many biomes has the objects of its quarters', async (t) => {
  const earth = JSON.parse(run(['get', '/v1/recipes/earth']).stdout);
  const daemon = await serve(t, { recipes: { large: { ...earth, tile_size: 512 } } });
  const { spawn } = await getJson(daemon, '/v1/worlds/earth:7');
  const [x, z] = [spawn[0], spawn[2]].map((metres) => Math.floor(metres / 512));
  const ids = async (world, at) => (await getJson(daemon, tilePath(world, at, 'objects.json'))).objects.map((o) => o.id);
  const quarters = await Promise.all([0, 1, 2, 3].map((k) => ids('earth:7', [0, 2 * x + (k % 2), 2 * z + (k >> 1)])));
  const whole = await ids('large:7', [0, x, z]);
  assert.ok(whole.length > 100);
  assert.deepEqual(whole.sort(), quarters.flat().sort());
});
