// What the user can see of the ground, and so may edit.
import { distanceText } from './page.js';

/** @typedef {import('../render/scene.js').Scene} Scene */

const REACH_SAMPLES = 4000;
/** The server's limit on a ray. */
const MAX_REACH_METRES = 1e5;
/** A hit further than this below the heights is in a cave, in samples. */
const UNDERGROUND_SAMPLES = 2;

/** @param {Scene} scene @param {number[]} point From -1 to 1, rightwards and upwards. */
export function rayThrough({ view, viewMetres, world }, point) {
  const reach = Math.min(viewMetres + view.eye[1] - world.range[0], REACH_SAMPLES * world.spacing);
  return {
    origin: [...view.eye],
    direction: view.rayThrough(point),
    max_distance: Math.min(reach, MAX_REACH_METRES),
  };
}

/**
 * Why an edit at a hit would not be seen, or null if it would.
 * @param {Scene} scene @param {import('./brushes.js').Brush} brush
 * @param {import('../stream/api.js').Hit | null} hit
 */
export function whyUnseen(scene, { shows }, hit) {
  if (!hit) return 'There is no ground within reach there.';
  const { world, pose, terrain, footing } = scene;
  const [x, y, z] = hit.position;
  const surface = terrain.surfaceAt(x, z);
  if (!surface || !scene.placed) return 'That ground has not been drawn yet.';
  const inCave = footing.roofed && y < surface.height - UNDERGROUND_SAMPLES * world.spacing;
  if (inCave && shows !== 'volume')
    return 'This brush would change the land overhead. In a cave, use the target “Volume”.';

  const { stream } = { surface: terrain, volume: scene.volume, objects: scene.objects }[shows];
  const reaches = stream.loadedTo.map((loaded, lod) => Math.min(loaded, stream.needed * 2 ** lod));
  const drawn = Math.min(Math.max(...reaches) * world.spacing, scene.viewMetres);
  if (Math.hypot(x - pose.position[0], z - pose.position[2]) < drawn) return null;
  const reach = drawn ? `, to within ${distanceText(drawn)}` : '';
  return `That is too far away for the edit to show. Move closer${reach}.`;
}
