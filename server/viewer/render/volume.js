// Caves, overhangs and sculpted rock: columns of chunks, where chunks.json lists any.
//
// A small map says which lod's chunks own each lod-0 column. Through volume.glsl, the height field
// and the other lods leave that column out. A column takes over only once all of it has arrived.
import { wrap } from '../math.js';
import { chunkUrl, getBytes, getJson, isSaved, tileUrl } from '../stream/api.js';
import { TileStream } from '../stream/tile-stream.js';
import { Texture } from './gl.js';
import { Glb } from './glb.js';

/** @typedef {import('../stream/api.js').TileAddress} TileAddress */
/** @typedef {import('../math.js').Vec3} Vec3 */

export const CHUNK_CELLS = 32;
const VOLUME_LODS = 3;
const OWNERS_SIDE = 64;
const MAX_LISTS = 256;

/** The highest surface over each sample of a lod-0 column. @param {Glb[]} chunks */
function topsOf(chunks, /** @type {number} */ spacing) {
  const tops = new Float32Array(CHUNK_CELLS ** 2).fill(-1e9);
  for (const { origin, primitives } of chunks) {
    for (const { positions, stride } of primitives) {
      for (let at = 0; at < positions.length; at += stride) {
        const [i, j] = [positions[at] / spacing, positions[at + 2] / spacing];
        const [column, row] = [Math.round(i), Math.round(j)];
        const onSample = Math.abs(i - column) + Math.abs(j - row) < 0.01;
        if (!onSample || Math.max(column, row) >= CHUNK_CELLS) continue;
        const texel = row * CHUNK_CELLS + column;
        tops[texel] = Math.max(tops[texel], origin[1] + positions[at + 1]);
      }
    }
  }
  return tops;
}

/**
 * Skirts close a seam only on a chunk's faces, so four columns replace their parent together.
 * Those beside the eye do not wait.
 * @param {TileAddress} column
 * @param {number} distance From the eye, in lod-0 samples.
 * @param {(...address: number[]) => boolean} isReady Takes a column's lod, x and z.
 */
export function mayTakeOver({ lod, x, z }, distance, isReady) {
  return distance < CHUNK_CELLS || !isReady(lod + 1, x >> 1, z >> 1) ||
    (isReady(lod, x ^ 1, z) && isReady(lod, x, z ^ 1) && isReady(lod, x ^ 1, z ^ 1));
}

export class Volume {
  /** The chunks.json of recent tiles, by URL. @type {Map<string, Promise<{chunks: Vec3[]}>>} */
  #lists = new Map();

  /**
   * @param {import('./gl.js').GL} gl
   * @param {import('./terrain.js').Terrain} terrain
   * @param {number} reach In samples of each lod.
   */
  constructor(gl, terrain, reach) {
    const { world } = terrain;
    this.gl = gl;
    this.terrain = terrain;
    this.world = world;
    this.mayExist = isSaved(world) || Boolean(world.recipe?.caves ?? world.recipe?.overhangs);
    const lodCount = Math.min(VOLUME_LODS, terrain.lodCount);
    /** @type {TileStream<ArrayBuffer[], Glb[]>} */
    this.stream = new TileStream(this, CHUNK_CELLS, reach, lodCount);
    const side = this.stream.slotsPerSide * CHUNK_CELLS;
    this.owners = new Texture(gl, gl.R8, [OWNERS_SIDE, OWNERS_SIDE, 1], { filter: gl.NEAREST });
    this.tops = new Texture(gl, gl.R32F, [side, side, 1], { filter: gl.NEAREST });
  }

  /** @param {TileAddress} column @param {AbortSignal} signal */
  async download(column, signal) {
    const { chunks } = await this.#listAround(column);
    const own = chunks.filter(([x, , z]) => x === column.x && z === column.z);
    return Promise.all(
      own.map((chunk) => getBytes(chunkUrl(this.world, column.lod, chunk), signal)));
  }

  /** @param {TileAddress} column @param {ArrayBuffer[]} files */
  install({ lod, x, z }, files) {
    const { gl, tops } = this;
    const chunks = files.map((file) => new Glb(gl, file));
    if (lod === 0 && chunks.length) {
      const [u, v] = [x, z].map((index) => wrap(index * CHUNK_CELLS, tops.width));
      tops.write([u, v, 0], CHUNK_CELLS, gl.RED, topsOf(chunks, this.world.spacing));
    }
    return chunks;
  }

