// The world and the camera in the URL's fragment, so that a view can be shared:
// #world=alpine:42&camera=x,y,z,heading,pitch&sun=heading,elevation&detail=low&move=walk
//
// The page changes its own copy of the fields, and writes that to the URL from time to time.
import { clamp } from '../math.js';
import { recall, remember } from './storage.js';

/** @typedef {import('../render/view.js').Pose} Pose */
/** @typedef {import('../render/scene.js').Options} Options */
/** @typedef {import('../render/scene.js').Start} Start */
/** @typedef {Start & {world: string | null, token: string | null}} Address */

const MAX_KILOMETRES = 50;

let values = new URLSearchParams();
/** The URL's fragment when the page last read or wrote it. */
let knownHash = '';

/** @param {string | null | undefined} text @param {number} count */
function parseNumbers(text, count) {
  const numbers = text?.split(',').map(Number);
  return numbers?.length === count && numbers.every(Number.isFinite) ? numbers : null;
}

/** @param {URLSearchParams} fields */
const fragment = (fields) => `#${String(fields).replaceAll('%3A', ':').replaceAll('%2C', ',')}`;

/** Takes the fields from the URL, as it is after the user has gone to it. */
export function loadAddress() {
  knownHash = location.hash;
  values = new URLSearchParams(knownHash.slice(1));
}

/** A field that makes no sense counts as absent. @returns {Address} */
export function readAddress() {
  const camera = parseNumbers(values.get('camera')?.replace(/^([^,]*,)~/, '$1'), 5);
  return {
    world: values.get('world') || null,
    token: values.get('token'),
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

/** @param {string} name @param {string | null} value Null removes the field. */
export function setField(name, value) {
  if (value === null) values.delete(name);
  else values.set(name, value);
}

/** @param {Pose} pose */
export function setCamera({ position, heading, pitch }) {
  setField('camera', [...position, heading, pitch].map((value) => +value.toFixed(1)).join());
}

/**
 * Brings the URL up to date without adding to the history. After Back or Forward the URL is
 * another entry's for a moment before the page hears of it, and is then left alone.
 */
export function writeAddress() {
  if (location.hash !== knownHash || fragment(values) === knownHash) return;
  history.replaceState(null, '', fragment(values));
  knownHash = location.hash;
}

/** Adds a world to the history. @param {string} world @param {boolean} atSpawn */
export function pushWorld(world, atSpawn) {
  writeAddress();
  setField('world', world);
  setField('token', null);
  if (atSpawn) setField('camera', null);
  history.pushState(null, '', fragment(values));
}

/** A link to this view that lets its holder edit. A browser sends no fragment to a server. */
export const linkWith = (/** @type {string} */ token) =>
  new URL(`${fragment(values)}&${new URLSearchParams({ token })}`, location.href).href;

/** What this page last stored, so that an idle one does not overwrite a busy one's view. */
let rememberedView = '';

export function rememberView() {
  if (String(values) !== rememberedView) remember('view', (rememberedView = String(values)));
}

export const lastWorld = () => new URLSearchParams(recall('view')).get('world');

/** Takes each field that the URL lacks from the view where the user left off. */
export function resumeView() {
  for (const [name, value] of new URLSearchParams(recall('view')))
    if (!values.has(name)) setField(name, value);
}
