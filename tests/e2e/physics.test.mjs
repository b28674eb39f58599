// The game server's example, and so the npm package's adapter, with Rapier on the real colliders.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import RAPIER from '@dimforge/rapier3d-compat';
import { importExample } from './support/examples.mjs';
import { RUGGED, plateau, serve } from './support/fixtures.mjs';
import { postJson } from './support/http.mjs';
import { FLAT, ask, dig, edit, makeWorld, raise, serveSaved, worldPath } from './support/saved.mjs';
import { assertNear, readTile } from './support/tiles.mjs';

const { Ground } = await importExample('game-server.mjs');
await RAPIER.init();

const SIDE_M = RUGGED.tile_size * RUGGED.spacing;
const FAR = { x: 2 ** 30, z: -(2 ** 30) }; // A corner of tiles, a million kilometres out.

/** Places are relative to FAR. */
async function openGame(t, world, error) {
  const daemon = await serve(t);
  const path = `/v1/worlds/${world}`;
  const physics = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
  t.after(() => physics.free());
  const ground = await Ground.open(physics, daemon.url + path, { origin: FAR, error });

  async function heightsAt(places) {
    const points = places.map(({ x, z }) => [FAR.x + x, FAR.z + z]);
    return (await postJson(daemon, `${path}/points`, { points })).points.map((p) => p.height);
  }
  async function castRays(rays) {
    const inWorld = rays.map(({ origin: { x, y, z }, dir }) => ({
      origin: [FAR.x + x, y, FAR.z + z],
      direction: [dir.x, dir.y, dir.z],
    }));
    return (await postJson(daemon, `${path}/raycasts`, { rays: inWorld })).hits;
  }
  return { daemon, physics, ground, heightsAt, castRays };
}

for (const error of [0, 0.4])
  test(`no ball falls through a seam or a corner at error=${error}`, async (t) => {
    const RADIUS = 0.5;
    const { physics, ground, heightsAt } = await openGame(t, 'rugged:1', error);
    const places = [];
    for (let along = -SIDE_M; along <= SIDE_M; along += SIDE_M / 10)
      places.push({ x: along, z: 0 }, { x: SIDE_M, z: along + SIDE_M / 20 });

    const balls = (await heightsAt(places)).map((height, k) => {
      const { x, z } = places[k];
      const ball = physics.createRigidBody(
        RAPIER.RigidBodyDesc.dynamic().setTranslation(x, height + 3, z),
      );
      physics.createCollider(RAPIER.ColliderDesc.ball(RADIUS), ball);
      return ball;
    });
    const positions = () => balls.map((ball) => ball.translation());

    for (let round = 0; round < 8; round++) {
      await ground.update([], positions());
      for (let step = 0; step < 20; step++) physics.step();
      const heights = await heightsAt(positions());
      positions().forEach(({ y }, k) =>
        assert.ok(y > heights[k] - error, `ball ${k} fell through`),
      );
    }
  });

for (const [world, side] of [
  ['rugged:1', SIDE_M],
  ['hills:42', 256],
])
  test(`Rapier's rays, ours, points and objects' feet agree within 1 cm in ${world}`, async (t) => {
    const { daemon, physics, ground, heightsAt, castRays } = await openGame(t, world, 0);
    const { objects } = await readTile(
      daemon,
      world,
      [0, FAR.x / side, FAR.z / side],
      'objects.json',
    );
    const feet = objects.slice(0, 300).map(({ position: [x, y, z] }) => ({ x, y, z }));
    assert.ok(feet.length > 10);
    await ground.update([], [{ x: side / 2, z: side / 2 }]);
    physics.step();

    assertNear(
      await heightsAt(feet),
      feet.map(({ y }) => y),
      0.01,
    );
    // Each ray starts 5 m before a foot.
    for (const dir of [
      { x: 0, y: -1, z: 0 },
      { x: 2 / 15, y: -14 / 15, z: -5 / 15 },
    ]) {
      const rays = feet.map(
        ({ x, y, z }) =>
          new RAPIER.Ray({ x: x - 5 * dir.x, y: y - 5 * dir.y, z: z - 5 * dir.z }, dir),
      );
      (await castRays(rays)).forEach(({ position, distance }, k) => {
        const theirs = physics.castRay(rays[k], 100, true);
        assertNear([distance, theirs.timeOfImpact], [5, distance], 0.01);
        assertNear(position, [FAR.x + feet[k].x, feet[k].y, FAR.z + feet[k].z], 0.01);
      });
    }
  });

test('the ground reaches far around a player, stays under a loose object, and is dropped', async (t) => {
  const { physics, ground } = await openGame(t, 'rugged:1', 1);
  const has = (x, z) => ground.tiles.has(`${FAR.x / SIDE_M + x}/${FAR.z / SIDE_M + z}`);
  const player = { x: SIDE_M / 2, z: SIDE_M / 2 };
  const crate = { x: 20.5 * SIDE_M, z: SIDE_M / 2 };

  await ground.update([player], [crate]);
  assert.deepEqual([has(-4, 0), has(0, 4), has(4, 4), has(6, 0)], [true, true, false, false]);
  assert.deepEqual([has(19, 0), has(20, 0), has(21, 0)], [false, true, false]);

  await ground.update([], [{ ...crate, x: crate.x + SIDE_M }]);
  assert.deepEqual([has(0, 0), has(20, 0), has(21, 0)], [false, true, true]);
  assert.equal(physics.colliders.len(), 2);
});

