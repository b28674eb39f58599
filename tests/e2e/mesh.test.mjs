// The three mesh products as an engine meets them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Box3, Object3D, Raycaster, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { importExample } from './support/examples.mjs';
import { RUGGED, serve } from './support/fixtures.mjs';
import {
  UNSIGNED_SHORT,
  assertValidGlb,
  faceNormal,
  glbJson,
  linearColor,
} from './support/glb.mjs';
import { assertProblem, get, getJson, request } from './support/http.mjs';
import { assertNear, readTile, tilePath } from './support/tiles.mjs';

const { readMeshBin } = await importExample('mesh-bin.mjs');
const { loadTerrain, loadTile, recentre } = await importExample('three-terrain.mjs');

const FULL_GRID = 'mesh.glb?error=0';
const TILE = [0, -3, 7];
const SIDE_M = RUGGED.tile_size * RUGGED.spacing;
const arrayBufferOf = (bytes) => new Uint8Array(bytes).buffer;
const isGround = (triangle) => faceNormal(triangle)[1] !== 0;

const recipes = {
  rugged: RUGGED,
  flat: { tile_size: 16 },
  smallest: { layers: RUGGED.layers, tile_size: 16, spacing: 0.05 },
  largest: { layers: RUGGED.layers, tile_size: 512, spacing: 1000 },
};

for (const [what, world, address] of [
  ['near the origin', 'hills:42', [0, -3, 7]],
  ["at the world's edge", 'rugged:1', [0, 2 ** 26 - 1, -(2 ** 26)]],
  ['at the coarsest lod', 'rugged:1', [16, -1024, 1023]],
  ['of a flat plane', 'flat:1', [0, 0, 0]],
  ['of the smallest size', 'smallest:1', [0, -1, 1]],
  ['of the largest size', 'largest:1', [3, -1, 1]],
])
  test(`a mesh ${what} is valid glTF, with 16-bit indices and no extension`, async (t) => {
    const { body } = await get(await serve(t, { recipes }), tilePath(world, address, 'mesh.glb'));
    await assertValidGlb(body);

    const { meshes, accessors, extensionsRequired } = glbJson(body);
    const types = meshes[0].primitives.map(({ indices }) => accessors[indices].componentType);
    assert.deepEqual(new Set(types), new Set([UNSIGNED_SHORT]));
    assert.equal(extensionsRequired, undefined);
  });

test('the ground faces up and covers the tile once, though it is split into primitives', async (t) => {
  const { json, triangles } = await readTile(await serve(t), 'hills:42', [0, 0, 0], FULL_GRID);
  assert.ok(json.meshes[0].primitives.length > 1);

  const ground = triangles.filter(isGround);
  const total = (triangle, axis) => triangle.reduce((sum, v) => sum + v.POSITION[axis], 0);
  assert.ok(ground.every((triangle) => faceNormal(triangle)[1] === 1));
  assert.equal(ground.length, 2 * 256 ** 2);
  assert.equal(
    new Set(ground.map((tri) => 1000 * total(tri, 0) + total(tri, 2))).size,
    ground.length,
  );
  assert.ok(
    ground.every((tri) => total(tri, 0) % 3 === total(tri, 2) % 3),
    'the diagonal',
  );
});

test('skirts hang from all four edges and face outwards', async (t) => {
  const daemon = await serve(t);
  const { triangles } = await readTile(daemon, 'rugged:1', TILE, 'mesh.glb');

  for (const [axis, edge, outwards] of [
    [0, 0, -1],
    [0, SIDE_M, 1],
    [2, 0, -1],
    [2, SIDE_M, 1],
  ]) {
    const skirt = triangles.filter((tri) => tri.every((v) => v.POSITION[axis] === edge));
    assert.equal(skirt.length, 2 * RUGGED.tile_size);
    for (const triangle of skirt) assert.equal(Math.sign(faceNormal(triangle)[axis]), outwards);
  }
});

const COLLIDER = ['position'];
const PLAIN = [...COLLIDER, 'normal', 'uv', 'color', 'uv1', 'uv2'];
const WITH_TANGENTS = [...PLAIN, 'tangent'];

