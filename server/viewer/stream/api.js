// The server's public API, as far as the viewer uses it.
import { decodeJson } from '../client/decode.js';
import { ApiError, request } from './connection.js';

export { decodeHeights } from '../client/decode-heights.js';
export { ApiError };

/**
 * @typedef {object} World
 * @property {string} name
 * @property {number} tile_size
 * @property {number} spacing
 * @property {[number, number]} range
 * @property {number | null} sea_level
 * @property {number} max_lod
 * @property {{name: string, color: string}[]} materials
 * @property {{kind: string, variants?: string[]}[]} objects
 * @property {{name: string}[]} [biomes]
 * @property {Vec3} spawn
 * @property {[number, number]} spawn_facing
 * @property {string} cursor
 * @property {string} [version] Changes whenever a seed world's replies may.
 * @property {string} [seed] A saved world shows it only to some tokens.
 * @property {{caves?: object, overhangs?: object}} [recipe] A saved world does not show it.
 */
/** @typedef {import('../math.js').Vec3} Vec3 */
/** @typedef {{target: string, bounds: {min: Vec3, max: Vec3}, everywhere?: true}} Change */
/** @typedef {{position: Vec3}} Hit */
/** @typedef {{name: string, description?: string, error?: string}} Recipe */
/** @typedef {{name: string, seed: string}} SavedWorld */
/** @typedef {import('../client/types.js').Place} Place */
/** @typedef {import('../client/types.js').EditReply} EditReply */
/** @typedef {{lod: number, x: number, z: number}} TileAddress */

/** @typedef {import('./connection.js').Options} Options */

const CHANGES_WAIT_SECONDS = 25;
const CHANGES_GRACE_SECONDS = 15;
/** By then the pointer has moved on. */
const RAY_TIMEOUT_SECONDS = 3;

/** A reply came from another version of the recipe than the world that asked for it. */
export class RecipeChanged extends Error {}

/** @type {(url: string, options: Options) => Promise<any>} */
const readJson = async (url, options) => decodeJson((await request(url, options)).bytes);

/** @type {(body: object, headers?: Record<string, string>) => Options} */
const withBody = (body, headers) =>
  ({ body: JSON.stringify(body), headers: { 'Content-Type': 'application/json', ...headers } });

/** Always revalidated, since its version decides what else may come from the browser's cache. */
const describe = (/** @type {string} */ url, /** @type {Options} */ options) =>
  readJson(url, { ...options, cache: 'no-cache' });

/**
 * The server answers from its present recipe whatever `v` says, but calls the reply immutable only
 * if the two agree. A proxy may have rewritten that header, so the description has the last word.
 * @param {string | URL} url @param {AbortSignal} [signal]
 */
export async function getBytes(url, signal) {
  // What the user does goes ahead of tiles in the browser's queue.
  const { bytes, headers } = await request(url, { signal, priority: 'low' });
  const [, world, version] = /^(v1\/worlds\/[^/]+)\/.*[?&]v=([^&]+)/.exec(String(url)) ?? [];
  if (!version || headers.get('Cache-Control')?.includes('immutable')) return bytes;
  if ((await describe(world, { signal })).version === decodeURIComponent(version)) return bytes;
  throw new RecipeChanged('The recipe has changed.');
}

/** @type {(url: string | URL, signal?: AbortSignal) => Promise<string>} */
export const getText = async (url, signal) => new TextDecoder().decode(await getBytes(url, signal));

/** @type {(url: string, signal?: AbortSignal) => Promise<any>} */
export const getJson = async (url, signal) => decodeJson(await getBytes(url, signal));

/** @param {string} name */
const worldUrl = (name) => `v1/worlds/${encodeURIComponent(name).replaceAll('%3A', ':')}`;

/** @type {(signal: AbortSignal) => Promise<Recipe[]>} */
export const getRecipes = async (signal) => (await readJson('v1/recipes', { signal })).recipes;

/** @type {(token: string, signal: AbortSignal) => Promise<SavedWorld[]>} */
export const getSavedWorlds = async (token, signal) =>
  (await readJson('v1/worlds', { token, signal })).worlds;

/** @type {(name: string, signal: AbortSignal, token?: string) => Promise<World>} */
export const getWorld = (name, signal, token) => describe(worldUrl(name), { signal, token });