  /** @param {Glb[]} chunks */
  release(chunks) {
    for (const chunk of chunks) chunk.dispose();
  }

  /** After an edit, any column may have gained or lost chunks. */
  forgetLists() {
    this.#lists.clear();
  }

  /**
   * The floors and roofs over a point, from the lowest. None where the height field is all there
   * is, and undefined until that is known.
   * @param {number} x @param {number} z In metres.
   */
  crossingsAt(x, z) {
    if (!this.mayExist) return [];
    const side = CHUNK_CELLS * this.world.spacing;
    return this.stream.find(0, Math.floor(x / side), Math.floor(z / side))
      ?.flatMap((chunk) => [...chunk.crossings(x, z)])
      // The skirts in a chunk's top and bottom lie inside the rock.
      .filter(({ height }) => Math.abs(height / side - Math.round(height / side)) > 1e-9)
      .sort((a, b) => a.height - b.height);
  }

  /**
   * Gives each column to the finest lod that has it. Returns the chunks to draw, nearest first,
   * and the uniforms of volume.glsl.
   * @param {import('./view.js').View} view
   */
  select(view) {
    const { gl, stream, terrain } = this;
    const corner = view.eyeSample.map((at) => Math.floor(at / CHUNK_CELLS) - OWNERS_SIDE / 2);
    const owners = new Uint8Array(OWNERS_SIDE ** 2);
    const taken = new Uint8Array(OWNERS_SIDE ** 2);
    /** @type {import('./mesh-tiles.js').Piece[]} */
    const pieces = [];
    // Chunks are lit, and joined to the ground, from the rasters of their lod.
    const ready = stream.slots.map((_, lod) => stream.wanted(lod).filter(
      (at) => stream.distanceTo(at) + CHUNK_CELLS * 2 ** lod <= terrain.stream.loadedTo[lod]));
    const names = new Set(ready.flat().map(({ lod, x, z }) => `${[lod, x, z]}`));
    const isReady = (/** @type {number[]} */ ...address) => names.has(`${address}`);
    stream.slots.forEach((_, lod) => {
      const span = 2 ** lod;
      const columns = ready[lod]
        .filter((at) => mayTakeOver(at, stream.distanceTo(at), isReady))
        .sort((a, b) => stream.distanceTo(a) - stream.distanceTo(b));
      for (const { x, z, data } of columns) {
        const first = (z * span - corner[1]) * OWNERS_SIDE + x * span - corner[0];
        const free = Array.from({ length: span * span },
          (__, part) => first + Math.floor(part / span) * OWNERS_SIDE + (part % span),
        ).filter((texel) => !taken[texel]);
        for (const texel of free) [taken[texel], owners[texel]] = [1, data.length ? lod + 1 : 0];
        if (free.length) pieces.push(...data.map((mesh) => ({ mesh, lod })));
      }
    });
    this.owners.write([0, 0, 0], OWNERS_SIDE, gl.RED, owners);
    const uniforms = {
      uOwners: this.owners,
      uOwnersCorner: corner.map((at, axis) => at * CHUNK_CELLS - view.origin[axis]),
      uTops: this.tops,
      uTopsOrigin: view.origin.map((at) => wrap(at, this.tops.width)),
    };
    return { pieces, uniforms };
  }

  dispose() {
    for (const part of [this.stream, this.owners, this.tops]) part.dispose();
  }

  /** Many columns share a request, so none of them may cancel it. @param {TileAddress} column */
  #listAround(column) {
    const [x, z] =
      [column.x, column.z].map((at) => Math.floor((at * CHUNK_CELLS) / this.world.tile_size));
    const url = tileUrl(this.world, { lod: column.lod, x, z }, 'chunks.json');
    let list = this.#lists.get(url);
    if (!list) {
      if (this.#lists.size === MAX_LISTS) this.forgetLists();
      list = getJson(url);
      list.catch(() => this.#lists.delete(url));
      this.#lists.set(url, list);
    }
    return list;
  }
}