for (const name of ['smallest', 'largest'])
  test(`three.js loads every variant of the ${name} tile, and the validator passes it`, async (t) => {
    const daemon = await serve(t, { recipes });
    const side = recipes[name].tile_size * recipes[name].spacing;

    for (const [product, attributes] of [
      ['mesh.glb', PLAIN],
      ['mesh.glb?error=0&uv_scale=7', PLAIN],
      ['mesh.glb?error=1000000&tangents=1', WITH_TANGENTS],
      ['mesh.glb?shading=flat', PLAIN],
      ['mesh.glb?shading=flat&tangents=1', WITH_TANGENTS],
      ['collider.glb', COLLIDER],
      ['collider.glb?error=0', COLLIDER],
    ]) {
      const { body } = await get(daemon, tilePath(`${name}:1`, [0, -1, 1], product));
      await assertValidGlb(body);

      const { scene } = await new GLTFLoader().parseAsync(arrayBufferOf(body), '');
      const { min, max } = new Box3().setFromObject(scene);
      assertNear([min.x, min.z, max.x, max.z], [-side, side, 0, 2 * side], 1e-6);
      for (const { geometry } of scene.getObjectsByProperty('isMesh', true))
        assert.deepEqual(Object.keys(geometry.attributes).sort(), [...attributes].sort());
    }
  });

test('the three.js example puts far ground under the camera, and keeps it there', async (t) => {
  const daemon = await serve(t);
  const origin = new Vector3(1e9, 0, -1e9);
  const terrain = await loadTerrain(`${daemon.url}/v1/worlds/rugged:1`, origin, { error: 0 });
  const camera = new Object3D();
  camera.position.set(40.3, 100, -55.1);
  const { height } = await getJson(
    daemon,
    `/v1/worlds/rugged:1/point?x=${origin.x + 40.3}&z=${origin.z - 55.1}`,
  );

  const groundBelowCamera = () => {
    terrain.updateMatrixWorld();
    return new Raycaster(camera.position, new Vector3(0, -1, 0)).intersectObject(terrain)[0].point
      .y;
  };
  assertNear(groundBelowCamera(), height, 0.001);
  recentre(origin, camera, terrain.children);
  assert.deepEqual(camera.position.toArray(), [0, 100, 0]);
  assertNear(groundBelowCamera(), height, 0.001);
});

test("the error defaults to a quarter of the lod's spacing, and a collider has the same ground", async (t) => {
  const daemon = await serve(t);
  const ground = async (product) =>
    (await readTile(daemon, 'rugged:1', [1, -3, 7], product)).triangles
      .filter(isGround)
      .map((triangle) => triangle.map((vertex) => vertex.POSITION));

  const usual = await ground('mesh.glb');
  assert.deepEqual(await ground(`mesh.glb?error=${RUGGED.spacing / 2}`), usual);
  assert.ok((await ground(`mesh.glb?error=${RUGGED.spacing / 4}`)).length > usual.length);
  assert.deepEqual(await ground('collider.glb'), usual);
  const collider = await readTile(daemon, 'rugged:1', TILE, 'collider.glb');
  assert.ok(collider.triangles.every(isGround));
});

test('flat shading gives each face its own normal and one colour', async (t) => {
  const { triangles } = await readTile(await serve(t), 'rugged:1', TILE, 'mesh.glb?shading=flat');
  for (const triangle of triangles.filter(isGround))
    for (const { NORMAL, COLOR_0, TEXCOORD_1, TEXCOORD_2 } of triangle) {
      assertNear(NORMAL, new Vector3(...faceNormal(triangle)).normalize().toArray(), 1e-6);
      assert.deepEqual(COLOR_0, triangle[0].COLOR_0);
      assertNear(TEXCOORD_1[0] + TEXCOORD_1[1] + TEXCOORD_2[0] + TEXCOORD_2[1], 1, 1e-9);
    }
});

test('tangents run east along the surface', async (t) => {
  const { vertices } = await readTile(await serve(t), 'rugged:1', TILE, 'mesh.glb?tangents=1');
  for (const { NORMAL, TANGENT } of vertices) {
    assertNear(new Vector3(...NORMAL).dot(new Vector3(...TANGENT)), 0, 1e-6);
    assert.deepEqual([Math.sign(TANGENT[0]), ...TANGENT.slice(2)], [1, 0, 1]);
  }
});

