// Keeps a square of tiles loaded around the camera at each lod.
//
// A lod has a fixed grid of slots that wraps around: a tile that comes into reach takes the slot
// of one that has left on the other side. Memory therefore stays flat however far one flies.
import { wrap } from '../math.js';
import { ApiError } from './api.js';

/** @typedef {import('./api.js').TileAddress} TileAddress */
/**
 * @template Data
 * @typedef {object} Slot
 * @property {Data} [data]
 * @property {AbortController} [request]
 * @property {number} retryAt
 * @property {boolean} [edited] Whether an edit has reached it since it was last requested.
 */
/**
 * @template Data
 * @typedef {TileAddress & Slot<Data>} Tile
 */
/**
 * @template Download, Data
 * @typedef {object} Source
 * @property {(tile: TileAddress, signal: AbortSignal) => Promise<Download>} download
 * @property {(tile: TileAddress, download: Download) => Data} install Only for wanted tiles.
 * @property {(data: Data) => void} [release]
 */

const MAX_IN_FLIGHT = 4;
/** How long a lod takes to spread from the eye to its full reach. */
const SPREAD_SECONDS = 0.9;
/** How far an edit can show beyond its bounds, in samples of each lod. */
const EDIT_MARGIN = 4;
export const RETRY_MS = 2000;
/** Beyond this share of its reach a lod is fading into the next, and not worth another tile. */
export const NEEDED_SHARE = 13 / 16;

/** @template Download, Data */
export class TileStream {
  /** Why the latest request failed, until one succeeds. @type {Error | null} */
  error = null;
  /** Tiles in reach that are absent or out of date, most urgent first. @type {Tile<Data>[]} */
  missing = [];
  #inFlight = 0;
  #eye = [0, 0];
  #spreadSteps = 0;

  /**
   * @param {Source<Download, Data>} source
   * @param {number} tileSize
   * @param {number} reach How far to keep and show tiles, in samples of each lod.
   * @param {number} lodCount
   * @param {number} [needed] How far to request them.
   */
  constructor(source, tileSize, reach, lodCount, needed = reach) {
    this.source = source;
    this.tileSize = tileSize;
    this.reach = reach;
    this.needed = needed;
    this.slotsPerSide = Math.ceil((2 * reach) / tileSize) + 1;
    /** @type {Map<number, Tile<Data>>[]} */
    this.slots = Array.from({ length: lodCount }, () => new Map());
    /** For each lod, how far from the eye nothing is missing, in lod-0 samples. */
    this.loadedTo = new Array(lodCount).fill(0);
    /** How much of that to show. It grows gradually, so that a new tile does not pop in. */
    this.coverage = new Array(lodCount).fill(0);
    /** For each lod, a count of the tiles that have come and gone. */
    this.lodVersions = new Array(lodCount).fill(0);
  }

