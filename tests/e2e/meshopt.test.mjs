// Meshes with compression=meshopt, and with attributes left out.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { Raycaster, Vector3 } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { RUGGED, serve } from './support/fixtures.mjs';
import { assertValidGlb, decodeGlb, expandGlb, glbJson } from './support/glb.mjs';
import { assertProblem, get, getJson, request } from './support/http.mjs';
import { assertNear, readTile, tilePath } from './support/tiles.mjs';

const MESHOPT = 'compression=meshopt';
const SIDE = RUGGED.tile_size + 1;
const STEP = RUGGED.spacing / 64;

const recipes = {
  rugged: RUGGED,
  odd: { layers: RUGGED.layers, tile_size: 32, spacing: 0.3 },
  largest: { layers: RUGGED.layers, tile_size: 512, spacing: 1000 },
  tallest: { tile_size: 16, spacing: 0.05, layers: [{ type: 'noise', wavelength: 1, amplitude: 9000 }] },
};

const chunkPath = (address, product) => `/v1/worlds/caverns:42/chunks/0/${address.join('/')}/${product}`;

/** As decodeGlb, with positions in the world. */
async function readMesh(daemon, path) {
  const mesh = decodeGlb(await expandGlb((await get(daemon, path)).body));
  const [scale] = mesh.json.nodes[0].scale ?? [1];
  for (const v of mesh.vertices) v.POSITION = v.POSITION.map((p, axis) => mesh.origin[axis] + p * scale);
  return mesh;
}

const pointsOn = (mesh, axis, at) =>
  [...new Set(mesh.vertices.filter((v) => Math.abs(v.POSITION[axis] - at) < 1e-9).map((v) => `${v.POSITION}`))].sort();

test('every kind is valid glTF, both as it comes and once it is decoded', async (t) => {
  const daemon = await serve(t, { recipes });
  const rugged = (query) => tilePath('rugged:1', [0, -3, 7], `mesh.glb?${query}&`);
  for (const start of [
    ...['tangents=1', 'shading=flat', 'error=0', 'uv_scale=3', 'uvs=0&colors=0'].map(rugged),
    tilePath('odd:1', [0, 2 ** 26 - 1, -(2 ** 26)], 'collider.glb?'),
    tilePath('earth:1', [9, 0, 0], 'mesh.glb?'),
    tilePath('largest:1', [0, 0, 0], 'mesh.glb?error=16&'),
    tilePath('tallest:1', [0, 0, 0], 'mesh.glb?'),
    chunkPath([0, 3, 0], 'mesh.glb?'),
  ]) {
    const { body } = await get(daemon, start + MESHOPT);
    assert.deepEqual(glbJson(body).extensionsRequired, ['EXT_meshopt_compression', 'KHR_mesh_quantization']);
    await assertValidGlb(body);
    await assertValidGlb(await expandGlb(body));
  }
  await assertValidGlb((await get(daemon, chunkPath([0, 999, 0], `mesh.glb?${MESHOPT}`))).body);
});

test('its vertices are those of the plain mesh, rounded', async (t) => {
  const daemon = await serve(t);
  const path = tilePath('rugged:1', [0, 1, 2], 'mesh.glb?tangents=1&error=');
  const { vertices } = await readMesh(daemon, `${path}0`);
  const tolerances = { POSITION: 0.51 * STEP, NORMAL: 0.02, TANGENT: 0.02, COLOR_0: 0.002 };
  for (const v of (await readMesh(daemon, `${path}0.5&${MESHOPT}`)).vertices) {
    const plain = vertices.find(({ POSITION }) => POSITION.every((p, k) => Math.abs(p - v.POSITION[k]) < STEP));
    assert.deepEqual(Object.keys(v), Object.keys(plain));
    for (const name of Object.keys(v))
      v[name].forEach((value, k) => assertNear(value, plain[name][k], tolerances[name] ?? 2e-5));
  }
});

