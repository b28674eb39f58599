// Worlds of 1 to 16 materials, in every product, chunk, brush and query.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { decodeMesh } from '../../clients/js/src/decode.js';
import { RUGGED, serve } from './support/fixtures.mjs';
import { assertValidGlb, decodeGlb } from './support/glb.mjs';
import { assertProblem, get, getJson, request } from './support/http.mjs';
import { decodePng } from './support/png.mjs';
import { ask, chunkPath, edit, makeWorld, serveSaved, worldPath } from './support/saved.mjs';
import { assertNear, column, readTile, sampleAt, tilePath } from './support/tiles.mjs';

const TILE = [0, -3, 7];
const COUNTS = [1, 2, 4, 5, 7, 16];

const upTo = (count) => [...Array(count).keys()];
const sum = (values) => values.reduce((a, b) => a + b, 0);

/** Each covers those before it from a greater height. */
const terraces = (prefix, count) =>
  upTo(count).map((k) => ({
    name: `${prefix}${k}`,
    where: k ? [{ height: { min: -10 + (24 * k) / count, fade: 3 } }] : [],
  }));

const striped = (count, more) => ({ ...RUGGED, materials: terraces('m', count), ...more });
const STRIPED = Object.fromEntries(COUNTS.map((count) => [`of${count}`, striped(count)]));

/** A function from a sample to the bytes of all the materials' masks. */
async function readMasks(daemon, world, count, address = TILE) {
  const masks = await Promise.all(
    upTo(count).map((m) => readTile(daemon, world, address, `mask.png?material=m${m}`)),
  );
  return (i, j) => masks.map((mask) => mask.values[j * mask.width + i]);
}

function* samples(side = RUGGED.tile_size + 1) {
  for (let j = 0; j < side; j++) for (let i = 0; i < side; i++) yield [i, j];
}

const binWeights = ({ weights, furtherWeights }, vertex) =>
  [weights, ...furtherWeights].flatMap((pack) => [...pack.subarray(4 * vertex, 4 * vertex + 4)]);

const glbWeights = (vertex) =>
  upTo(8).flatMap((set) => vertex[`TEXCOORD_${set + 1}`] ?? []).map((w) => Math.round(w * 255));

const padded = (bytes, length) => upTo(length).map((m) => bytes[m] ?? 0);

test('masks sum to 255, and weights.png and materials.png tell the same', async (t) => {
  const daemon = await serve(t, { recipes: STRIPED });
  for (const count of COUNTS) {
    const read = (product) => readTile(daemon, `of${count}:1`, TILE, product);
    const masksAt = await readMasks(daemon, `of${count}:1`, count);
    const ranks = await read('materials.png');
    const threes = await Promise.all(upTo(count).map((m) => read(`weights.png?first=${m}`)));
    assert.deepEqual(await read('weights.png'), threes[0]);

    const seen = new Set();
    for (const [i, j] of samples()) {
      const bytes = masksAt(i, j);
      assert.equal(sum(bytes), 255);
      threes.forEach((three, m) =>
        assert.deepEqual([...sampleAt(three, i, j)], padded(bytes.slice(m), 3)),
      );
      const [first, runnerUp] = upTo(count).sort((a, b) => bytes[b] - bytes[a]);
      const second = bytes[runnerUp] ? runnerUp : first;
      const share = second === first ? 0 : (255 * bytes[second]) / (bytes[first] + bytes[second]);
      assertNear(sampleAt(ranks, i, j), [first, second, share], 0.501);
      seen.add(first);
    }
    assert.ok(seen.size >= 0.7 * count, `${seen.size} of ${count} materials show`);
  }
});

