// The ground's geometry: nested square rings of one instanced block, twice as coarse each time.
// After Losasso and Hoppe, "Geometry Clipmaps" (2004). clipmap.glsl displaces the vertices.
import { BLOCK_CELLS } from './terrain.js';

/** @typedef {import('./view.js').View} View */

/** Rings move in steps of two blocks, so that each replaces whole blocks of the next. */
const SNAP_CELLS = 2 * BLOCK_CELLS;

/** How far from the eye a ring is sure to reach, in its cells. @param {number} halfCells */
export const ringReach = (halfCells) => halfCells - SNAP_CELLS / 2 - 2;

/** The middle of a ring, in its own cells. @param {View} view @param {number} lod */
export const ringCenter = (view, lod) =>
  view.eyeSample.map((at) => Math.round(at / 2 ** lod / SNAP_CELLS) * SNAP_CELLS);

/** Each cell is split from (i+1, j) to (i, j+1), as the server splits it. */
function blockIndices() {
  const side = BLOCK_CELLS + 1;
  const indices = [];
  for (let j = 0; j < BLOCK_CELLS; j++) {
    for (let i = 0; i < BLOCK_CELLS; i++) {
      const at = j * side + i;
      indices.push(at, at + side, at + 1, at + 1, at + side, at + side + 1);
    }
  }
  return new Uint16Array(indices);
}

export class Clipmap {
  /**
   * @param {import('./gl.js').GL} gl
   * @param {import('./terrain.js').Terrain} terrain
   * @param {number} halfCells From a ring's middle to its edge.
   */
  constructor(gl, terrain, halfCells) {
    this.gl = gl;
    this.terrain = terrain;
    this.halfCells = halfCells;
    this.vertexArray = gl.createVertexArray();
    this.indices = gl.createBuffer();
    this.instances = gl.createBuffer();
    gl.bindVertexArray(this.vertexArray);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, this.indices);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, blockIndices(), gl.STATIC_DRAW);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.instances);
    gl.enableVertexAttribArray(0);
    gl.vertexAttribPointer(0, 3, gl.FLOAT, false, 0, 0);
    gl.vertexAttribDivisor(0, 1);
    gl.bindVertexArray(null);
  }

  /**
   * The blocks in view, nearest ring first, as x, z and lod; and those of them with water.
   * @param {View} view @param {number} finestLod
   */
  select(view, finestLod) {
    /** @type {{ground: number[], water: number[]}} */
    const blocks = { ground: [], water: [] };
    const half = this.halfCells / BLOCK_CELLS;
    for (let lod = finestLod; lod < this.terrain.lodCount; lod++) {
      const [midX, midZ] = ringCenter(view, lod).map((cell) => cell / BLOCK_CELLS);
      const [holeX, holeZ] = ringCenter(view, lod - 1).map((cell) => cell / BLOCK_CELLS / 2);
      const side = BLOCK_CELLS * 2 ** lod;
      for (let z = midZ - half; z < midZ + half; z++) {
        for (let x = midX - half; x < midX + half; x++) {
          const fromHole = Math.max(Math.abs(x + 0.5 - holeX), Math.abs(z + 0.5 - holeZ));
          if (lod > finestLod && fromHole < half / 2) continue;
          if (!this.#isVisible(view, lod, x, z)) continue;
          const block = [x * side - view.origin[0], z * side - view.origin[1], lod];
          blocks.ground.push(...block);
          if (this.#isWet(lod, x, z)) blocks.water.push(...block);
        }
      }
    }
    return blocks;
  }

  /** Draws with the current program. @param {number[]} blocks */
  draw(blocks) {
    const { gl } = this;
    gl.bindVertexArray(this.vertexArray);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.instances);
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(blocks), gl.STREAM_DRAW);
    const count = 6 * BLOCK_CELLS ** 2;
    gl.drawElementsInstanced(gl.TRIANGLES, count, gl.UNSIGNED_SHORT, 0, blocks.length / 3);
    gl.bindVertexArray(null);
  }

  dispose() {
    this.gl.deleteVertexArray(this.vertexArray);
    this.gl.deleteBuffer(this.indices);
    this.gl.deleteBuffer(this.instances);
  }

  /** @param {View} view @param {number} lod @param {number} x @param {number} z */
  #isVisible(view, lod, x, z) {
    const { world, stream, lodCount } = this.terrain;
    const side = BLOCK_CELLS * 2 ** lod;
    const [west, north] = [x * side, z * side];
    const [eyeX, eyeZ] = view.eyeSample;
    const farthest = Math.max(eyeX - west, west + side - eyeX, eyeZ - north, north + side - eyeZ);
    if (farthest > stream.coverage[lodCount - 1]) return false;

    const perTile = world.tile_size / BLOCK_CELLS;
    const tile = stream.find(lod, Math.floor(x / perTile), Math.floor(z / perTile));
    const metres = side * world.spacing;
    // A block's width of slack allows for the blend with the next lod.
    const known = tile && farthest < stream.coverage[lod];
    const [low, high] = known ? [tile.low - metres, tile.high + metres] : world.range;
    return view.sees([x * metres, low, z * metres], [(x + 1) * metres, high, (z + 1) * metres]);
  }

  /** The finer lod shades a ring, and may hold streams that the ring's own does not. */
  #isWet(/** @type {number} */ lod, /** @type {number} */ x, /** @type {number} */ z) {
    const { terrain } = this;
    if (terrain.isWet(lod, x, z) !== false) return true;
    if (lod === 0) return false;
    return [0, 1, 2, 3].some((part) =>
      terrain.isWet(lod - 1, 2 * x + (part & 1), 2 * z + (part >> 1)));
  }
}
