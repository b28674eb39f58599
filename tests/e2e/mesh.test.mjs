// mesh.glb as an engine meets it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { RUGGED, serve } from './support/fixtures.mjs';
import { UNSIGNED_SHORT, assertValidGlb, faceNormal, glbJson } from './support/glb.mjs';
import { get } from './support/http.mjs';
import { readTile, tilePath } from './support/tiles.mjs';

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
  const { json, triangles } = await readTile(await serve(t), 'hills:42', [0, 0, 0], 'mesh.glb');
  assert.ok(json.meshes[0].primitives.length > 1);

  const ground = triangles.filter((triangle) => faceNormal(triangle)[1] !== 0);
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
  const { triangles } = await readTile(daemon, 'rugged:1', [0, -3, 7], 'mesh.glb');
  const side = RUGGED.tile_size * RUGGED.spacing;

  for (const [axis, edge, outwards] of [
    [0, 0, -1],
    [0, side, 1],
    [2, 0, -1],
    [2, side, 1],
  ]) {
    const skirt = triangles.filter((tri) => tri.every((v) => v.POSITION[axis] === edge));
    assert.equal(skirt.length, 2 * RUGGED.tile_size);
    for (const triangle of skirt) assert.equal(Math.sign(faceNormal(triangle)[axis]), outwards);
  }
});