test("a mesh carries every material's weight, with or without tangents", async (t) => {
  const daemon = await serve(t, { recipes: STRIPED });
  for (const count of COUNTS) {
    const masksAt = await readMasks(daemon, `of${count}:1`, count);
    const under = ([x, , z]) => masksAt(x / RUGGED.spacing, z / RUGGED.spacing);
    const file = async (product) =>
      (await get(daemon, tilePath(`of${count}:1`, TILE, product))).body;

    for (const query of ['', '?tangents=1']) {
      const glb = await file(`mesh.glb${query}`);
      await assertValidGlb(glb);
      for (const vertex of decodeGlb(glb).vertices)
        assert.deepEqual(
          glbWeights(vertex),
          padded(under(vertex.POSITION), Math.max(4, count + (count % 2))),
        );
      const bin = decodeMesh(await file(`mesh.bin${query}`));
      for (const k of upTo(bin.positions.length / 3))
        assert.deepEqual(
          binWeights(bin, k),
          padded(under(bin.positions.subarray(3 * k)), 4 * Math.ceil(count / 4)),
        );
    }
    for (const vertex of decodeGlb(await file('mesh.glb?shading=flat')).vertices)
      assert.equal(sum(glbWeights(vertex)), 255);
  }
});

test('biomes have masks, and a point names its material and biome', async (t) => {
  const daemon = await serve(t, { recipes: { w: striped(16, { biomes: terraces('b', 3) }) } });
  const read = (product, address = TILE) => readTile(daemon, 'w:1', address, product);
  const biomes = await Promise.all(upTo(3).map((k) => read(`mask.png?biome=b${k}`)));
  const masksAt = await readMasks(daemon, 'w:1', 16);
  const east = await read('mask.png?biome=b1', [0, TILE[1] + 1, TILE[2]]);
  assert.deepEqual(column(biomes[1], RUGGED.tile_size), column(east, 0));

  const named = new Set();
  for (const k of upTo(33)) {
    const [x, z] = [TILE[1], TILE[2]].map((tile) => (tile * RUGGED.tile_size + k) * RUGGED.spacing);
    const point = await getJson(daemon, `/v1/worlds/w:1/point?x=${x}&z=${z}`);
    const shares = biomes.map((mask) => mask.values[k * mask.width + k]);
    assert.equal(sum(shares), 255);
    assert.ok(shares[point.biome.slice(1)] >= Math.max(...shares) - 1);
    assertNear(point.weights.map((weight) => 255 * weight), masksAt(k, k), 1.02);
    assert.equal(point.weights[point.material.slice(1)], Math.max(...point.weights));
    assertNear(point.slope, (Math.acos(point.normal[1]) * 180) / Math.PI, 0.3);
    assertNear(point.temperature, 4 - Math.max(point.height, 0) / 2, 0.001);
    assert.ok(point.moisture >= 0 && point.moisture <= 1);
    named.add(point.biome);
  }
  assert.ok(named.size > 1);
});

test("a mask's region is its tiles' samples, however narrow", async (t) => {
  const daemon = await serve(t, { recipes: STRIPED });
  const tile = await readTile(daemon, 'of7:1', [0, 0, 0], 'mask.png?material=3');
  for (const [width, height] of [[1, 33], [2, 33], [3, 1], [600, 300]]) {
    const path = `/v1/worlds/of7:1/region/mask.png?material=m3&width=${width}&height=${height}`;
    const region = decodePng((await get(daemon, path)).body);
    assert.deepEqual([region.width, region.height, region.channels], [width, height, 1]);
    for (const [i, j] of samples())
      if (i < width && j < height) assert.deepEqual(sampleAt(region, i, j), sampleAt(tile, i, j));
  }
});

