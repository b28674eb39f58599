// The server's public API. Every URL is relative, so the page works under a proxy's sub-path.
import { decodeJson } from '../client/decode.js';
import { TerraindError } from '../client/error.js';
import { Client } from '../client/http.js';

export { decodeHeights } from '../client/decode-heights.js';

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
 * @property {Vec3} spawn
 * @property {[number, number]} spawn_facing
 * @property {string} cursor
 * @property {string} [version] Changes whenever a seed world's replies may.
 * @property {{caves?: object, overhangs?: object}} [recipe] A saved world does not show it.
 */
/** @typedef {import('../math.js').Vec3} Vec3 */
/** @typedef {{target: string, bounds: {min: Vec3, max: Vec3}, everywhere?: true}} Change */
/** @typedef {{position: Vec3}} Hit */
/** @typedef {{name: string, description: string}} Recipe */
/** @typedef {{lod: number, x: number, z: number}} TileAddress */

/** @typedef {import('../client/http.js').RequestOptions & {token?: string}} Options */

const ROOT = new URL('../..', import.meta.url).href;
const TIMEOUT_SECONDS = 30;
const CHANGES_WAIT_SECONDS = 25;
/** The share of the mean latency that the newest reply makes up. */
const LATENCY_WEIGHT = 0.05;

/** Its callers know better when to ask again, and whether the answer still matters. */
const client = new Client(ROOT, { retrySeconds: 0 });

/** The tiles and chunks that have arrived since the page opened. */
export const traffic = { replies: 0, bytes: 0, cacheHits: 0, latencyMs: 0 };

/** A failed request, with a message for the user. */
export class ApiError extends Error {
  /** @param {string} message @param {number} status 0 if there was no reply. */
  constructor(message, status) {
    super(message);
    this.status = status;
    /** Whether another token may help. */
    this.wantsToken = status === 401 || status === 403;
    /** Whether asking again may help. */
    this.temporary = status === 0 || status === 429 || status >= 500;
  }
}

/** @param {string} cache Its X-Cache. @param {number} bytes @param {number} ms */
function countReply(cache, bytes, ms) {
  traffic.replies++;
  traffic.bytes += bytes;
  traffic.cacheHits += cache === 'miss' ? 0 : 1;
  traffic.latencyMs += (ms - traffic.latencyMs) * Math.max(1 / traffic.replies, LATENCY_WEIGHT);
}

/** @param {string | URL} url @param {Options} options */
async function request(url, { token, ...options }) {
  const startedAt = performance.now();
  let headers = new Headers();
  try {
    const { bytes } = await client.request(String(url).replace(ROOT, ''), {
      timeoutSeconds: TIMEOUT_SECONDS,
      ...options,
      headers: { ...options.headers, ...(token && { Authorization: `Bearer ${token}` }) },
      onResponse: (response) => (headers = response.headers),
    });
    const cache = headers.get('X-Cache');
    if (cache) countReply(cache, bytes.length, performance.now() - startedAt);
    return bytes.buffer;
  } catch (error) {
    if (!(error instanceof TerraindError)) throw error;
    throw new ApiError(error.status ? error.message : 'The server is not answering.', error.status ?? 0);
  }
}

/** @param {string} method @param {string} url @param {object} body @param {Options} options */
async function send(method, url, body, options) {
  const headers = { 'Content-Type': 'application/json' };
  return decodeJson(await request(url, { method, headers, body: JSON.stringify(body), ...options }));
}

/** @type {(url: string | URL, signal?: AbortSignal) => Promise<ArrayBuffer>} */
export const getBytes = (url, signal) => request(url, { signal });

/** @type {(url: string | URL, signal?: AbortSignal) => Promise<string>} */
export const getText = async (url, signal) => new TextDecoder().decode(await getBytes(url, signal));

/** @type {(url: string, signal?: AbortSignal) => Promise<any>} */
export const getJson = async (url, signal) => decodeJson(await getBytes(url, signal));

/** @param {string} name */
const worldUrl = (name) => `v1/worlds/${encodeURIComponent(name).replaceAll('%3A', ':')}`;

/** @type {(signal: AbortSignal) => Promise<Recipe[]>} */
export const getRecipes = async (signal) => (await getJson('v1/recipes', signal)).recipes;

/**
 * Always revalidated, since its version decides what else may come from the browser's cache.
 * @type {(name: string, signal: AbortSignal) => Promise<World>}
 */
export const getWorld = async (name, signal) =>
  decodeJson(await request(worldUrl(name), { signal, cache: 'no-cache' }));

/** @param {World} world */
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

/** @type {(name: string, source: object, token: string) => Promise<void>} */
export const putWorld = (name, source, token) => send('PUT', worldUrl(name), source, { token });

/** @type {(world: World, edit: object, token: string) => Promise<void>} */
export const postEdit = (world, edit, token) =>
  send('POST', `${worldUrl(world.name)}/edits`, { edits: [edit] }, { token });

/** @type {(world: World, ray: object, signal: AbortSignal) => Promise<Hit | null>} */
export const castRay = async (world, ray, signal) =>
  (await send('POST', `${worldUrl(world.name)}/raycasts`, { rays: [ray] }, { signal })).hits[0];

/**
 * Waits for the changes after a cursor.
 * @param {World} world @param {string} cursor @param {AbortSignal} signal
 * @returns {Promise<{cursor: string, changes: Change[]}>}
 */
export function getChanges(world, cursor, signal) {
  const query = new URLSearchParams({ cursor, wait: String(CHANGES_WAIT_SECONDS) });
  // Two pages ask for the same URL, and a browser's cache would hold one behind the other.
  return request(`${worldUrl(world.name)}/changes?${query}`, { signal, cache: 'no-store' })
    .then(decodeJson);
}
