// The server's public API. Every URL is relative, so the page works under a proxy's sub-path.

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
 * @property {import('./math.js').Vec3} spawn
 * @property {[number, number]} spawn_facing
 */
/** @typedef {{name: string, description: string}} Recipe */
/** @typedef {{lod: number, x: number, z: number}} TileAddress */

/** A failed request, with a message for the user. */
export class ApiError extends Error {
  /** @param {string} message @param {boolean} temporary Whether asking again may help. */
  constructor(message, temporary) {
    super(message);
    this.temporary = temporary;
  }
}

/** @param {Response} response */
async function refusal(response) {
  const problem = await response.json().catch(() => null);
  const detail = problem?.detail ?? `The server answered with status ${response.status}.`;
  return new ApiError(detail, response.status >= 500 || response.status === 429);
}

/** @param {string | URL} url @param {AbortSignal} [signal] */
export async function getBytes(url, signal) {
  try {
    const response = await fetch(url, { signal });
    if (!response.ok) throw await refusal(response);
    return await response.arrayBuffer();
  } catch (error) {
    if (error instanceof TypeError) throw new ApiError('The server is not answering.', true);
    throw error;
  }
}

/** @type {(url: string | URL, signal?: AbortSignal) => Promise<string>} */
export const getText = async (url, signal) => new TextDecoder().decode(await getBytes(url, signal));

/** @type {(url: string, signal?: AbortSignal) => Promise<any>} */
export const getJson = async (url, signal) => JSON.parse(await getText(url, signal));

/** @param {string} name */
const worldUrl = (name) => `v1/worlds/${encodeURIComponent(name).replaceAll('%3A', ':')}`;

/** @type {(signal: AbortSignal) => Promise<Recipe[]>} */
export const getRecipes = async (signal) => (await getJson('v1/recipes', signal)).recipes;

/** @type {(name: string, signal: AbortSignal) => Promise<World>} */
export const getWorld = (name, signal) => getJson(worldUrl(name), signal);

/** @type {(world: World, tile: TileAddress, product: string) => string} */
export const tileUrl = (world, { lod, x, z }, product) =>
  `${worldUrl(world.name)}/tiles/${lod}/${x}/${z}/${product}`;