test('any material can be painted, on the surface and in the volume', async (t) => {
  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'w', striped(16, { range: [-200, 200] }));
  const pointAt = (x) => getJson(daemon, worldPath('w', `/point?x=${x}&z=32`));
  const center = [32, (await pointAt(32)).height, 32];
  const stroke = { brush: 'paint', center, radius: 12, falloff: 'constant' };

  await edit(daemon, 'w', { ...stroke, material: 15, strength: 1 });
  await edit(daemon, 'w', { ...stroke, material: 'm9', strength: 0.75 });
  const expected = upTo(16).map((m) => ({ 9: 0.75, 15: 0.25 })[m] ?? 0);
  assertNear((await pointAt(32)).weights, expected, 1e-3);
  assert.equal((await pointAt(32)).material, 'm9');
  assertNear((await readMasks(daemon, 'w', 16, [1, 0, 0]))(8, 8), expected.map((w) => 255 * w), 1);

  await edit(daemon, 'w', { ...stroke, target: 'volume', material: 'm12', strength: 1 });
  const chunk = [0, 0, Math.floor(center[1] / 64), 0];
  const mesh = decodeMesh((await get(daemon, chunkPath('w', chunk, 'mesh.bin'))).body);
  const all = upTo(mesh.positions.length / 3).map((k) => binWeights(mesh, k));
  assert.ok(all.every((bytes) => sum(bytes) === 255));
  assert.ok(all.filter((bytes) => bytes[12] === 255).length > 10);
});

test('the largest tile has room for the most materials, biomes and paint', async (t) => {
  const daemon = await serveSaved(t);
  const large = { tile_size: 512, spacing: 1.7, biomes: terraces('b', 16), objects: [] };
  const gradient = [{ height: 0, color: '#808080' }];
  await makeWorld(daemon, 'w', striped(16, { ...large, gradient }));
  const dab = (material) => ({ brush: 'paint', material, center: [9 * material, 0, 9], radius: 6 });
  await edit(daemon, 'w', ...upTo(16).map(dab));

  for (const product of ['materials.png', 'mesh.glb?error=0&tangents=1', 'mask.png?biome=b9'])
    await get(daemon, tilePath('w', [0, 0, 0], product));
  // At this zoom a pixel is 1.4 samples wide, which is the most that it can be.
  await get(daemon, worldPath('w', '/map/color/16/32768/32768.png'));
  const region = await get(daemon, worldPath('w', '/region/color.png?width=513&height=513'));
  const tile = await readTile(daemon, 'w', [0, 0, 0], 'color.png');
  assert.deepEqual(tile.values, decodePng(region.body).values);
});

test('a material that the world lacks is refused by name', async (t) => {
  const daemon = await serveSaved(t, { recipes: STRIPED });
  for (const [product, detail] of [
    ['mask.png', /needs a material or a biome, but has neither/],
    ['mask.png?material=m1&biome=b', /has both/],
    ['mask.png?material=m7', /"m7" is not a known material/],
    ['mask.png?biome=desert', /"desert" .* has none/],
    ['weights.png?first=5', /from 0 to 4/],
  ])
    assertProblem(await request(daemon, tilePath('of5:1', TILE, product)), 400, detail);

  for (const [recipe, detail] of [
    [striped(0), /a list of 1 to 16/],
    [striped(17), /a list of 1 to 16/],
    [striped(2, { bedrock: 2 }), /bedrock is 2, but the materials run from 0 to 1/],
    [striped(2, { bedrock: 'slate' }), /bedrock: "slate" is not a known material/],
  ])
    assertProblem(await ask(daemon, 'PUT', worldPath('w'), { recipe, seed: '1' }), 400, detail);
});

test('a colour that is left out goes by the name, and is not black', async (t) => {
  const recipes = {
    plain: { materials: [{ name: 'dry_Sand' }] },
    black: { materials: [{ name: 'dry_Sand', color: '#000000' }] },
  };
  const daemon = await serve(t, { recipes });
  const [plain, black] = await Promise.all(
    Object.keys(recipes).map((name) => getJson(daemon, `/v1/worlds/${name}:1`)),
  );
  assert.deepEqual(plain.materials, [{ name: 'dry_Sand', color: '#d6c08c' }]);
  assert.notEqual(plain.fingerprint, black.fingerprint);
});