test('in three.js it misses no sample by more than its error, rounding included', async (t) => {
  const daemon = await serve(t, { recipes });
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
  const { spacing, tile_size: size } = recipes.odd;
  const { values: heights } = await readTile(daemon, 'odd:1', [0, -1, 2], 'height.f32');
  for (const error of [0, 0.002, 0.005, 0.02, 0.075]) {
    const { body } = await get(daemon, tilePath('odd:1', [0, -1, 2], `collider.glb?error=${error}&${MESHOPT}`));
    const { scene } = await loader.parseAsync(new Uint8Array(body).buffer, '');
    scene.updateMatrixWorld();
    for (let j = 1; j < size; j++)
      for (let i = 1; i < size; i++) {
        const above = new Vector3((i - size) * spacing + 1e-6, 99, (j + 2 * size) * spacing + 2e-6);
        const [{ point }] = new Raycaster(above, new Vector3(0, -1, 0)).intersectObject(scene);
        assertNear(point.y, heights[j * SIDE + i], error + 2e-5);
      }
  }
});

test('neighbours meet exactly, at different errors too', async (t) => {
  const daemon = await serve(t);
  const tile = (x, error) => readMesh(daemon, tilePath('rugged:1', [0, x, 5], `collider.glb?error=${error}&${MESHOPT}`));
  const border = pointsOn(await tile(-1, 0.1), 0, 0);
  assert.equal(border.length, SIDE);
  assert.deepEqual(pointsOn(await tile(0, 3), 0, 0), border);
});

test('where chunks meet each other and a tile with holes, nothing moves by a millimetre', async (t) => {
  const daemon = await serve(t);
  const { chunks } = await getJson(daemon, tilePath('caverns:42', [0, 0, 0], 'chunks.json'));
  const paths = chunks.filter(([x, , z]) => x < 2 && z < 2).map((address) => chunkPath(address, 'collider.glb?'));
  let count = 0;
  for (const path of [tilePath('caverns:42', [0, 0, 0], 'collider.glb?holes=1&error=99&'), ...paths]) {
    const seams = async (form) =>
      (await readMesh(daemon, path + form)).vertices.map((v) => v.POSITION).filter(([x, , z]) => x === 32 || z === 32);
    const compressed = await seams(MESHOPT);
    for (const plain of await seams('compression=none')) {
      assert.ok(compressed.some((point) => point.every((p, axis) => Math.abs(p - plain[axis]) < 2e-4)));
      count++;
    }
  }
  assert.ok(count > 200);
});

test('a mountain takes under 170 kB on the wire', async (t) => {
  const path = tilePath('alpine:42', [0, -20, 16], `mesh.glb?${MESHOPT}`);
  const { body } = await get(await serve(t), path, { headers: { 'accept-encoding': 'gzip' } });
  assert.ok(body.length < 170e3, `${body.length}`);
  assert.equal(Object.keys(glbJson(gunzipSync(body)).meshes[0].primitives[0].attributes).length, 6);
});

test('attributes can be left out, and the others stay as they were', async (t) => {
  const daemon = await serve(t);
  for (const form of ['', `&${MESHOPT}`]) {
    const read = async (query) => (await readMesh(daemon, tilePath('rugged:1', [0, 0, 0], `mesh.glb?${query}${form}`))).vertices;
    const all = await read('normals=1');
    for (const [query, keep] of Object.entries({
      'weights=0': ({ POSITION, NORMAL, TEXCOORD_0, COLOR_0 }) => ({ POSITION, NORMAL, TEXCOORD_0, COLOR_0 }),
      'weights=0&colors=0&uvs=0': ({ POSITION, NORMAL }) => ({ POSITION, NORMAL }),
      'normals=0&uvs=0&colors=0': (v) => ({ POSITION: v.POSITION, TEXCOORD_0: v.TEXCOORD_1, TEXCOORD_1: v.TEXCOORD_2 }),
    }))
      assert.deepEqual(await read(query), all.map(keep));
  }
});

test('options that do not fit are refused', async (t) => {
  const daemon = await serve(t);
  for (const [product, detail] of [
    ['mesh.glb?compression=draco', /compression is "draco".*meshopt/],
    ['mesh.glb?tangents=1&normals=0', /tangents need normals/],
    [`mesh.bin?${MESHOPT}`, /compression/],
    ['collider.glb?normals=1', /normals/],
  ])
    assertProblem(await request(daemon, tilePath('rugged:1', [0, 0, 0], product)), 400, detail);
});
