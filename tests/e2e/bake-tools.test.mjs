// What `terraind bake` writes for each tool. Unreal, Unity and Godot cannot be run here, so these
// tests put the files and the notes' numbers through each one's documented formulas.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { temporaryFolder } from './daemon.mjs';
import { LIFTED, bake, floatsOf, isWithin, levelsOf, objectsUnder, regionOf, tilesUnder } from './support/bake.mjs';
import { plateau, serve } from './support/fixtures.mjs';
import { assertValidGlb } from './support/glb.mjs';
import { getJson } from './support/http.mjs';
import { decodePng } from './support/png.mjs';
import { assertNear, groundAt } from './support/tiles.mjs';

const WORLD = 'lifted:1';
const MIDDLE = [100, -20];
const PLACE = ['--at', '100.4,-20.3', '--size', '200'];
const TALL = { layers: [{ type: 'noise', wavelength: 200, amplitude: 900, base: 2000 }] };
const SLOPE = { layers: [{ type: 'noise', wavelength: 3000, octaves: 1, base: 200 }], materials: [{ name: 'grass' }] };

const serveAll = (t) =>
  serve(t, { recipes: { lifted: LIFTED, tall: TALL, slope: SLOPE, flat: plateau(5) } });

/** `place(i, j)` is where the tool puts a sample of the file, as the world's [x, z] from `middle`. */
function assertGrid(made, middle, place) {
  const last = made.side - 1;
  const absolute = (i, j) => place(i, j).map((value, k) => value + middle[k]);
  assertNear(absolute(0, 0), [made.west, made.north], 1e-9);
  assertNear(absolute(last, 0), [made.east, made.north], 1e-9);
  assertNear(absolute(0, last), [made.west, made.south], 1e-9);
}

/** Within half a step, and the rounding of floats. Where a product is NaN, the level must be 0. */
async function assertLevels(daemon, world, made, product, levels, metresOf) {
  const truth = floatsOf(await regionOf(daemon, world, made, product));
  const tolerance = (metresOf(1) - metresOf(0)) * 0.53 + 1e-4;
  assert.equal(levels.length, truth.length);
  truth.forEach((metres, k) => {
    assert.equal(levels[k] === 0, Number.isNaN(metres));
    if (levels[k]) assertNear(metresOf(levels[k]), metres, tolerance);
  });
}

async function assertPictures(daemon, made) {
  const same = async (name, product) =>
    assert.deepEqual(
      decodePng(made.read(name)).values,
      decodePng(await regionOf(daemon, WORLD, made, product)).values,
    );
  await same('color.png', 'color.png');
  for (const { name } of (await getJson(daemon, `/v1/worlds/${WORLD}`)).materials)
    await same(`mask_${name}.png`, `mask.png?material=${name}`);

  const water = floatsOf(await regionOf(daemon, WORLD, made, 'water.f32'));
  const wet = Uint8Array.from(water, (level) => (Number.isNaN(level) ? 0 : 255));
  assert.ok(wet.includes(0) && wet.includes(255));
  assert.deepEqual(decodePng(made.read('water_mask.png')).values, wet);
}

/**
 * `toWorld` takes the tool's {x, y, z} to the world's axes and units, `turned(yaw)` is where the tool
 * turns its +X to, and `unit` is a metre.
 */
