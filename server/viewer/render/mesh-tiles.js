// The ground as the server's mesh.glb tiles, the way that a game engine would draw it.
import { clamp } from '../math.js';
import { getBytes, tileUrl } from '../stream/api.js';
import { Glb } from './glb.js';
import { Quadtree } from './quadtree.js';

/** @typedef {import('../stream/api.js').TileAddress} TileAddress */

export class MeshTiles {
  /**
   * @param {import('./gl.js').GL} gl
   * @param {import('./terrain.js').Terrain} terrain
   * @param {number} needed How far to load, in samples of each lod.
   * @param {boolean} faceted
   */
  constructor(gl, { world, lodCount }, needed, faceted) {
    this.gl = gl;
    this.world = world;
    /** Flat meshes are several times as large, so the shader makes the facets of big tiles. */
    this.shading = faceted && world.tile_size <= 64 ? 'flat' : 'smooth';
    /** In cells. Facets must be large to show, and those of small tiles already are. */
    this.error = faceted ? clamp(world.tile_size / 256, 0.3, 1) : 0.25;
    /** @type {Quadtree<{meshes: Glb[]}>} */
    this.tree = new Quadtree(this, world.tile_size, needed, lodCount);
    this.stream = this.tree.stream;
  }

  /** @param {TileAddress} tile @param {AbortSignal} signal */
  async download(tile, signal) {
    const metres = this.error * this.world.spacing * 2 ** tile.lod;
    const product = `mesh.glb?uvs=0&error=${metres}&shading=${this.shading}`;
    return [await getBytes(tileUrl(this.world, tile, product), signal)];
  }

  /** @param {TileAddress} _ @param {ArrayBuffer[]} files */
  install(_, files) {
    return { meshes: files.map((file) => new Glb(this.gl, file)) };
  }

  dispose() {
    this.stream.dispose();
  }
}