for (const tile_size of [16, 64])
  test(`edits rebuild only the pieces that they reach, in tiles of ${tile_size}`, async (t) => {
    const daemon = await serveSaved(t);
    await makeWorld(daemon, 'home', { ...FLAT, tile_size, spacing: 1 });
    const physics = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
    t.after(() => physics.free());
    const ground = await Ground.open(physics, daemon.url + worldPath('home'));
    const crates = [16, 1000].map((x) => ({ x, z: 16 }));

    const pieces = () => new Map([...ground.tiles.values()].flatMap((tile) => [...tile]));
    /** The tiles and chunks that were built, such as "tiles/0/0/0". */
    async function builtAfter(...edits) {
      const before = pieces();
      await edit(daemon, 'home', ...edits);
      await ground.update([], crates);
      physics.step();
      const built = [...pieces()].filter(([path, piece]) => before.get(path) !== piece);
      return built.map(([path]) => path.split('/collider')[0]);
    }
    function floorUnder(x, y, z) {
      const down = new RAPIER.Ray({ x, y, z }, { x: 0, y: -1, z: 0 });
      return y - physics.castRay(down, 100, true).timeOfImpact;
    }
    await ground.update([], crates);

    // A tunnel under the plateau, which is 10 m high, from one column of chunks into the next.
    await builtAfter(...[8, 12, 16, 20, 24, 28, 32, 36, 40].map((x) => dig([x, -16, 8], 4)));
    assertNear([floorUnder(12.3, 20, 8.3), floorUnder(12.3, 20, 28.3)], [10, 10], 0.01);
    assertNear([floorUnder(12.3, -16, 8.3), floorUnder(36.3, -16, 8.3)], [-19.5, -19.5], 1);

    const built = await builtAfter(dig([12, -20, 8], 4));
    assertNear([floorUnder(12.3, -16, 8.3)], [-23.5], 1);
    assert.deepEqual(
      built.filter((path) => path.startsWith('chunks')),
      ['chunks/0/0/-1/0'],
    );

    assert.deepEqual(await builtAfter(raise(1000, 8, 3)), [
      `tiles/0/${Math.floor(1000 / tile_size)}/0`,
    ]);
    assertNear([floorUnder(1000.3, 20, 8.3)], [13], 0.01);

    await ground.update([], []);
    assert.equal(physics.bodies.len(), 0);
  });

/** A saved plateau, 10 m high, for crates of 1 m. */
async function openYard(t) {
  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'home', { ...FLAT, spacing: 1 });
  const physics = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
  t.after(() => physics.free());
  const ground = await Ground.open(physics, daemon.url + worldPath('home'));
  const crates = [];

  function addCrate(place, description = RAPIER.RigidBodyDesc.dynamic()) {
    crates.push(physics.createRigidBody(description.setTranslation(...place)));
    physics.createCollider(RAPIER.ColliderDesc.cuboid(0.5, 0.5, 0.5), crates.at(-1));
  }
  /** Gives the crates' heights, after long enough for them to land and fall asleep. */
  async function settle() {
    const positions = () => crates.map((crate) => crate.translation());
    await ground.update([], positions());
    for (let step = 0; step < 300; step++) physics.step();
    return positions().map(({ y }) => y);
  }
  return { daemon, addCrate, settle };
}

test('bodies ride up and down with the ground, on seams and in stacks too', async (t) => {
  const { daemon, addCrate, settle } = await openYard(t);
  addCrate([16, 10.5, 16]); // Where four tiles meet.
  addCrate([14.3, 10.5, 17.2]);
  addCrate([14.3, 11.5, 17.2]);
  addCrate([17.5, 10.5, 14.5], RAPIER.RigidBodyDesc.kinematicPositionBased());
  addCrate([17.5, 40, 17.5], RAPIER.RigidBodyDesc.kinematicPositionBased()); // It hovers,
  addCrate([14.5, 2, 14.5], RAPIER.RigidBodyDesc.kinematicPositionBased()); // and this is buried.
  await settle();

  let level = 10;
  for (const rise of [0.25, 0.75, 1.25, 12]) {
    await edit(daemon, 'home', { ...raise(16, 16, rise), radius: 8 });
    level += rise;
    assertNear(await settle(), [level + 0.5, level + 0.5, level + 1.5, level + 0.5, 40, 2], 0.1);
  }
  await edit(daemon, 'home', { ...raise(16, 16, -2), radius: 8 });
  assertNear((await settle()).slice(0, 3), [level - 1.5, level - 1.5, level - 0.5], 0.1);
});

test('a crate stays in its cave under rising ground, and comes out when that is filled', async (t) => {
  const { daemon, addCrate, settle } = await openYard(t);
  await edit(daemon, 'home', dig([8, -16, 8], 5));
  addCrate([8, -19, 8]);
  const [inCave] = await settle();
  assertNear([inCave], [-20], 1);

  await edit(daemon, 'home', raise(8, 8, 3));
  assertNear(await settle(), [inCave], 0.1);
  const fill = { ...dig([8, -16, 8], 8), strength: 100 };
  await edit(daemon, 'home', fill, fill);
  assertNear(await settle(), [13.5], 0.1);
});

test('a world that is made anew is loaded again, even on another grid', async (t) => {
  const { daemon, addCrate, settle } = await openYard(t);
  addCrate([40.5, 10.5, 40.5]);
  await settle();

  for (const [height, tile_size] of [
    [20, 16],
    [30, 64],
  ]) {
    await ask(daemon, 'DELETE', worldPath('home'));
    await assert.rejects(settle(), { status: 404 });
    await makeWorld(daemon, 'home', { ...FLAT, ...plateau(height), tile_size, spacing: 1 });
    assertNear(await settle(), [height + 0.5], 0.1);
    await edit(daemon, 'home', raise(40, 40, 3));
    assertNear(await settle(), [height + 3.5], 0.1);
  }
});