test('with uv_scale a texture runs on across tiles and lods, however far out', async (t) => {
  const daemon = await serve(t);
  for (const address of [TILE, [0, -2, 7], [2, -1, 1], [0, 2 ** 26 - 1, -(2 ** 26)]]) {
    const { origin, vertices } = await readTile(daemon, 'rugged:1', address, 'mesh.glb?uv_scale=7');
    for (const { POSITION, TEXCOORD_0 } of vertices) {
      const repeats = [0, 2].map((axis, k) => (origin[axis] + POSITION[axis]) / 7 - TEXCOORD_0[k]);
      assertNear(repeats, repeats.map(Math.round), 1e-4);
    }
  }
});

for (const style of ['tangents=0', 'shading=flat&tangents=1&uv_scale=5'])
  for (const [winding, order] of Object.entries({ ccw: [0, 1, 2], cw: [0, 2, 1] }))
    test(`mesh.bin with ${style} and winding=${winding} equals the GLB`, async (t) => {
      const daemon = await serve(t);
      const glb = await readTile(daemon, 'rugged:1', TILE, `mesh.glb?${style}`);
      const path = tilePath('rugged:1', TILE, `mesh.bin?${style}&winding=${winding}`);
      const { body } = await get(daemon, path);
      const bin = readMeshBin(arrayBufferOf(body));

      assert.deepEqual(bin.origin, glb.origin);
      assert.equal(bin.clockwise, winding === 'cw');
      assert.equal(bin.indices.length, 3 * glb.triangles.length);
      assert.equal(bin.indices.byteOffset + bin.indices.byteLength, body.length);
      assert.equal(bin.surfaceIndexCount, 3 * glb.triangles.findIndex((tri) => !isGround(tri)));
      bin.indices.forEach((index, k) => {
        const vertex = glb.triangles[Math.floor(k / 3)][order[k % 3]];
        const of = (array, width) => [...array.subarray(width * index, width * (index + 1))];
        const weights = [...vertex.TEXCOORD_1, ...vertex.TEXCOORD_2].map((share) => share * 255);

        assert.deepEqual(of(bin.positions, 3), vertex.POSITION);
        assert.deepEqual(of(bin.normals, 3), vertex.NORMAL);
        assert.deepEqual(of(bin.uvs, 2), vertex.TEXCOORD_0);
        assert.deepEqual(bin.tangents ? of(bin.tangents, 4) : undefined, vertex.TANGENT);
        assertNear(of(bin.weights, 4), weights, 1e-9);
        assertNear(linearColor(of(bin.colors, 4).slice(0, 3)), vertex.COLOR_0, 0.002);
      });
    });

test('an option that is wrong, or is of another product, is refused', async (t) => {
  const daemon = await serve(t);
  for (const [product, detail] of [
    ['mesh.glb?error=-1', /error/],
    ['mesh.glb?shading=toon', /"smooth" or "flat"/],
    ['mesh.glb?uv_scale=0', /uv_scale/],
    ['mesh.glb?winding=cw', /winding/],
    ['collider.glb?tangents=1', /tangents/],
  ])
    assertProblem(await request(daemon, tilePath('rugged:1', TILE, product)), 400, detail);
});

test('a mesh with too many vertices is refused, with the way out', async (t) => {
  const daemon = await serve(t, { recipes });
  const path = tilePath('largest:1', TILE, 'mesh.glb?shading=flat&error=0');
  assertProblem(await request(daemon, path), 422, /vertices.*larger error/);
});

test('a tile that is all holes is a node with no mesh, which the example loads', async (t) => {
  const caves = { spacing: 10, width: 20, entrances: 0 };
  const hollow = { tile_size: 16, sea_level: -500, range: [-500, 50], caves };
  const daemon = await serve(t, { recipes: { hollow } });
  const { body } = await get(daemon, tilePath('hollow:1', [0, 2, 3], 'mesh.glb?holes=1'));
  await assertValidGlb(body);

  const url = `${daemon.url}/v1/worlds/hollow:1`;
  const tile = await loadTile(url, [0, 2, 3], new Vector3(2, 0, 8), { holes: 1 });
  assert.deepEqual([tile.isMesh, tile.children], [undefined, []]);
  assert.deepEqual(tile.position.toArray(), [30, 0, 40]);
});
