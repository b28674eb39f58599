// The world and the camera in the URL's fragment, so that a view can be shared:
// #world=alpine:42&camera=x,y,z,heading,pitch&sun=heading,elevation&detail=low
import { clamp } from './math.js';

/** @typedef {import('./camera.js').Pose} Pose */
/**
 * @typedef {object} Address
 * @property {string | null} world
 * @property {Pose | null} pose
 * @property {boolean} aboveGround Whether y was written as ~2, for 2 m above the ground.
 * @property {number[] | null} sun
 * @property {string | null} detail
 */

/** @param {string | null | undefined} text @param {number} count */
function parseNumbers(text, count) {
  const numbers = text?.split(',').map(Number);
  return numbers?.length === count && numbers.every(Number.isFinite) ? numbers : null;
}

const fields = () => new URLSearchParams(location.hash.slice(1));

/** @param {URLSearchParams} values */
const fragment = (values) => `#${String(values).replaceAll('%3A', ':').replaceAll('%2C', ',')}`;

/** A field that makes no sense counts as absent. @returns {Address} */
export function readAddress() {
  const values = fields();
  const camera = parseNumbers(values.get('camera')?.replace(/^([^,]*,)~/, '$1'), 5);
  return {
    world: values.get('world') || null,
    pose: camera && {
      position: [camera[0], camera[1], camera[2]],
      heading: camera[3],
      pitch: clamp(camera[4], -90, 90),
    },
    aboveGround: camera !== null && String(values.get('camera')).includes('~'),
    sun: parseNumbers(values.get('sun'), 2),
    detail: values.get('detail'),
  };
}

/** Records the view without adding to the history. @param {string} world @param {Pose} pose */
export function writeAddress(world, { position, heading, pitch }) {
  const values = fields();
  values.set('world', world);
  values.set('camera', [...position, heading, pitch].map((value) => +value.toFixed(1)).join());
  history.replaceState(null, '', fragment(values));
}

/** Adds a world, at its spawn, to the history. @param {string} world */
export function pushWorld(world) {
  const values = fields();
  values.set('world', world);
  values.delete('camera');
  history.pushState(null, '', fragment(values));
}
