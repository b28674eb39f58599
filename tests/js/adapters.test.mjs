// The adapters, without a screen. tests/e2e/physics.test.mjs has more of Rapier's.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import RAPIER from '@dimforge/rapier3d-compat';
import * as THREE from 'three';
import { RUGGED, plateau } from '../e2e/support/fixtures.mjs';
import * as saved from '../e2e/support/saved.mjs';
import { assertNear } from '../e2e/support/tiles.mjs';
import { nextEvent, open, terraind } from './support/installed.mjs';
import { startProxy } from './support/proxy.mjs';

const { FLAT, TOKEN: token, dig, raise, worldPath } = saved;
const { Ground, Terrain } = terraind;
await RAPIER.init();

const DOWN = new THREE.Vector3(0, -1, 0);

function show(t, world, options) {
  const terrain = new Terrain(THREE, world, { distance: 500, mesh: { error: 0 }, ...options });
  t.after(() => terrain.dispose());
  const camera = new THREE.Object3D();
  const named = (name) => terrain.object.getObjectsByProperty('name', name);
  /** What a ray meets on its way down from a place in the scene. */
  function under(x, z, name = 'ground', y = 500) {
    terrain.object.updateMatrixWorld();
    return new THREE.Raycaster(new THREE.Vector3(x, y, z), DOWN).intersectObjects(named(name));
  }
  return { terrain, camera, named, under };
}

const lodOf = (hit) => Number(hit.object.parent.name.split('/')[1]);

/** Such a vertex shows as a pinhole. Only edges that run east can pass over a sample. */
function assertNoVertexInsideAnEdge({ index, attributes: { position } }) {
  const places = Array.from({ length: position.count }, (_, k) => [
    position.getX(k),
    position.getZ(k),
  ]);
  index.array.forEach((vertex, k) => {
    const [[x0, z0], [x1, z1]] = [places[vertex], places[index.array[k % 3 ? k - 1 : k + 2]]];
    if (z0 === z1) assert.ok(!places.some(([x, z]) => z === z0 && (x - x0) * (x - x1) < 0));
  });
}

test('there is one ground under every place, at every moment of a flight, and finer nearby', async (t) => {
  const world = await open(t, { recipe: RUGGED, seed: 1 }, { workers: 1 });
  const origin = { x: 2 ** 30, z: -(2 ** 30) };
  const { terrain, camera, named, under } = show(t, world, { origin });
  const random = saved.seededRandom(1);
  await terrain.load(camera);
  const first = named('ground');
  const disposed = new Set();
  for (const mesh of first) mesh.geometry.addEventListener('dispose', () => disposed.add(mesh));

  for (let frame = 0; frame < 150; frame++) {
    camera.position.x += 20;
    terrain.recentre(camera);
    terrain.update(camera);
    assert.equal(under(camera.position.x + random(-90, 90), random(-90, 90)).length, 1);
    if (frame % 5 === 0) await terrain.load(camera);
    else await world.get('point?x=0&z=0');
  }
  await terrain.load(camera);
  assert.deepEqual([camera.position.x, terrain.origin.x], [1000, origin.x + 2000]);
  assert.equal(disposed.size, first.length);

  const [near, far] = [10.3, 490.3].map((ahead) => under(1000 + ahead, 5.1)[0]);
  assertNear(near.point.y, world.height(origin.x + 3010.3, origin.z + 5.1), 0.001);
  assert.deepEqual([lodOf(near), lodOf(far) >= 2], [0, true]);

  camera.position.y = 490;
  await terrain.load(camera);
  assert.equal(lodOf(under(1010.3, 5.1)[0]), 3);
});

