// Web map tiles and their TileJSON, held to the tiles of the world's own grid.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { plateau, RUGGED, serve } from './support/fixtures.mjs';
import { assertProblem, get, getJson, request, sourceOf } from './support/http.mjs';
import { decodePng } from './support/png.mjs';
import { assertNear, groundAt, readTile, sampleAt } from './support/tiles.mjs';

const EQUATOR = 2 * Math.PI * 6378137;
const HALF_STEP = 1 / 512 + 1e-4; // Of Terrarium, and a float's rounding.
const WORLD = 'rugged:1';
const MAP = `/v1/worlds/${WORLD}/map`;

const readMapTile = async (daemon, world, layer, address) =>
  decodePng((await get(daemon, `/v1/worlds/${world}/map/${layer}/${address.join('/')}.png`)).body);

const terrarium = ([r, g, b]) => 256 * r + g + b / 256 - 32768;

/** The map tile that lies this many tiles east and south of the origin. */
const fromOrigin = (zoom, x, y) => [zoom, 2 ** (zoom - 1) + x, 2 ** (zoom - 1) + y];

/** Pixels all over a map tile, its corners too, each with its centre's [x, z] in metres. */
function* pixelsAcross([zoom, x, y]) {
  const metres = (tile, pixel) => ((tile + (pixel + 0.5) / 256) / 2 ** zoom - 0.5) * EQUATOR;
  for (let j = 0; j < 256; j += 15)
    for (let i = 0; i < 256; i += 15) yield { i, j, place: [metres(x, i), metres(y, j)] };
}

/** Gives a function from a place to a product's tile there, and to where in it the place lies. */
function gridOf(daemon, lod, product) {
  const tiles = new Map();
  return async (place) => {
    const samples = place.map((metres) => metres / RUGGED.spacing / 2 ** lod);
    const address = [lod, ...samples.map((along) => Math.floor(along / RUGGED.tile_size))];
    if (!tiles.has(`${address}`))
      tiles.set(`${address}`, await readTile(daemon, WORLD, address, product));
    const within = samples.map((along, axis) => along - address[axis + 1] * RUGGED.tile_size);
    return [tiles.get(`${address}`), ...within];
  };
}

test("a pixel holds the height at its centre, on the nearest lod's ground", async (t) => {
  const daemon = await serve(t);
  for (const [lod, address] of [
    [16, [0, 0, 0]],
    [6, fromOrigin(10, -3, 2)],
    [1, fromOrigin(15, 0, -1)],
    [0, fromOrigin(16, -1, -1)],
    [0, fromOrigin(19, 5, -8)],
    [0, [25, 2 ** 25 - 1, 0]],
  ]) {
    const image = await readMapTile(daemon, WORLD, 'terrarium', address);
    assert.deepEqual([image.width, image.height, image.channels], [256, 256, 3]);
    const heights = gridOf(daemon, lod, 'height.f32');
    for (const { i, j, place } of pixelsAcross(address))
      assertNear(terrarium(sampleAt(image, i, j)), groundAt(...(await heights(place))), HALF_STEP);
  }
});

test("Terrarium's bytes carry together, and heights beyond its reach are clamped", async (t) => {
  for (const [height, bytes] of [
    [2523.266, [137, 219, 68]],
    [255.999, [129, 0, 0]],
    [-0.25, [127, 255, 192]],
    [40000, [255, 255, 255]],
    [-40000, [0, 0, 0]],
  ]) {
    const [half] = plateau(height / 2).layers; // One layer does not reach that far.
    const daemon = await serve(t, { recipes: { level: { layers: [half, half] } } });
    const image = await readMapTile(daemon, 'level:1', 'terrarium', [9, 3, 4]);
    assert.deepEqual(sampleAt(image, 100, 200), bytes);
  }
});

test("the colour is the ground's where it is dry, and blue under water", async (t) => {
  const daemon = await serve(t);
  const address = fromOrigin(18, 0, -1);
  const image = await readMapTile(daemon, WORLD, 'color', address);
  const [heights, colors] = ['height.f32', 'color.png'].map((name) => gridOf(daemon, 0, name));
  const seen = { dry: 0, wet: 0 };

  for (const { i, j, place } of pixelsAcross(address)) {
    const pixel = sampleAt(image, i, j);
    const height = groundAt(...(await heights(place)));
    if (height < -2) {
      seen.wet++;
      assert.ok(pixel[2] > pixel[0] + 30, `${pixel} is not blue`);
    } else if (height > 0) {
      seen.dry++;
      const [tile, x, z] = await colors(place);
      const corners = [0, 1, 2, 3].map((k) =>
        sampleAt(tile, (x | 0) + (k & 1), (z | 0) + (k >> 1)),
      );
      pixel.forEach((byte, channel) => {
        const around = corners.map((corner) => corner[channel]);
        assert.ok(
          byte >= Math.min(...around) && byte <= Math.max(...around),
          `${pixel} at ${place}`,
        );
      });
    }
  }
  assert.ok(seen.dry > 20 && seen.wet > 20, JSON.stringify(seen));
});

