// A tile's ground with its caves and tunnels: its mesh with holes, and the chunks that fill those.
import { chunkSide, tilePath, tileSide, touchesChunk } from '../grid.js';
import { mapSome } from '../tasks.js';

/** @import {Change, Tile, Vec3} from '../types.js' */
/** @import {World} from '../world.js' */

/** @typedef {{corner: Vec3, bytes: Uint8Array}} Piece A mesh, and where its (0, 0, 0) lies. */

/**
 * @typedef {object} PieceOptions
 * @property {string} product Such as mesh.bin.
 * @property {Record<string, unknown>} parameters Of that product. Chunks get all but `error`.
 * @property {boolean} hasCaves Without them, the tile is one whole piece.
 * @property {() => Promise<void>} [pause] Awaited before each mesh.
 * @property {AbortSignal} [signal]
 */

const CHUNKS_AT_ONCE = 4;

/** @param {Uint8Array} a @param {Uint8Array} b */
function areEqual(a, b) {
  let k = 0;
  while (k < a.length && a[k] === b[k]) k++;
  return k === a.length && k === b.length;
}

/** @param {string} path @param {Record<string, unknown>} parameters */
function withQuery(path, parameters) {
  const given = Object.entries(parameters).filter(([, value]) => value !== undefined);
  return given.length ? `${path}?${given.map((pair) => pair.join('=')).join('&')}` : path;
}

/**
 * Gives a tile's pieces by path. One of `old` is kept, as the same object, if it has not changed.
 * @param {World} world @param {Tile} tile @param {PieceOptions} options
 * @param {Map<string, Piece>} [old]
 * @param {Change[] | null} [changes] All since `old` was loaded, or null if they are not known.
 */
export async function loadPieces(world, tile, options, old = new Map(), changes = null) {
  const { product, parameters, hasCaves, pause, signal } = options;
  const [grid, lod] = [world.description, tile.lod];

  /** @param {string} path @param {Vec3} corner @returns {Promise<[string, Piece]>} */
  async function load(path, corner, isStale = true) {
    const piece = old.get(path);
    if (piece && !isStale) return [path, piece];
    await pause?.();
    const bytes = await world.get(path, { signal });
    return [path, piece && areEqual(piece.bytes, bytes) ? piece : { corner, bytes }];
  }

  const surface = await load(
    withQuery(`${tilePath(tile)}/${product}`, { holes: Number(hasCaves), ...parameters }),
    [tile.x * tileSide(grid, lod), 0, tile.z * tileSide(grid, lod)],
  );
  if (!hasCaves) return new Map([surface]);

  // After the mesh, so that the list covers its holes even if someone digs in between.
  /** @type {{chunks: Vec3[]}} */
  const { chunks } = await world.json(`${tilePath(tile)}/chunks.json`, { signal });
  const fillings = await mapSome(chunks, CHUNKS_AT_ONCE, (chunk) =>
    load(
      withQuery(`chunks/${lod}/${chunk.join('/')}/${product}`, { ...parameters, error: undefined }),
      /** @type {Vec3} */ (chunk.map((index) => index * chunkSide(grid, lod))),
      changes?.some((change) => touchesChunk(grid, lod, chunk, change)),
    ),
  );
  return new Map([surface, ...fillings]);
}
