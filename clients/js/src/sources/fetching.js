// Ground that is all fetched from the daemon, because its seed or its images are not to be had.
import { decodeFloats } from '../decode.js';
import { TerraindError } from '../error.js';
import { tilePath, tileReach, tileSide, tilesWithin, touchesTile } from '../grid.js';
import { Queue, mapSome } from '../tasks.js';

/** @import {Client} from '../http.js' */
/** @import {Area, Change, Description, Tile} from '../types.js' */
/** @import {Source} from '../world.js' */
/** @typedef {Tile & {heights: Float32Array}} HeightTile */

const TILES_AT_ONCE = 4;

/** The library rounds a place down to this fraction of a cell. */
const STEPS_IN_A_CELL = 65536;

const float = Math.fround;

/**
 * The ground between samples is two triangles a cell, split from north-east to south-west. Each
 * step is rounded as in ground_between of the C source, so that the two agree to the bit.
 * @param {Float32Array} heights @param {number} size Cells a side.
 * @param {number} x @param {number} z In samples from the tile's corner.
 */
function heightBetween(heights, size, x, z) {
  const i = Math.min(Math.floor(x), size - 1);
  const j = Math.min(Math.floor(z), size - 1);
  let u = Math.floor((x - i) * STEPS_IN_A_CELL) / STEPS_IN_A_CELL;
  let v = Math.floor((z - j) * STEPS_IN_A_CELL) / STEPS_IN_A_CELL;
  let at = j * (size + 1) + i;
  let way = 1;
  if (u + v > 1) {
    // The south-east triangle is the north-west one, turned half round.
    u = 1 - u;
    v = 1 - v;
    at += size + 2;
    way = -1;
  }
  const alongX = float(u * float(heights[at + way] - heights[at]));
  const alongZ = float(v * float(heights[at + way * (size + 1)] - heights[at]));
  return float(float(heights[at] + alongX) + alongZ);
}

export class Fetching {
  /** @type {Source['mode']} */
  mode = 'fetching';
  #client;
  #description;
  #maxTiles;
  /** Of lod 0, by path. The most recently used is last. @type {Map<string, HeightTile>} */
  #tiles = new Map();
  /** @type {HeightTile | undefined} */
  #lastUsed;
  /** Loading and following take turns, or a tile might arrive after a change that it lacks. */
  #queue = new Queue();

  /** @param {Client} client @param {Description} description @param {number} memoryMib */
  constructor(client, description, memoryMib) {
    this.#client = client;
    this.#description = description;
    this.#maxTiles = Math.floor((memoryMib * 2 ** 20) / (4 * (description.tile_size + 1) ** 2));
    this.revision = description.revision;
  }

  /** @param {number} x @param {number} z */
  height(x, z) {
    const { tile_size: size, spacing } = this.#description;
    const i = x * (1 / spacing);
    const j = z * (1 / spacing);
    let tile = this.#lastUsed;
    if (tile?.x !== Math.floor(i / size) || tile.z !== Math.floor(j / size)) {
      tile = this.#lastUsed = this.#useTileAt(i / size, j / size);
      if (!tile) return NaN;
    }
    return heightBetween(tile.heights, size, i - tile.x * size, j - tile.z * size);
  }

  /** @param {number} x @param {number} z */
  checkPlace(x, z) {
    this.#client.checkOpen();
    const reach = tileReach(this.#description, 0) * tileSide(this.#description, 0);
    if (Math.abs(x) <= reach && Math.abs(z) <= reach) return;
    const message = `x is ${x} and z is ${z}, but both must be within ${reach} m of the origin`;
    throw new TerraindError('invalid', message);
  }

  /** @param {string} path @param {string} [body] @param {AbortSignal} [signal] */
  request(path, body, signal) {
    // With its version in the URL, a seed world's reply may be cached for good.
    const { name, version } = this.#description;
    if (name?.includes(':') && body === undefined && !/[?&]v=/.test(path))
      path += `${path.includes('?') ? '&' : '?'}v=${version}`;
    return this.#client.request(path, { body, signal });
  }

  /** @param {Area} area */
  holds(area) {
    return this.#lacking(area).length === 0;
  }

  /** @param {Area} area */
  async load(area) {
    if (!this.holds(area)) await this.#queue.run(() => this.#fetch(this.#lacking(area)));
  }

  /** @param {Change[]} changes */
  follow(changes) {
    const strokes = changes.filter(({ target }) => target === 'surface');
    /** @param {Tile} tile */
    const isStale = (tile) =>
      strokes.some((change) => touchesTile(this.#description, tile, change));
    return this.#queue.run(async () => {
      await this.#fetch([...this.#tiles.values()].filter(isStale));
      this.revision = changes[changes.length - 1].revision;
    });
  }

  close() {
    this.#tiles.clear();
    this.#lastUsed = undefined;
  }

  /** @param {number} x @param {number} z In tiles. The world's far edge belongs to the last. */
  #useTileAt(x, z) {
    const reach = tileReach(this.#description, 0);
    [x, z] = [x, z].map((at) => (at === reach ? reach - 1 : Math.floor(at)));
    return this.#use({ lod: 0, x, z });
  }

  /** @param {Tile} address */
  #use(address) {
    const path = tilePath(address);
    const tile = this.#tiles.get(path);
    if (tile && this.#tiles.delete(path)) this.#tiles.set(path, tile);
    return tile;
  }

  /** @param {Area} area */
  #lacking(area) {
    this.checkPlace(area.x, area.z);
    const tiles = [];
    for (const tile of tilesWithin(this.#description, 0, area))
      if (tiles.push(tile) > this.#maxTiles) {
        const limit = `the ${this.#maxTiles} tiles that memoryMib has room for`;
        throw new TerraindError(
          'too_costly',
          `radius is ${area.radius}, which needs over ${limit}`,
        );
      }
    return tiles.filter((tile) => !this.#use(tile));
  }

  /**
   * They are put in all at once, so that `height` shows no step at a seam.
   * @param {Tile[]} tiles
   */
  async #fetch(tiles) {
    const fetched = await mapSome(tiles, TILES_AT_ONCE, async (tile) => {
      const heights = decodeFloats((await this.request(`${tilePath(tile)}/height.f32`)).bytes);
      if (heights.length === (this.#description.tile_size + 1) ** 2) return { ...tile, heights };
      throw new TerraindError('gone', 'the world has tiles of another size now');
    });
    this.#client.checkOpen();
    for (const tile of fetched) this.#tiles.set(tilePath(tile), tile);
    for (const path of this.#tiles.keys())
      if (this.#tiles.size > this.#maxTiles) this.#tiles.delete(path);
    this.#lastUsed = undefined;
  }
}