test('deeper water is darker', async (t) => {
  const daemon = await serve(t, { recipes: { shallow: plateau(-3), deep: plateau(-60) } });
  const colorOf = async (world) =>
    sampleAt(await readMapTile(daemon, world, 'color', [9, 3, 4]), 0, 0);
  const [shallow, deep] = [await colorOf('shallow:1'), await colorOf('deep:1')];
  assert.ok(
    deep.every((byte, channel) => byte < shallow[channel]),
    `${deep} and ${shallow}`,
  );
});

test('a TileJSON gives the zooms that suit the spacing, and its URL serves them', async (t) => {
  const zooms = { 0.05: [6, 22], 1: [1, 18], 1000: [0, 8] };
  for (const [spacing, [minzoom, maxzoom]] of Object.entries(zooms)) {
    const daemon = await serve(t, { recipes: { flat: { spacing: Number(spacing) } } });
    const layer = '/v1/worlds/flat:1/map/terrarium';
    const { version } = await getJson(daemon, '/v1/worlds/flat:1');
    assert.deepEqual(await getJson(daemon, `${layer}.json`), {
      tilejson: '3.0.0',
      name: 'flat:1',
      tiles: [`${daemon.url}${layer}/{z}/{x}/{y}.png?v=${version}`],
      minzoom,
      maxzoom,
      vector_layers: [],
      tileSize: 256,
      encoding: 'terrarium',
    });
    for (const zoom of [minzoom, maxzoom, 25]) await get(daemon, `${layer}/${zoom}/0/0.png`);
    const tooFar = await request(daemon, `${layer}/${minzoom - 1}/0/0.png`);
    assertProblem(tooFar, 400, new RegExp(`from ${minzoom} to 25`));
  }
});

test('a TileJSON repeats only a well-formed Host, and is never stored', async (t) => {
  const daemon = await serve(t);
  const ask = (host) => request(daemon, `${MAP}/color.json`, { headers: { host } });
  const { version } = await getJson(daemon, '/v1/worlds/rugged:1');

  for (const host of ['maps.invalid', 'my_maps.invalid:81', '[::1]:8080']) {
    const { body, headers } = await ask(host);
    assert.deepEqual(JSON.parse(body).tiles, [
      `http://${host}${MAP}/color/{z}/{x}/{y}.png?v=${version}`,
    ]);
    assert.deepEqual([headers['cache-control'], headers.etag], ['no-store', undefined]);
  }
  const malformed = ['a/b', 'a@b', 'a"b', '{z}', 'a:', ':80', 'a:80/', 'a:123456', '[::1', '[]'];
  for (const host of [...malformed, 'a'.repeat(256)])
    assertProblem(await ask(host), 400, /the Host header is .* --public-url/);
});

test('--public-url takes the place of the Host', async (t) => {
  const daemon = await serve(t, { args: ['--public-url', 'https://maps.invalid/terrain/'] });
  const { body } = await get(daemon, `${MAP}/color.json`, { headers: { host: 'a/b' } });
  const { version } = await getJson(daemon, '/v1/worlds/rugged:1');
  assert.deepEqual(JSON.parse(body).tiles, [
    `https://maps.invalid/terrain${MAP}/color/{z}/{x}/{y}.png?v=${version}`,
  ]);
});

test('each map tile is cached by itself', async (t) => {
  const daemon = await serve(t);
  const tiles = ['color/9/1/2', 'terrarium/9/1/2', 'color/8/1/2', 'color/9/2/2', 'color/9/1/1'];
  for (const source of ['miss', 'memory'])
    for (const tile of tiles) assert.equal(await sourceOf(daemon, `${MAP}/${tile}.png`), source);
});

test('wrong map URLs', async (t) => {
  const daemon = await serve(t);
  for (const [path, status, detail] of [
    ['colour.json', 404, /did you mean "color"/],
    ['height/3/0/0.png', 404, /terrarium, color/],
    ['color/26/0/0.png', 400, /z is "26"/],
    ['color/3/8/0.png', 400, /x is "8", .* from 0 to 7/],
    ['color/3/0/-1.png', 400, /y is "-1"/],
    ['color/3/0/0.png?lod=1', 400, /lod/],
  ])
    assertProblem(await request(daemon, `${MAP}/${path}`), status, detail);
});
