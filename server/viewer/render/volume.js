// Caves, overhangs and sculpted rock: columns of chunks, where chunks.json lists any.
//
// A small map says which lod's chunks own each lod-0 column, and through volume.glsl the height
// field leaves that column out. A texel holds the step of the fade at which each of the three lods
// ends, and a bit for each lod that has chunks there.
import { wrap } from '../math.js';
import { chunkUrl, getBytes, getJson, isSaved, tileUrl } from '../stream/api.js';
import { Texture } from './gl.js';
import { Glb } from './glb.js';
import { Quadtree } from './quadtree.js';

/** @typedef {import('../stream/api.js').TileAddress} TileAddress */
/** @typedef {import('../math.js').Vec3} Vec3 */

export const CHUNK_CELLS = 32;
/** Columns load in fours, so they may end this much further out than they were needed. */
export const GROUP_CELLS = 2 * CHUNK_CELLS;
const VOLUME_LODS = 3;
const OWNERS_SIDE = 80;
const MAX_LISTS = 256;

/** @param {import('../stream/api.js').World} world */
export const mayHaveVolume = (world) =>
  isSaved(world) || Boolean(world.recipe?.caves ?? world.recipe?.overhangs);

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

export class Volume {
  /** The chunks.json of recent tiles, by URL. @type {Map<string, Promise<{chunks: Vec3[]}>>} */
  #lists = new Map();

  /**
   * @param {import('./gl.js').GL} gl
   * @param {import('./terrain.js').Terrain} terrain
   * @param {number} needed How far to load, in samples of each lod.
   */
  constructor(gl, terrain, needed) {
    const { world } = terrain;
    this.gl = gl;
    this.terrain = terrain;
    this.world = world;
    this.mayExist = mayHaveVolume(world);
    const lodCount = Math.min(VOLUME_LODS, terrain.lodCount);
    /** @type {Quadtree<{meshes: Glb[]}>} */
    this.tree = new Quadtree(this, CHUNK_CELLS, needed, lodCount);
    this.stream = this.tree.stream;
    const side = this.stream.slotsPerSide * GROUP_CELLS;
    this.owners = new Texture(gl, gl.RGBA8, [OWNERS_SIDE, OWNERS_SIDE, 1], { filter: gl.NEAREST });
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
    return { meshes: chunks };
  }

  /** @param {number[]} eye In lod-0 samples. @param {number} finestLod @param {number} seconds */
  update(eye, finestLod, seconds) {
    const { stream, terrain } = this;
    // Chunks are lit, and joined to the ground, from the rasters of their lod.
    this.tree.update(eye, this.mayExist ? finestLod : Infinity, seconds, (group) =>
      stream.distanceTo(group) + GROUP_CELLS * 2 ** group.lod <= terrain.stream.loadedTo[group.lod]);
  }

  /** After an edit, any column may have gained or lost chunks. */
  forgetLists() {
    this.#lists.clear();
  }

  /**
   * The chunks of a lod-0 column. None where the height field is all there is, and undefined until
   * that is known.
   * @param {number} x @param {number} z
   */
  chunksAt(x, z) {
    return this.mayExist ? this.tree.find(0, x, z)?.meshes : [];
  }

  /**
   * Returns the columns to draw, and the uniforms of volume.glsl.
   * @param {import('./view.js').View} view
   */
  select(view) {
    const { gl } = this;
    const corner = view.eyeSample.map((at) => Math.floor(at / CHUNK_CELLS) - OWNERS_SIDE / 2);
    const owners = new Uint8Array(4 * OWNERS_SIDE ** 2);
    const columns = this.tree.select();
    for (const { lod, x, z, meshes, steps } of columns) {
      const span = 2 ** lod;
      const first = (z * span - corner[1]) * OWNERS_SIDE + x * span - corner[0];
      for (let part = 0; part < span * span; part++) {
        const texel = 4 * (first + Math.floor(part / span) * OWNERS_SIDE + (part % span));
        owners[texel + lod] = steps[1];
        if (meshes.length) owners[texel + 3] |= 1 << lod;
      }
    }
    this.owners.write([0, 0, 0], OWNERS_SIDE, gl.RGBA, owners);
    const uniforms = {
      uOwners: this.owners,
      uOwnersCorner: corner.map((at, axis) => at * CHUNK_CELLS - view.origin[axis]),
      uTops: this.tops,
      uTopsOrigin: view.origin.map((at) => wrap(at, this.tops.width)),
    };
    return { pieces: columns.filter(({ meshes }) => meshes.length), uniforms };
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
