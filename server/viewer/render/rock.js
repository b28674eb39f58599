// The surface of lod 0 near the camera, as triangles: the chunks' in a column that has any, and the
// height field's elsewhere. Every answer is undefined until what it needs has arrived.
import { TriangleGrid, crossing, touchesCube } from './triangles.js';
import { CHUNK_CELLS } from './volume.js';

/** @typedef {import('../math.js').Vec3} Vec3 */
/** @typedef {import('./triangles.js').Triangle} Triangle */

/**
 * A chunk's triangles without its skirts, which lie in its faces and inside the rock.
 * @param {import('./glb.js').Glb} chunk @param {number} side In metres.
 */
function surfaceOf(chunk, side) {
  /** @type {(corners: Triangle) => boolean} */
  const isSkirt = (corners) => chunk.origin.some((low, axis) => [low, low + side].some((face) =>
    corners.every((corner) => Math.abs(corner[axis] - face) < 1e-6 * side)));
  return chunk.triangles().filter((triangle) => !isSkirt(triangle));
}

export class Rock {
  /** Of the columns that have been asked about. @type {WeakMap<object, TriangleGrid>} */
  #grids = new WeakMap();

  /** @param {import('./terrain.js').Terrain} terrain @param {import('./volume.js').Volume} volume */
  constructor(terrain, volume) {
    this.terrain = terrain;
    this.volume = volume;
  }

  /** The triangles that may be within so many metres of a point. @param {Vec3} point */
  near(point, /** @type {number} */ metres) {
    const [x, , z] = point;
    const over = this.#over([x - metres, z - metres], [x + metres, z + metres]);
    return over && [...new Set(over.filter((triangle) => touchesCube(triangle, point, metres)))];
  }

  /** The floors and roofs over a point, from the lowest. @param {number} x @param {number} z */
  crossingsAt(x, z) {
    return this.#over([x, z], [x, z])
      ?.flatMap((triangle) => crossing(triangle, x, z) ?? [])
      .sort((a, b) => a.height - b.height);
  }

  /** @param {number[]} min @param {number[]} max x and z in metres. */
  #over(min, max) {
    const { spacing } = this.terrain.world;
    const [[west, north], [east, south]] =
      [min, max].map((point) => point.map((metres) => Math.floor(metres / spacing)));
    /** @type {Triangle[]} */
    const triangles = [];
    const grids = new Set();
    for (let j = north; j <= south; j++) {
      for (let i = west; i <= east; i++) {
        const [x, z] = [Math.floor(i / CHUNK_CELLS), Math.floor(j / CHUNK_CELLS)];
        const chunks = this.volume.chunksAt(x, z);
        const cell = chunks?.length ? [] : this.terrain.trianglesAt(i, j);
        if (!chunks || !cell) return undefined;
        if (chunks.length) grids.add(this.#gridOf(chunks, x, z));
        triangles.push(...cell);
      }
    }
    return triangles.concat(...[...grids].map((grid) => grid.over(min, max)));
  }

  /** @param {import('./glb.js').Glb[]} chunks @param {number} x @param {number} z Their column. */
  #gridOf(chunks, x, z) {
    const side = CHUNK_CELLS * this.terrain.world.spacing;
    if (!this.#grids.has(chunks)) {
      const triangles = chunks.flatMap((chunk) => surfaceOf(chunk, side));
      this.#grids.set(chunks, new TriangleGrid(triangles, [x * side, z * side], side));
    }
    return this.#grids.get(chunks);
  }
}