async function assertLists(daemon, made, { toWorld, turned, unit = 1, list = made.list, middle = MIDDLE }) {
  const absolute = (p) => toWorld(p).map((value, k) => value + [middle[0], 0, middle[1]][k]);
  const heading = (yaw) => toWorld(turned(yaw)).map((value) => value * unit);
  const truth = await objectsUnder(daemon, WORLD, made);
  assert.deepEqual(list('objects').map((o) => o.id).sort(), [...truth.keys()].sort());
  for (const o of list('objects')) {
    const { position, yaw, kind, variant = '', scale, radius } = truth.get(o.id);
    assertNear(absolute(o.position), position, 0.002);
    assertNear(heading(o.yaw), [Math.cos(yaw), 0, -Math.sin(yaw)], 0.002);
    assertNear([o.scale, o.radius / unit], [scale, radius], 0.001);
    assert.deepEqual([o.kind, o.variant], [kind, variant]);
  }

  const [road, ...others] = list('roads');
  assert.deepEqual([road.width, others], [5 * unit, []]);
  const [camp, yard] = list('pads');
  const level = absolute(camp.position)[1];
  assertNear(absolute(camp.position), [0, level, 30], 0.002);
  assertNear(absolute(road.points[0]), [0, level, 30], 0.002);
  assertNear(absolute(road.points.at(-1))[0], made.east, 0.002);
  assert.deepEqual([camp.name, camp.radius, yard.material], ['camp', 10 * unit, 'stone']);
  assert.deepEqual(yard.size, [20 * unit, 10 * unit]);
  assertNear(heading(yard.yaw), [Math.cos(1), 0, -Math.sin(1)], 0.002);

  const { features } = await getJson(daemon, `/v1/worlds/${WORLD}/tiles/5/0/0/features.json`);
  assertNear(level, features[0].center[1], 0.002);
  const [crossing] = features[2].crossings;
  const [bridge] = list('bridges');
  assertNear(bridge.points.flatMap(absolute), [...crossing.from, ...crossing.to], 0.002);
  assertNear(bridge.water_level / unit, crossing.water_level, 0.002);
}

const [cos, sin] = [Math.cos, Math.sin].map((f) => (degrees) => f((degrees * Math.PI) / 180));

function assertUnrealSize(made) {
  const [[quads], [sections], [components]] = ['Section Size', 'Sections Per Component', 'Number of Components'].map(made.setting);
  assert.ok([7, 15, 31, 63, 127, 255].includes(quads) && [1, 2].includes(sections) && components <= 32);
  assert.equal(components * sections * quads + 1, made.side);
  assert.deepEqual(made.setting('Overall Resolution'), [made.side, made.side]);
}

test('unreal: a landscape at (level - 32768) / 128 * Scale Z, around its Location', async (t) => {
  const daemon = await serveAll(t);
  for (const world of ['tall:1', WORLD]) {
    const made = bake(daemon, world, 'unreal', ...PLACE);
    const [location, scale] = ['Location', 'Scale'].map(made.setting);
    assertUnrealSize(made);
    assert.equal(scale[2] > 100, world !== WORLD);
    assertGrid(made, MIDDLE, (...at) => at.map((n, k) => (location[k] + (n - (made.side - 1) / 2) * scale[k]) / 100));
    const metresOf = (level) => (((level - 32768) / 128) * scale[2] + location[2]) / 100;
    for (const name of ['height', 'water'])
      await assertLevels(daemon, world, made, `${name}.f32`, decodePng(made.read(`${name}.png`)).values, metresOf);
    if (world !== WORLD) continue;

    await assertPictures(daemon, made);
    assert.ok(Array.isArray(JSON.parse(made.read('objects.json'))));
    await assertLists(daemon, made, {
      toWorld: ({ x, y, z }) => [x / 100, z / 100, y / 100],
      turned: (yaw) => ({ x: cos(yaw), y: sin(yaw), z: 0 }),
      unit: 100,
    });
  }
});

test("unreal: round sizes become the sides that Epic recommends", async (t) => {
  const daemon = await serveAll(t);
  for (const [size, side] of [[1, 127], [500, 505], [1000, 1009], [2016, 2017], [2017, 2269], [4000, 4033], [4033, 4065]]) {
    const made = bake(daemon, 'slope:1', 'unreal', '--at', '0,0', '--size', `${size}`);
    assert.equal(made.side, side);
    assertUnrealSize(made);
  }
});

/** Of one terrain. Flip Vertically makes the file's last row the one at the lowest Z. */
async function assertUnityTerrain(daemon, world, made, middle, file, square, rows = square.side) {
  const [[side], size, position] = ['Resolution', 'Terrain Size', file].map(made.setting);
  assert.ok([33, 65, 129, 257, 513, 1025, 2049, 4097].includes(side));
  assert.equal(made.read(file).length, 2 * side * side);
  assert.match(made.notes, /Byte Order +Windows\n +Flip Vertically +On/);
  assertGrid({ ...square, side }, middle, (i, j) => [
    position[0] + (i / (side - 1)) * size[0],
    -(position[2] + (1 - j / (side - 1)) * size[2]),
  ]);
  for (const name of ['height', 'water']) {
    const levels = levelsOf(made.read(file.replace('height', name)));
    const corner = Uint16Array.from({ length: rows * rows }, (_, k) => levels[Math.floor(k / rows) * side + (k % rows)]);
    await assertLevels(daemon, world, { ...square, side: rows }, `${name}.f32`, corner, (level) => (level / 65536) * size[1] + position[1]);
  }
}

