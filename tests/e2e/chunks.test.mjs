// The volume over HTTP: chunks, their list, and the holes that tiles leave for them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import RAPIER from '@dimforge/rapier3d-compat';
import { assertValidGlb, decodeGlb, glbJson } from './support/glb.mjs';
import { assertProblem, get, postJson, request } from './support/http.mjs';
import {
  FLAT,
  chunkPath,
  dig,
  edit,
  everyStroke,
  makeWorld,
  seededRandom,
  serveSaved,
  worldPath,
} from './support/saved.mjs';
import { assertNear, readTile, tilePath } from './support/tiles.mjs';

await RAPIER.init();

/** A GLB's triangles, as absolute corners. */
async function trianglesOf(daemon, path) {
  const { body } = await get(daemon, path);
  if (!glbJson(body).meshes) return [];
  const { origin, triangles } = decodeGlb(body);
  return triangles.map((corners) =>
    corners.map(({ POSITION }) => POSITION.map((value, axis) => value + origin[axis])),
  );
}

/** The colliders of the four tiles around the origin, with their holes filled by chunks. */
async function groundOf(daemon, world) {
  const paths = new Set();
  for (const x of [-1, 0])
    for (const z of [-1, 0]) {
      paths.add(tilePath(world, [0, x, z], 'collider.glb?holes=1&error=0'));
      for (const chunk of (await readTile(daemon, world, [0, x, z], 'chunks.json')).chunks)
        paths.add(chunkPath(world, [0, ...chunk], 'collider.glb'));
    }
  return (await Promise.all([...paths].map((path) => trianglesOf(daemon, path)))).flat();
}

/** The edges that no triangle runs along the other way, as pairs of points. */
function openEdges(triangles) {
  const balance = new Map();
  const add = (key, count) => balance.set(key, (balance.get(key) ?? 0) + count);
  for (const corners of triangles)
    corners.forEach((from, k) => {
      const to = corners[(k + 1) % 3];
      add(JSON.stringify([from, to]), 1);
      add(JSON.stringify([to, from]), -1);
    });
  return [...balance].filter(([, count]) => count > 0).map(([key]) => JSON.parse(key));
}

test('full and empty chunks are valid, in every product', async (t) => {
  const daemon = await serveSaved(t);
  const { chunks } = await readTile(daemon, 'caverns:1', [0, 0, 0], 'chunks.json');
  const [x, y, z] = chunks[0];

  for (const [height, hasSurface] of [
    [y, true],
    [1000, false],
    [-1000, false],
  ]) {
    const read = async (product) =>
      (await get(daemon, chunkPath('caverns:1', [0, x, height, z], product))).body;
    for (const product of ['mesh.glb', 'mesh.glb?shading=flat&tangents=1', 'collider.glb']) {
      const file = await read(product);
      await assertValidGlb(file);
      const json = glbJson(file);
      assert.equal('meshes' in json, hasSurface);
      assert.deepEqual(json.scenes, [{ nodes: [0] }]);
      assert.deepEqual(json.nodes[0].translation, [32 * x, 32 * height, 32 * z]);
    }
    const plain = await read('mesh.bin');
    const [vertices, indices] = [32, 36].map((offset) => plain.readUInt32LE(offset));
    assert.deepEqual([indices > 0, plain.length], [hasSurface, 48 + 40 * vertices + 4 * indices]);

    const density = new Float32Array(new Uint8Array(await read('density.f32')).buffer);
    assert.deepEqual(
      [density.length, density.some((value) => value > 0), density.some((value) => value <= 0)],
      [33 ** 3, hasSurface || height < 0, hasSurface || height > 0],
    );
  }
  await assertValidGlb(
    (await get(daemon, tilePath('caverns:1', [0, 0, 0], 'mesh.glb?holes=1'))).body,
  );
});

test('density runs along x, then z, then y, and is positive in the ground', async (t) => {
  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'w', FLAT);
  await edit(daemon, 'w', dig([20, 4, 8], 3));
  const { body } = await get(daemon, chunkPath('w', [0, 0, 0, 0], 'density.f32'));
  const at = (x, y, z) => body.readFloatLE(4 * (x + 33 * (z + 33 * y)));
  assert.deepEqual([at(8, 9, 20), at(8, 11, 20)], [1, -1]);
  assert.deepEqual([at(20, 4, 8), at(8, 4, 20), at(20, 8, 4)].map(Math.sign), [-1, 1, 1]);
});

