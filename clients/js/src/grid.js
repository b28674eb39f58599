// Where tiles and chunks lie, and which of them a change reaches.
import { checkArea, checkObject, checkWhole } from './arguments.js';
import { invalid } from './error.js';

/** @import {Area, Change, Tile, Vec3} from './types.js' */
/** @typedef {{tile_size: number, spacing: number}} Grid A world's description is one. */

const CHUNK_CELLS = 32;
const REACH_SAMPLES = 2 ** 31;

/** A coarser lod holds a filtered copy of an edit, which is this many of its samples wider. */
const FILTER_SAMPLES = 4;

/** In metres. @param {Grid} grid @param {number} lod */
function spacingAt(grid, lod) {
  if (!(grid?.tile_size > 0 && grid.spacing > 0))
    throw invalid('the description', grid, 'world.description');
  checkWhole('lod', lod);
  return grid.spacing * 2 ** lod;
}

/** In metres. @param {Grid} grid @param {number} lod */
export const tileSide = (grid, lod) => spacingAt(grid, lod) * grid.tile_size;

/** @param {Grid} grid @param {number} lod */
export const chunkSide = (grid, lod) => spacingAt(grid, lod) * CHUNK_CELLS;

/** Tiles run from minus this to one short of it. @param {Grid} grid @param {number} lod */
export const tileReach = (grid, lod) => REACH_SAMPLES / 2 ** lod / grid.tile_size;

/** @param {Tile} tile */
export const tilePath = ({ lod, x, z }) => `tiles/${lod}/${x}/${z}`;

/**
 * From a place to the nearest ground of a tile, in metres.
 * @param {Grid} grid @param {Tile} tile
 */
export function distanceToTile(grid, tile, /** @type {{x: number, z: number}} */ { x, z }) {
  const side = tileSide(grid, tile.lod);
  /** @param {number} metres @param {number} index */
  const gap = (metres, index) => Math.max(index * side - metres, 0, metres - (index + 1) * side);
  return Math.hypot(gap(x, tile.x), gap(z, tile.z));
}

/**
 * It is no generator itself, so that it refuses a wrong argument at the call.
 * @param {Grid} grid @param {number} lod @param {Area} area
 */
export const tilesWithin = (grid, lod, area) =>
  tilesOfCircle(lod, tileSide(grid, lod), tileReach(grid, lod), checkArea(area));

/**
 * @param {number} lod @param {number} side @param {number} reach @param {Area} area
 * @returns {Generator<Tile>}
 */
function* tilesOfCircle(lod, side, reach, area) {
  /** @param {number} metres */
  const indexAt = (metres) => Math.max(-reach, Math.min(Math.floor(metres / side), reach - 1));
  for (let z = indexAt(area.z - area.radius); z <= indexAt(area.z + area.radius); z++) {
    const toRow = Math.max(z * side - area.z, 0, area.z - (z + 1) * side);
    const halfChord = Math.sqrt(Math.max(0, area.radius ** 2 - toRow ** 2));
    for (let x = indexAt(area.x - halfChord); x <= indexAt(area.x + halfChord); x++)
      yield { lod, x, z };
  }
}

/**
 * Whether a change reaches cell `index` of a row of cells along an axis.
 * @param {Grid} grid @param {number} lod @param {Change} change
 * @param {number} axis @param {number} index @param {number} side
 */
function reaches(grid, lod, change, axis, index, side) {
  const bounds = change?.bounds;
  if (!bounds) throw invalid('the change', change, 'one from the list of a "change" event');
  const margin = lod && FILTER_SAMPLES * spacingAt(grid, lod);
  return (
    bounds.min[axis] - margin <= (index + 1) * side && bounds.max[axis] + margin >= index * side
  );
}

/**
 * Whether any product of a tile may differ after a change.
 * @param {Grid} grid @param {Tile} tile @param {Change} change
 */
export function touchesTile(grid, tile, change) {
  checkObject('the tile', tile, '{lod, x, z}');
  const { lod, x, z } = tile;
  checkWhole('x', x);
  checkWhole('z', z);
  // Tiles that are narrower than a chunk share their holes, so they count as wide as one.
  const side = Math.max(tileSide(grid, lod), chunkSide(grid, lod));
  const sharing = side / tileSide(grid, lod);
  return (
    reaches(grid, lod, change, 0, Math.floor(x / sharing), side) &&
    reaches(grid, lod, change, 2, Math.floor(z / sharing), side)
  );
}

/** @param {Grid} grid @param {number} lod @param {Vec3} chunk @param {Change} change */
export function touchesChunk(grid, lod, chunk, change) {
  if (![0, 1, 2].every((axis) => Number.isInteger(chunk?.[axis])))
    throw invalid('the chunk', chunk, 'three whole numbers, [x, y, z]');
  const axes = change?.target === 'surface' ? [0, 2] : [0, 1, 2];
  return axes.every((axis) => reaches(grid, lod, change, axis, chunk[axis], chunkSide(grid, lod)));
}