test('unity: a terrain at level / 65536 * its height, with north as +Z', async (t) => {
  const daemon = await serveAll(t);
  const made = bake(daemon, WORLD, 'unity', ...PLACE);
  await assertUnityTerrain(daemon, WORLD, made, MIDDLE, 'height.raw', made);
  await assertPictures(daemon, made);
  await assertLists(daemon, made, {
    toWorld: ({ x, y, z }) => [x, y, -z],
    turned: (yaw) => ({ x: cos(yaw), y: 0, z: -sin(yaw) }),
  });
});

test('unity: more than 4097 samples become four terrains', async (t) => {
  const daemon = await serveAll(t);
  const made = bake(daemon, 'slope:1', 'unity', '--at', '0,0', '--size', '8000');
  for (const [x, z] of [[0, 0], [0, 1], [1, 0], [1, 1]]) {
    const [west, north] = [4096 * (x - 1), -4096 * z];
    const square = { ...made, west, north, east: west + 4096, south: north + 4096 };
    await assertUnityTerrain(daemon, 'slope:1', made, [0, 0], `height_${x}_${z}.raw`, square, 40);
    assert.equal(made.read(`mask_grass_${x}_${z}.png`).readUInt32BE(16), 4097);
  }
});

test('godot: whole regions for Terrain3D, and a HeightMapShape3D around its node', async (t) => {
  const daemon = await serveAll(t);
  const made = bake(daemon, WORLD, 'godot', ...PLACE);
  const [[region], [spacing], corner, [min, max], size] = ['Region Size', 'Vertex Spacing', 'Import Position', 'R16 Range', 'R16 Size'].map(made.setting);
  assert.deepEqual(size, [made.side, made.side]);
  assert.ok([made.side, ...corner.map((m) => m / spacing)].every((samples) => samples % region === 0));
  assertGrid(made, MIDDLE, (...at) => at.map((n, k) => corner[k] + n * spacing));
  await assertLevels(daemon, WORLD, made, 'height.f32', levelsOf(made.read('height.r16')), (level) => (level / 65535) * (max - min) + min);

  const [[width], [depth], [divisor], scale, node] = ['map_width', 'map_depth', 'map_data', 'Node Scale', 'Node Position'].map(made.setting);
  assert.deepEqual([width, depth, scale[1], node[1]], [made.side, made.side, divisor, 0]);
  assertGrid(made, MIDDLE, (...at) => at.map((n, k) => node[2 * k] + (n - (width - 1) / 2) * scale[2 * k]));
  for (const file of ['height.f32', 'water.f32'])
    assert.ok(made.read(file).equals(await regionOf(daemon, WORLD, made, file)), file);

  await assertPictures(daemon, made);
  await assertLists(daemon, made, {
    toWorld: ({ x, y, z }) => [x, y, z],
    turned: (yaw) => ({ x: Math.cos(yaw), y: 0, z: -Math.sin(yaw) }),
  });
});

