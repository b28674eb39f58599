// Walks through real chunks. The daemon's own rays judge whether the camera met rock.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { add, direction, randomStream, scale, subtract } from '../../server/viewer/math.js';
import { settle, useScenes } from './undrawn.mjs';

const WORLD = 'caverns:42';
/** From here, 2.5 s towards a heading of 140° slide along a slanted wall. */
const CAVE = [-538.8, 74.7, 1494.2];
const WALKS = Number(process.env.WALKS ?? 40);
const WALKING_SPEED = 4;
const WALKER = { move: 'walk', detail: 'low', distance: 0.1 };

describe('a walker', () => {
  const { open, ask } = useScenes({
    cliffs: {
      sea_level: -500,
      layers: [{ type: 'noise', wavelength: 40, amplitude: 45, octaves: 2 }],
    },
  });

  async function putAt(scene, position) {
    scene.footing.jump(null);
    scene.pose.position = [...position];
    scene.touch();
    await settle(scene);
  }

  /** Holds W. Returns each frame's view, after the one before the first step. */
  async function walk(scene, { heading, pitch = 0, frames = 150, seconds = 1 / 60, hurry = 1 }) {
    const { pose } = scene;
    Object.assign(pose, { heading, pitch });
    const views = [scene.view];
    for (let frame = 0; frame < frames; frame++) {
      pose.position = add(pose.position, scale(direction(heading, 0), WALKING_SPEED * hurry * seconds));
      scene.update(seconds);
      while (scene.missingCount) {
        await new Promise((resume) => setTimeout(resume, 5));
        scene.update(0);
      }
      views.push(scene.view);
    }
    return views;
  }

  /** The views in which rock lies between the eye and the rim of the near plane, or the eye is in it. */
  async function viewsIntoRock(world, views) {
    const rim = [[-1, -1], [1, -1], [-1, 1], [1, 1], [0, -1], [0, 1]];
    const rays = views.flatMap((view) => [
      { origin: view.eye, direction: [0, -1, 0], max_distance: 200 },
      ...rim.map((point) => view.rayThrough(point)).map((ray) =>
        ({ origin: view.eye, direction: ray, max_distance: view.near * Math.hypot(...ray) })),
    ]);
    const hits = [];
    for (let at = 0; at < rays.length; at += 1000)
      hits.push(...(await ask(`${world}/raycasts`, { rays: rays.slice(at, at + 1000) })).hits);
    return views.filter((_, frame) => {
      const [below, ...around] = hits.slice(frame * (1 + rim.length), (frame + 1) * (1 + rim.length));
      return !(below?.normal[1] > 0) || around.some(Boolean);
    }).map(({ eye }) => String(eye));
  }

  const metresBetween = (a, b) => Math.hypot(...subtract(a.eye, b.eye));
  const greatestLift = (views) => Math.max(...views.slice(1).map(({ eye }, at) => eye[1] - views[at].eye[1]));

  test('never has rock inside the near plane, in random walks through a cave', async (t) => {
    const scene = await open(t, WORLD, { position: CAVE, ...WALKER });
    await settle(scene);
    const random = randomStream('walks');
    let [stopped, roofed, metres] = [0, 0, 0];
    for (let count = 0; count < WALKS; count++) {
      if (count % 8 === 0) await putAt(scene, CAVE);
      // Every fourth is a run, at four frames a second.
      const pace = count % 4 === 3 ? { frames: 6, seconds: 0.25, hurry: 5 } : {};
      const aim = count ? { heading: 360 * random(), pitch: 120 * random() - 60 } : { heading: 140 };
      const views = await walk(scene, { ...aim, ...pace });
      assert.deepEqual(await viewsIntoRock(WORLD, views), [], `walk ${count}`);
      const walked = metresBetween(views[0], views.at(-1));
      metres += walked;
      stopped += Number(walked < 8);
      roofed += Number(scene.footing.roofed);
    }
    t.diagnostic(`${stopped} of ${WALKS} met a wall, ${roofed} ended under rock, ${metres} m in all`);
    assert.ok(stopped > WALKS / 4 && roofed > WALKS / 2, 'the walks meet walls');
    assert.ok(metres > 3 * WALKS, 'and do not stick to them');
  });

  for (const [world, walls] of [[WORLD, 'overhangs'], ['cliffs:1', 'cliffs of the height field']]) {
    test(`is not lifted by ${walls}`, async (t) => {
      const scene = await open(t, world, { position: [CAVE[0], 2, CAVE[2]], aboveGround: true, ...WALKER });
      await settle(scene);
      const random = randomStream(world);
      const places = Array.from({ length: 1000 }, () => [CAVE[0] + 200 * random(), CAVE[2] + 200 * random()]);
      const steepest = (await ask(`${world}/points`, { points: places })).points
        .map((point, at) => ({ ...point, place: places[at] }))
        .sort((a, b) => b.slope - a.slope).slice(0, WALKS / 5);
      for (const { place: [x, z], normal: [east, , south] } of steepest) {
        const heading = (Math.atan2(-east, south) * 180) / Math.PI; // Uphill.
        const [fromX, , fromZ] = add([x, 0, z], scale(direction(heading, 0), -7));
        scene.jumpTo(fromX, fromZ);
        await settle(scene);
        const views = await walk(scene, { heading });
        assert.ok(greatestLift(views) < 0.25, `${greatestLift(views)} m in a frame, from ${views[0].eye}`);
        assert.deepEqual(await viewsIntoRock(world, views), []);
        await settle(scene, { seconds: 1 / 60 }); // It comes to rest.
      }
    });
  }

  test('goes around a trunk, which never fills the view', async (t) => {
    const scene = await open(t, WORLD, { position: CAVE, ...WALKER });
    for (const [kind, trunkRadii] of [['oak', 0.25], ['pine', 0.15]]) {
      const [{ position: [x, , z], id }] = (await ask(`${WORLD}/find?kind=object&name=${kind}&count=1`)).places;
      const { objects } = await ask(`${WORLD}/tiles/0/${x >> 8}/${z >> 8}/objects.json`);
      const trunkMetres = trunkRadii * objects.find((object) => object.id === id).radius;
      for (const offset of [0, 4]) { // From inside it, and from the south.
        scene.jumpTo(x + 0.05, z + offset);
        await settle(scene);
        const views = await walk(scene, { heading: 0, frames: 240 });
        const nearest = Math.min(...views.map(({ eye }) => Math.hypot(eye[0] - x, eye[2] - z)));
        assert.ok(trunkMetres / nearest < Math.sin(Math.PI / 7), `${nearest} m from ${kind}`);
        assert.ok(views.at(-1).eye[2] < z - 2, 'it gets past');
      }
    }
  });
});