  /** @returns {number} */
  get version() {
    return this.lodVersions.reduce((sum, version) => sum + version, this.#spreadSteps);
  }

  /** Whether some of what has arrived is not yet shown. */
  get spreading() {
    return this.coverage.some((shown, lod) => shown < this.loadedTo[lod]);
  }

  /**
   * Moves the squares, cancels what has left them and requests what they lack.
   * @param {number[]} eye x and z in lod-0 samples.
   * @param {number} finestLod Finer ones are not needed from here.
   * @param {number} [seconds] Since the last call; without it, tiles show at once.
   */
  update(eye, finestLod, seconds = Infinity) {
    this.#eye = eye;
    const wanted = new Set();
    this.missing = [];
    const coarsest = this.slots.length - 1;
    this.slots.forEach((slots, lod) => {
      const reach = this.reach * 2 ** lod;
      this.loadedTo[lod] = lod < finestLod ? 0 : reach;
      for (const tile of lod < finestLod ? [] : this.#claimSquare(lod)) {
        if (!tile.data) this.loadedTo[lod] = Math.min(this.loadedTo[lod], this.distanceTo(tile));
        if (!tile.data && !this.needs(tile)) continue;
        wanted.add(tile);
        if (!tile.data || tile.edited || tile.request) this.missing.push(tile);
      }
      for (const tile of slots.values()) if (!wanted.has(tile)) tile.request?.abort();

      const spread = this.coverage[lod] + (reach * seconds) / SPREAD_SECONDS;
      if (this.coverage[lod] < this.loadedTo[lod]) this.#spreadSteps++;
      this.coverage[lod] = Math.min(this.loadedTo[lod], lod === coarsest ? Infinity : spread);
    });
    // The coarsest lod goes first, because it stands in for whatever else is missing. An edit
    // shows best in the finest.
    /** @param {Tile<Data>} tile */
    const rank = (tile) => {
      if (tile.data) return tile.lod;
      return tile.lod === coarsest ? -1 : this.distanceTo(tile);
    };
    this.missing.sort((a, b) => rank(a) - rank(b) || b.lod - a.lod);
    this.#startRequests();
  }

  /**
   * Loads again the tiles that an edit has reached. Until then they keep what they have.
   * @param {number[]} min @param {number[]} max x and z in lod-0 samples.
   */
  refresh(min, max) {
    for (const tile of this.slots.flatMap((slots) => [...slots.values()])) {
      tile.edited ||= [tile.x, tile.z].every((index, axis) =>
        max[axis] / 2 ** tile.lod + EDIT_MARGIN >= index * this.tileSize &&
        min[axis] / 2 ** tile.lod - EDIT_MARGIN <= (index + 1) * this.tileSize);
    }
  }

  /** From the eye, along the farther axis, in lod-0 samples. @param {TileAddress} tile */
  distanceTo({ lod, x, z }) {
    const side = this.tileSize * 2 ** lod;
    const dx = Math.abs((x + 0.5) * side - this.#eye[0]);
    const dz = Math.abs((z + 0.5) * side - this.#eye[1]);
    return Math.max(Math.max(dx, dz) - side / 2, 0);
  }

  /** Whether a tile is near enough to request. @param {TileAddress} tile */
  needs(tile) {
    return this.distanceTo(tile) < this.needed * 2 ** tile.lod;
  }

  /** @param {number} lod @param {number} x @param {number} z */
  tileAt(lod, x, z) {
    const tile = this.slots[lod].get(this.#slotOf(x, z));
    return tile?.x === x && tile.z === z ? tile : undefined;
  }

  /** @param {number} lod @param {number} x @param {number} z */
  find(lod, x, z) {
    return this.tileAt(lod, x, z)?.data;
  }

  /** @param {number} lod */
  loaded(lod) {
    const tiles = [...this.slots[lod].values()].filter((tile) => tile.data);
    return /** @type {(TileAddress & {data: Data})[]} */ (tiles);
  }

  get loadedCount() {
    return this.slots.reduce((sum, _, lod) => sum + this.loaded(lod).length, 0);
  }

  dispose() {
    this.missing = [];
    for (const slots of this.slots) for (const tile of slots.values()) this.#drop(tile);
  }

  /** @param {number} x @param {number} z */
  #slotOf(x, z) {
    return wrap(z, this.slotsPerSide) * this.slotsPerSide + wrap(x, this.slotsPerSide);
  }

  /** Yields the tiles in reach, each put in its slot. @param {number} lod */
  *#claimSquare(lod) {
    const [[west, east], [north, south]] = this.#eye.map((at) =>
      [-this.reach, this.reach].map((step) => Math.floor((at / 2 ** lod + step) / this.tileSize)),
    );
    for (let z = north; z <= south; z++) {
      for (let x = west; x <= east; x++) {
        let tile = this.slots[lod].get(this.#slotOf(x, z));
        if (tile?.x !== x || tile.z !== z) {
          if (tile) this.#drop(tile);
          tile = { lod, x, z, retryAt: 0 };
          this.slots[lod].set(this.#slotOf(x, z), tile);
        }
        yield tile;
      }
    }
  }

  /** @param {Tile<Data>} tile */
  #drop(tile) {
    tile.request?.abort();
    if (!tile.data) return;
    this.source.release?.(tile.data);
    this.lodVersions[tile.lod]++;
  }

  #startRequests() {
    const now = performance.now();
    for (const tile of this.missing) {
      if (this.#inFlight === MAX_IN_FLIGHT) break;
      const needed = !tile.data || tile.edited;
      if (needed && !tile.request && tile.retryAt <= now) this.#request(tile);
    }
  }

  /** @param {Tile<Data>} tile */
  async #request(tile) {
    const request = (tile.request = new AbortController());
    this.#inFlight++;
    tile.edited = false;
    try {
      const download = await this.source.download(tile, request.signal);
      request.signal.throwIfAborted();
      const outdated = tile.data;
      tile.data = this.source.install(tile, download);
      if (outdated) this.source.release?.(outdated);
      this.lodVersions[tile.lod]++;
      this.error = null;
    } catch (error) {
      tile.edited = true;
      if (!request.signal.aborted) this.#fail(tile, /** @type {Error} */ (error));
      request.abort(); // The tile's other products may still be on their way.
    }
    tile.request = undefined;
    this.#inFlight--;
    this.#startRequests();
  }

  /** @param {Tile<Data>} tile @param {Error} error */
  #fail(tile, error) {
    this.error = error;
    // A server in trouble is not sent the rest of the queue either.
    const everyTile = error instanceof ApiError && error.temporary;
    for (const waiting of everyTile ? [tile, ...this.missing] : [tile])
      waiting.retryAt = performance.now() + RETRY_MS;
  }
}