test('a wrong request for a chunk names its mistake', async (t) => {
  const daemon = await serveSaved(t);
  for (const [path, status, detail] of [
    [chunkPath('hills:1', [17, 0, 0, 0], 'mesh.glb'), 400, /lod is "17"/],
    [chunkPath('hills:1', [0, 0, 2 ** 20, 0], 'mesh.glb'), 400, /y is "1048576"/],
    [chunkPath('hills:1', [0, 0, 0, 0], 'mesh.glb?holes=1'), 400, /holes is for tiles/],
    [chunkPath('hills:1', [0, 0, 0, 0], 'height.png'), 404, /density\.f32/],
    [tilePath('hills:1', [0, 0, 0], 'density.f32'), 404, /chunks\.json/],
  ])
    assertProblem(await request(daemon, path), status, detail);
});

test('holes=1 changes nothing until the volume is edited, and then one column', async (t) => {
  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'w', { ...FLAT, tile_size: 64 });
  const count = async (query) =>
    (await trianglesOf(daemon, tilePath('w', [0, 0, 0], `collider.glb?error=0${query}`))).length;
  const listed = async () => (await readTile(daemon, 'w', [0, 0, 0], 'chunks.json')).chunks;

  assert.deepEqual([await count('&holes=1'), await listed()], [2 * 64 ** 2, []]);
  await edit(daemon, 'w', dig([48, 10, 16], 5));
  assert.deepEqual([await count('&holes=1'), await listed()], [6 * 32 ** 2, [[1, 0, 0]]]);
  assert.equal(await count(''), 2 * 64 ** 2);
});

test('every brush on the corner of four tiles and eight chunks leaves no open edge', async (t) => {
  const daemon = await serveSaved(t);
  const layers = [{ type: 'noise', wavelength: 20, amplitude: 2 }];
  await makeWorld(daemon, 'w', { tile_size: 32, range: [-99, 99], layers });
  await edit(daemon, 'w', dig([0, -3, 0], 6));
  const isRim = (ends) => [0, 2].some((axis) => ends.every((end) => Math.abs(end[axis]) > 31.999));

  for (const stroke of everyStroke(seededRandom(2), [0, 0, 0], 1)) {
    await edit(daemon, 'w', stroke);
    // A vertex is a float from its own chunk's corner, so two chunks may round it differently.
    const open = openEdges(await groundOf(daemon, 'w')).filter((ends) => !isRim(ends));
    const unmatched = open.filter(
      ([a, b]) =>
        !open.some(([c, d]) => [0, 1, 2].every((k) => Math.hypot(a[k] - d[k], b[k] - c[k]) < 1e-4)),
    );
    assert.deepEqual(unmatched, [], JSON.stringify(stroke));
  }
});

test('in Rapier a ball rolls into a dug tunnel, and rests on its floor', async (t) => {
  const RADIUS = 0.5;
  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'w', { ...FLAT, tile_size: 64 });
  // It starts as a dip in the ground, and runs down across a corner of tiles and chunks.
  const tunnel = Array.from({ length: 37 }, (_, k) => dig([k - 22, 12 - k / 2, 0], 4));
  await edit(daemon, 'w', ...tunnel);

  const physics = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
  t.after(() => physics.free());
  const positions = new Float32Array((await groundOf(daemon, 'w')).flat(2));
  const indices = Uint32Array.from({ length: positions.length / 3 }, (_, k) => k);
  physics.createCollider(RAPIER.ColliderDesc.trimesh(positions, indices));
  const ball = physics.createRigidBody(
    RAPIER.RigidBodyDesc.dynamic()
      .setTranslation(-26, 10 + RADIUS, 0.3)
      .setLinvel(6, 0, 0)
      .setAngularDamping(1),
  );
  physics.createCollider(RAPIER.ColliderDesc.ball(RADIUS), ball);
  for (let step = 0; step < 6000 && !ball.isSleeping(); step++) physics.step();

  const { x, y, z } = ball.translation();
  assert.ok(ball.isSleeping(), `still moving at ${[x, y, z]}`);
  assertNear([x, y, z], [14, -6 - 3 + RADIUS, 0], 1.5);
  const rays = [-1, 1].map((up) => ({ origin: [x, y, z], direction: [0, up, 0] }));
  const [floor, roof] = (await postJson(daemon, worldPath('w', '/raycasts'), { rays })).hits;
  assertNear(floor.distance, RADIUS, 0.05);
  assert.ok(roof.position[1] < 0 && roof.normal[1] < 0);
});