test('gis: GDAL finds every sample and every object in its place', async (t) => {
  const daemon = await serveAll(t);
  const made = bake(daemon, WORLD, 'gis', ...PLACE);
  const gdal = (program, ...args) => execFileSync(program, args, { cwd: made.folder, maxBuffer: 1 << 26 });
  const raw = join(temporaryFolder(), 'raw');
  for (const [file, product] of [['height', 'height.f32'], ['water', 'water.f32'], ['color', 'color.png'], ['mask_stone', 'mask.png?material=stone']]) {
    const info = JSON.parse(gdal('gdalinfo', '-json', `${file}.tif`));
    assert.match(info.coordinateSystem.wkt, /ID\["EPSG",3857\]\]$/);
    assert.deepEqual(info.geoTransform, [made.west - 1, 2, 0, -made.north + 1, 0, -2]);
    assert.equal(info.bands[0].noDataValue, product.endsWith('f32') ? 'NaN' : undefined);

    gdal('gdal_translate', '-q', '-of', 'ENVI', '-co', 'INTERLEAVE=BIP', `${file}.tif`, raw);
    const truth = await regionOf(daemon, WORLD, made, product);
    if (product.endsWith('f32')) assert.deepEqual(floatsOf(readFileSync(raw)), floatsOf(truth));
    else assert.deepEqual(new Uint8Array(readFileSync(raw)), decodePng(truth).values);
  }
  assert.deepEqual(made.setting('Easting'), [made.west - 1, made.east + 1]);
  assert.deepEqual(made.setting('Northing'), [-made.south - 1, -made.north + 1]);

  const lists = {};
  const point = ([x, y, z]) => ({ x, y, z });
  for (const name of ['objects', 'roads', 'pads', 'bridges'])
    lists[name] = JSON.parse(gdal('ogr2ogr', '-f', 'GeoJSON', '-t_srs', 'EPSG:3857', '/vsistdout/', `${name}.geojson`)).features.map(
      ({ id, properties, geometry: { type, coordinates } }) => ({
        id,
        ...properties,
        ...(type === 'Point' ? { position: point(coordinates) } : { points: coordinates.map(point) }),
      }),
    );
  await assertLists(daemon, made, {
    toWorld: ({ x, y, z }) => [x, z, -y],
    turned: (yaw) => ({ x: cos(yaw), y: -sin(yaw), z: 0 }),
    list: (name) => lists[name],
    middle: [0, 0],
  });
});

test('blender: one valid GLB, with or without water, lines and objects', async (t) => {
  const daemon = await serveAll(t);
  const made = bake(daemon, WORLD, 'blender', ...PLACE);
  await assertValidGlb(made.read('scene.glb'));
  await assertPictures(daemon, made);
  await assertValidGlb(bake(daemon, WORLD, 'blender', ...PLACE, '--no-objects').read('scene.glb'));

  const bare = bake(daemon, 'flat:1', 'blender', '--size', '1');
  await assertValidGlb(bare.read('scene.glb'));
  assert.deepEqual(readdirSync(bare.folder).filter((name) => !/\.(png|json)$/.test(name)), ['README.txt', 'scene.glb']);
});

test('a coarse bake has all the objects, and they stand on its own ground', async (t) => {
  const daemon = await serveAll(t);
  const made = bake(daemon, WORLD, 'unity', ...PLACE, '--lod', '2');
  assert.equal(made.spacing, 8);
  const heights = { width: made.side, channels: 1, values: floatsOf(await regionOf(daemon, WORLD, made, 'height.f32')) };
  const half = (made.side - 1) / 2;
  assert.equal(made.list('objects').length, (await objectsUnder(daemon, WORLD, made)).size);
  for (const { position: { x, y, z } } of made.list('objects'))
    assertNear(y, groundAt(heights, half + x / 8, half - z / 8), 0.01);
});

test('a river is one line across tiles, which ends at the edge or at its mouth', async (t) => {
  const daemon = await serveAll(t);
  const made = bake(daemon, 'islands:7', 'unreal', '--size', '2000', '--no-objects');
  const [x0, z0] = [(made.west + made.east) / 2, (made.north + made.south) / 2];
  const onEdge = ([x, , z]) => Math.max(Math.abs(x - x0), Math.abs(z - z0)) > made.east - x0 - 0.002;
  const rivers = made.list('rivers').map((river) => ({
    ...river,
    points: river.points.map(({ x, y, z }, k) => [x / 100 + x0, z / 100, y / 100 + z0, river.widths[k] / 100]),
  }));

  let count = 0;
  for (const { origin, rivers: lines } of await tilesUnder(daemon, 'islands:7', made, 'rivers.json'))
    for (const { id, points, ends } of lines)
      points.forEach(([x, y, z, width], k) => {
        const point = [x + origin[0], y, z + origin[2], width];
        if (!isWithin(made, point)) return;
        const isSame = (p) => p.every((value, axis) => Math.abs(value - point[axis]) < 0.002);
        const river = rivers.find((r) => r.river === id && r.points.some(isSame));
        assert.ok(river, `${point}`);
        if (k === points.length - 1 && ends !== 'tile_edge') assert.equal(river.ends, ends);
        count++;
      });
  assert.ok(count > 100 && rivers.some((r) => r.ends !== 'edge'));
  for (const { points, ends } of rivers) {
    assert.equal(onEdge(points.at(-1)), ends === 'edge');
    assert.ok(points.every((p, k) => !k || p[1] <= points[k - 1][1]));
  }
});