test('water covers what is wet, and objects stand where they are placed', async (t) => {
  const world = await open(t, { recipe: RUGGED, seed: 1 });
  const pine = new THREE.Mesh(new THREE.BoxGeometry());
  pine.position.y = 2;
  const model = (kind) => (kind === 'pine' ? new THREE.Group().add(pine) : null);
  const { terrain, camera, named, under } = show(t, world, { model, origin: { x: 64, z: 0 } });
  await terrain.load(camera);

  const random = saved.seededRandom(2);
  const places = Array.from({ length: 200 }, () => [random(0, 128), random(-64, 64)]);
  const points = await world.points(places);
  assert.ok(points.some(({ water }) => water === null) && points.some(({ water }) => water === 0));
  places.forEach(([x, z], k) => {
    const level = under(x - 64, z, 'water')[0]?.point.y ?? -Infinity;
    assert.equal(level > points[k].height, points[k].water !== null);
  });

  for (const { geometry } of named('water')) assertNoVertexInsideAnEdge(geometry);

  const objects = (await world.objects({ x: 1, z: 0 })).filter(({ kind }) => kind === 'pine');
  const {
    id,
    position: [x, y, z],
    scale,
  } = objects[0];
  const [{ point, object, instanceId }] = under(x - 64 + 0.01, z, 'objects');
  assertNear(point.y, y + 2.5 * scale, 0.001);
  assert.equal(object.userData.objects[instanceId].id, id);

  await world.edit([{ brush: 'remove', object: id }]);
  await terrain.load(camera);
  assert.equal(under(x - 64, z, 'objects').length, 0);
});

for (const [kind, options] of [
  ['a replica', { token, workers: 1 }],
  ['a world that fetches', {}],
])
  test(`both adapters follow ${kind} through edits, a tunnel and a 410`, async (t) => {
    const daemon = await saved.serveSaved(t);
    const recipe = { ...FLAT, tile_size: 64 };
    await saved.makeWorld(daemon, 'home', recipe);
    const world = await open(t, daemon.url + worldPath('home'), options);
    const { terrain, camera, named, under } = show(t, world, { distance: 300 });
    const physics = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
    const ground = new Ground(RAPIER, physics, world);
    const crate = physics.createRigidBody(RAPIER.RigidBodyDesc.dynamic().setTranslation(8, 11, 8));
    physics.createCollider(RAPIER.ColliderDesc.cuboid(0.5, 0.5, 0.5), crate);

    async function assertLevel(level) {
      await Promise.all([terrain.load(camera), ground.update([], [crate.translation()])]);
      for (let step = 0; step < 200; step++) physics.step();
      assertNear([under(8.3, 8.1)[0].point.y, crate.translation().y], [level, level + 0.5], 0.1);
    }
    async function edit(...edits) {
      await Promise.all([nextEvent(world, 'change'), saved.edit(daemon, 'home', ...edits)]);
    }
    await assertLevel(10);
    const before = new Set(named('ground'));
    await edit({ ...raise(8, 8, 6), radius: 3 });
    await assertLevel(16);
    assert.equal(named('ground').filter((mesh) => !before.has(mesh)).length, 1);

    await edit(dig([20, -16, 20], 5));
    await assertLevel(16);
    assertNear(under(20.3, 20.1, 'ground', -16)[0].point.y, -20.5, 1);

    // The coarser tiles, which were hidden, show the edit once they are drawn.
    camera.position.y = 150;
    await terrain.load(camera);
    assert.deepEqual([lodOf(under(8.3, 8.1)[0]), under(8.3, 8.1)[0].point.y > 13], [1, true]);
    camera.position.y = 0;

    const reset = nextEvent(world, 'reset');
    await saved.ask(daemon, 'DELETE', worldPath('home'));
    await saved.makeWorld(daemon, 'home', { ...recipe, ...plateau(30) });
    await reset;
    await assertLevel(30);

    ground.dispose();
    assert.equal(physics.bodies.len(), 1);
  });