/** @param {{name: string}} world */
export const isSaved = (world) => !world.name.includes(':');

/**
 * With its version in the URL, a seed world's reply may be cached for good.
 * @param {World} world @param {string} path It may have a query.
 */
function contentUrl(world, path) {
  const url = `${worldUrl(world.name)}/${path}`;
  if (isSaved(world) || !world.version) return url;
  return `${url}${path.includes('?') ? '&' : '?'}v=${encodeURIComponent(world.version)}`;
}

/** @type {(world: World, tile: TileAddress, product: string) => string} */
export const tileUrl = (world, { lod, x, z }, product) =>
  contentUrl(world, `tiles/${lod}/${x}/${z}/${product}`);

/** @type {(world: World, lod: number, chunk: Vec3) => string} */
export const chunkUrl = (world, lod, chunk) =>
  contentUrl(world, `chunks/${lod}/${chunk.join('/')}/mesh.glb?uvs=0`);

/** @type {(world: World, area: Record<string, number>, product: string) => string} */
export function regionUrl(world, area, product) {
  const query = Object.entries(area).map((field) => field.join('=')).join('&');
  return contentUrl(world, `region/${product}?${query}`);
}

/**
 * Returns whether that made the world, which it does not if the name is taken.
 * @param {string} name @param {object} source @param {string} token
 */
export async function createWorld(name, source, token) {
  try {
    const options = { method: 'PUT', token, ...withBody(source) };
    return (await request(worldUrl(name), options)).status === 201;
  } catch (error) {
    // The other 409 is for too many worlds.
    if (error instanceof ApiError && error.status === 409 && error.message.includes(`"${name}"`))
      return false;
    throw error;
  }
}

/** @param {string} name @param {string} token */
export const deleteWorld = (name, token) => request(worldUrl(name), { method: 'DELETE', token });

/** @type {(name: string, terms: object, token: string, signal: AbortSignal) => Promise<string>} */
export const createToken = async (name, terms, token, signal) =>
  (await readJson(`${worldUrl(name)}/tokens`, { token, signal, ...withBody(terms) })).token;

/**
 * @param {string} name
 * @param {{kind: 'edits' | 'undo', body: object, key: string}} revision Its key makes it safe to
 *   send again.
 * @param {Options} options @returns {Promise<EditReply>}
 */
export const postRevision = (name, { kind, body, key }, options) =>
  readJson(`${worldUrl(name)}/${kind}`, {
    ...options,
    ...withBody(body, { 'Idempotency-Key': key }),
  });

/** @type {(world: World, rays: object[], signal: AbortSignal) => Promise<(Hit | null)[]>} */
export async function castRays(world, rays, signal) {
  const options = { signal, timeoutSeconds: RAY_TIMEOUT_SECONDS, ...withBody({ rays }) };
  return (await readJson(`${worldUrl(world.name)}/raycasts`, options)).hits;
}

/** @type {(world: World, at: Vec3, signal: AbortSignal) => Promise<{biome: string | null}>} */
export const getPoint = (world, [x, , z], signal) =>
  readJson(`${worldUrl(world.name)}/point?x=${x.toFixed(1)}&z=${z.toFixed(1)}`, { signal });

/**
 * @param {World} world @param {Record<string, string>} query @param {AbortSignal} signal
 * @returns {Promise<{places: Place[], searched: number}>}
 */
export const findPlaces = (world, query, signal) =>
  readJson(`${worldUrl(world.name)}/find?${new URLSearchParams(query)}`, { signal });

/**
 * Waits for the changes after a cursor.
 * @param {World} world @param {string} cursor @param {AbortSignal} signal
 * @returns {Promise<{cursor: string, changes: Change[]}>}
 */
export function getChanges(world, cursor, signal) {
  const query = new URLSearchParams({ cursor, wait: String(CHANGES_WAIT_SECONDS) });
  return readJson(`${worldUrl(world.name)}/changes?${query}`, {
    signal,
    held: true,
    cache: 'no-store', // Or a browser holds one page's request behind another's.
    timeoutSeconds: CHANGES_WAIT_SECONDS + CHANGES_GRACE_SECONDS,
  });
}
