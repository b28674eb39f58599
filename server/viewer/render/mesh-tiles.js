// The ground as the server's mesh.glb tiles, the way that a game engine would draw it.
//
// Tiles load in fours, so that the four can replace the coarser tile that they divide.
import { clamp } from '../math.js';
import { getBytes, tileUrl } from '../stream/api.js';
import { TileStream } from '../stream/tile-stream.js';
import { Glb } from './glb.js';

/** @typedef {import('../stream/api.js').TileAddress} TileAddress */
/** @typedef {{mesh: Glb, lod: number}} Piece A mesh to draw. */

/** The four tiles of a group. @param {TileAddress} group */
const quarters = ({ lod, x, z }) =>
  [0, 1, 2, 3].map((part) => ({ lod, x: 2 * x + (part & 1), z: 2 * z + (part >> 1) }));

export class MeshTiles {
  /**
   * @param {import('./gl.js').GL} gl
   * @param {import('./terrain.js').Terrain} terrain
   * @param {number} reach In samples of each lod.
   * @param {boolean} faceted
   */
  constructor(gl, { world, lodCount }, reach, faceted) {
    this.gl = gl;
    this.world = world;
    /** Flat meshes are several times as large, so the shader makes the facets of big tiles. */
    this.shading = faceted && world.tile_size <= 64 ? 'flat' : 'smooth';
    /** In cells. Facets must be large to show, and those of small tiles already are. */
    this.error = faceted ? clamp(world.tile_size / 256, 0.3, 1) : 0.25;
    /** @type {TileStream<ArrayBuffer[], Glb[]>} */
    this.stream = new TileStream(this, 2 * world.tile_size, reach, lodCount);
  }

  /** @param {TileAddress} group @param {AbortSignal} signal */
  download(group, signal) {
    const metres = this.error * this.world.spacing * 2 ** group.lod;
    const product = `mesh.glb?error=${metres}&shading=${this.shading}`;
    return Promise.all(
      quarters(group).map((tile) => getBytes(tileUrl(this.world, tile, product), signal)));
  }

  /** @param {TileAddress} _ @param {ArrayBuffer[]} files */
  install(_, files) {
    return files.map((file) => new Glb(this.gl, file));
  }

  /** @param {Glb[]} meshes */
  release(meshes) {
    for (const mesh of meshes) mesh.dispose();
  }

  /** The finest tiles that cover the ground once, nearest lod first. */
  select() {
    const { stream } = this;
    const groups = stream.slots.map((_, lod) => stream.wanted(lod));
    /** @type {(group: TileAddress & {data: Glb[]}) => Piece[]} */
    const divide = (group) => quarters(group).flatMap(({ lod, x, z }, part) => {
      const finer = groups[lod - 1]?.find((other) => other.x === x && other.z === z);
      return finer ? divide(finer) : [{ mesh: group.data[part], lod }];
    });
    return groups[groups.length - 1].flatMap(divide).sort((a, b) => a.lod - b.lod);
  }

  dispose() {
    this.stream.dispose();
  }
}
