// Which meshes the viewer draws: lods change on the faces of the coarser ones, where skirts close
// the seam, and they fade into one another.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { settle, useScenes } from './undrawn.mjs';

/** In a tunnel of caverns:42. */
const CAVE = [-560, 92, 1512];
const FADE_STEPS = 64;
const RECIPES = { plane: { tile_size: 64, sea_level: -10 }, hollow: { sea_level: -10, overhangs: {} } };

/** At each step of a fade, a node of the coarsest lod is left out, or else covered whole and once. */
function assertWhole(tree) {
  const coarsest = tree.stream.slots.length - 1;
  const pieces = tree.select();
  for (const step of new Set(pieces.flatMap(({ steps }) => steps))) {
    const covered = new Map();
    for (const { lod, x, z } of pieces.filter(({ steps }) => steps[0] <= step && step < steps[1])) {
      const root = `${[x, z].map((at) => at >> (coarsest - lod))}`;
      covered.set(root, (covered.get(root) ?? 0) + 4 ** (lod - coarsest));
    }
    for (const [root, share] of covered) assert.equal(share, 1, `${root} at step ${step}`);
  }
}

/** For how many steps lod 0 is drawn at a place. */
const stepsAt = (tree, x, z) => tree.select()
  .find((piece) => piece.lod === 0 && piece.x === x && piece.z === z)?.steps[1] ?? 0;

describe('meshes', () => {
  const { open } = useScenes(RECIPES);

  // The choice of columns does not depend on what is in them, and a plain is quick to make.
  for (const [world, detail] of [['caverns:42', 'low'], ['hollow:1', 'medium'], ['hollow:1', 'high']]) {
    test(`of the volume change lod on whole faces, at ${detail} detail`, async (t) => {
      const scene = await open(t, world, { position: [CAVE[0], 2, CAVE[2]], aboveGround: true, detail, distance: 1 });
      const { tree } = scene.volume;
      for (let leg = 0; leg < 8; leg++) {
        await settle(scene, { seconds: 0.1, eachFrame: () => assertWhole(tree) });
        const [x, , z] = scene.pose.position;
        for (const [east, south] of [[-31, -31], [31, -31], [-31, 31], [31, 31]])
          assert.equal(stepsAt(tree, (x + east) >> 5, (z + south) >> 5), FADE_STEPS, 'lod 0 is near');
        scene.jumpTo(x + 13, z + 9);
        scene.footing.jump(2);
      }
    });
  }

  for (const [part, world, ground] of [['volume', 'hollow:1', 'clipmap'], ['meshTiles', 'plane:1', 'smooth']]) {
    test(`of ${part} fade in, and out again`, async (t) => {
      const scene = await open(t, world, { position: [1, 9, 1], ground, detail: 'low', distance: 0.5 });
      const { tree } = scene[part];
      const seen = [0];
      const watch = { seconds: 0.05, eachFrame: () => seen.push(stepsAt(tree, 0, 0)) };
      await settle(scene, watch);
      assert.equal(seen.at(-1), FADE_STEPS);
      scene.pose.position[1] = 70; // Too high for lod 0.
      await settle(scene, watch);
      assert.equal(seen.at(-1), 0);
      assert.ok(seen.slice(1).every((steps, at) => Math.abs(steps - seen[at]) <= 7), String(seen));
    });
  }
});
