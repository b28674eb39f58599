// The world and the camera in the URL's fragment, so that a view can be shared:
// #world=alpine:42&camera=x,y,z,heading,pitch&sun=heading,elevation&detail=low&move=walk
import { clamp } from '../math.js';

/** @typedef {import('../render/view.js').Pose} Pose */
/** @typedef {import('../render/scene.js').Options} Options */
/** @typedef {import('../render/scene.js').Start & {world: string | null}} Address */

const MAX_KILOMETRES = 50;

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
  };
}

/** How to show a world. @param {import('../stream/api.js').World} world @returns {Options} */
export function readOptions(world) {
  const values = fields();
  /** @type {(name: string, fallback: string, ...others: string[]) => string} */
  const oneOf = (name, fallback, ...others) =>
    others.find((choice) => choice === values.get(name)) ?? fallback;
  // Small tiles of large cells are made to be seen as facets.
  const ground = world.tile_size <= 32 && world.spacing >= 2 ? 'lowpoly' : 'clipmap';
  return {
    move: oneOf('move', 'fly', 'walk'),
    distance: clamp(Number(values.get('distance')) || MAX_KILOMETRES, 0.1, MAX_KILOMETRES),
    detail: oneOf('detail', 'medium', 'low', 'high'),
    ground: oneOf('ground', ground, 'clipmap', 'smooth', 'lowpoly'),
    wireframe: values.get('wireframe') === '1',
    borders: values.get('borders') === '1',
  };
}

/** @param {string} name @param {string} value */
export function writeOption(name, value) {
  const values = fields();
  values.set(name, value);
  history.replaceState(null, '', fragment(values));
}

/** Records the view without adding to the history. @param {string} world @param {Pose} pose */
export function writeAddress(world, { position, heading, pitch }) {
  const values = fields();
  values.set('world', world);
  values.set('camera', [...position, heading, pitch].map((value) => +value.toFixed(1)).join());
  history.replaceState(null, '', fragment(values));
}

/** Adds a world to the history. @param {string} world @param {boolean} atSpawn */
export function pushWorld(world, atSpawn) {
  const values = fields();
  values.set('world', world);
  if (atSpawn) values.delete('camera');
  history.pushState(null, '', fragment(values));
}