test('an edit that comes while a tile loads is not lost, and a failed tile is tried again', async (t) => {
  const daemon = await saved.serveSaved(t);
  await saved.makeWorld(daemon, 'home', { ...FLAT, tile_size: 64 });
  const proxy = await startProxy(t, daemon);
  const world = await open(t, proxy.url + worldPath('home'), { retrySeconds: 0 });
  const physics = new RAPIER.World({ x: 0, y: 0, z: 0 });
  const ground = new Ground(RAPIER, physics, world);
  const errors = [];
  const { terrain, camera, under } = show(t, world, {
    distance: 20,
    onError: (e) => errors.push(e),
  });
  const middle = { x: 32, z: 32 };
  camera.position.set(32, 0, 32);

  /** The tile's mesh has been fetched by the time that its list of chunks is asked for. */
  function onceBeforeChunks(action) {
    proxy.intercept = async ({ path }, response) => {
      if (!path.includes('0/0/0/chunks.json')) return false;
      proxy.intercept = () => false;
      return action(response);
    };
  }
  async function raiseMiddle() {
    await saved.edit(daemon, 'home', raise(32, 32, 3));
    await world.sync();
  }
  const fail = (response) => response.writeHead(500).end();

  onceBeforeChunks(raiseMiddle);
  await ground.update([], [middle]);
  onceBeforeChunks(fail);
  await assert.rejects(ground.update([], [middle]), { status: 500 });
  await ground.update([], [middle]);
  physics.step();
  const ray = new RAPIER.Ray({ x: 32.3, y: 50, z: 32.1 }, DOWN);
  assertNear(50 - physics.castRay(ray, 100, true).timeOfImpact, 13, 0.01);

  onceBeforeChunks(fail);
  await assert.rejects(terrain.load(camera), { status: 500 });
  onceBeforeChunks(raiseMiddle);
  await terrain.load(camera);
  assert.deepEqual([under(32.3, 32.1)[0].point.y.toFixed(2), errors.length], ['16.00', 1]);
});

test('a world that is made anew during an update gets colliders on its own grid', async (t) => {
  const daemon = await saved.serveSaved(t);
  await saved.makeWorld(daemon, 'home', FLAT);
  const world = await open(t, daemon.url + worldPath('home'), { token, follow: false });
  const physics = new RAPIER.World({ x: 0, y: 0, z: 0 });
  await saved.ask(daemon, 'DELETE', worldPath('home'));
  await saved.makeWorld(daemon, 'home', { ...plateau(30), tile_size: 64 });

  await new Ground(RAPIER, physics, world).update([], [{ x: 1000, z: 1000 }]);
  physics.step();
  const ray = new RAPIER.Ray({ x: 1000.3, y: 50, z: 1000.1 }, DOWN);
  assertNear(50 - physics.castRay(ray, 100, true).timeOfImpact, 30, 0.01);
});

test('a slip in the arguments of an adapter is named, and moves nothing', async (t) => {
  const world = await open(t, 'lowpoly:42');
  const { spawn } = world.description;
  const [terrain, camera] = [new Terrain(THREE, world), new THREE.Object3D().translateX(3000)];
  const mesh = await world.get('tiles/0/0/0/mesh.glb');
  for (const [slip, message] of [
    [() => new Terrain(world, THREE), /must be THREE/],
    [() => new Terrain(THREE, Promise.resolve(world)), /await missing/],
    [() => new Terrain(THREE, world, { origin: spawn }), /origin must be like {x, z}/],
    [() => new Terrain(THREE, world, { distanse: 1 }), /"distanse"/],
    [() => new Terrain(THREE, world, { objectLod: 9 }), /from 0 to 4/],
    [() => new Terrain(THREE, world, { model: {} }), /a function/],
    [() => new Ground(RAPIER, null, world, { origin: spawn }), /origin must be like {x, z}/],
    [() => terrain.update(), /the camera/],
    [() => terrain.recentre(camera, new THREE.Object3D()), /a list/],
    [() => world.height(...spawn), /no y/],
    [() => terraind.decodeCollider(mesh), /not a collider/],
  ])
    assert.throws(slip, { code: 'invalid', message });
  assert.deepEqual([terrain.origin.x, camera.position.x], [0, 3000]);

  const awaiting = new Terrain(THREE, world, { distance: 200, model: async () => {}, onError() {} });
  t.after(() => awaiting.dispose());
  await assert.rejects(awaiting.load(camera.clone().translateX(spawn[0] - 3000).translateZ(spawn[2])), /await missing/);
});
