// The terrain's rasters around the camera, in texture arrays with one wrapping layer for each lod.
// terrain.glsl reads them. Normals and currents are not downloaded, but follow from the heights.
import { clamp, mix, wrap } from '../math.js';
import { decodeHeights, getBytes, tileUrl } from '../stream/api.js';
import { TileStream } from '../stream/tile-stream.js';
import { Texture, drawInto } from './gl.js';

/** @typedef {import('../stream/api.js').TileAddress} TileAddress */
/**
 * @typedef {object} Download
 * @property {Float32Array} heights
 * @property {number} step To which the heights are rounded.
 * @property {Float32Array} water
 * @property {ImageBitmap[]} images
 */
/**
 * @typedef {object} TerrainTile
 * @property {Float32Array} heights
 * @property {Float32Array} water
 * @property {number} low
 * @property {number} high Water included.
 * @property {Uint8Array} wetBlocks For each square of BLOCK_CELLS, whether water touches it.
 */

export const MAX_LODS = 17;
export const BLOCK_CELLS = 16;

/**
 * The highest water level in the 3 by 3 samples around one, or -Infinity.
 * @param {Float32Array} water @param {number} side @param {number} i @param {number} j
 */
function levelNearby(water, side, i, j) {
  let level = -Infinity;
  for (let row = Math.max(j - 1, 0); row <= j + 1; row++) {
    for (let column = Math.max(i - 1, 0); column <= i + 1; column++) {
      if (water[row * side + column] > level) level = water[row * side + column];
    }
  }
  return level;
}

/**
 * Turns a tile into texels, less the last row and column, which its neighbours hold. The water's
 * level is carried one sample into the shore, so that the depth crosses zero at the waterline.
 * @param {Download} download @param {number} size @param {number} cellMetres
 */
function packSurfaces({ heights, step, water }, size, cellMetres) {
  const surfaces = new Float32Array(2 * size * size);
  const depths = new Float32Array(size * size);
  const blocksPerSide = size / BLOCK_CELLS;
  const wetBlocks = new Uint8Array(blocksPerSide ** 2);
  const anyWater = water.some((level) => !Number.isNaN(level));
  // Rounding must not raise a bed out of its water, nor sink a shore into it.
  const leastDepth = step / 4;
  let [low, high] = [Infinity, -Infinity];
  for (let j = 0, texel = 0; j < size; j++) {
    for (let i = 0; i < size; i++, texel++) {
      let ground = heights[j * (size + 1) + i];
      let level = water[j * (size + 1) + i];
      let depth = Math.max(level - ground, leastDepth);
      if (Number.isNaN(level)) {
        level = anyWater ? levelNearby(water, size + 1, i, j) : -Infinity;
        const isShore = level <= ground + step / 2;
        depth = isShore ? clamp(level - ground, -4 * cellMetres, -leastDepth) : -0.3 * cellMetres;
        level = Math.min(level, ground);
      } else ground = Math.min(ground, level - leastDepth);
      if (level === -Infinity) [level, depth] = [ground, -cellMetres];
      else wetBlocks[Math.floor(j / BLOCK_CELLS) * blocksPerSide + Math.floor(i / BLOCK_CELLS)] = 1;
      surfaces[2 * texel] = ground;
      surfaces[2 * texel + 1] = level;
      depths[texel] = Math.min(Math.max(depth, -6e4), 6e4); // The range of a half float.
      low = Math.min(low, ground);
      high = Math.max(high, ground, level);
    }
  }
  return { surfaces, depths, wetBlocks, low, high };
}

export class Terrain {
  /**
   * @param {import('./gl.js').GL} gl
   * @param {import('./programs.js').Programs} programs
   * @param {import('../stream/api.js').World} world
   * @param {{reach: number, needed: number, lodCount: number}} extent As for a TileStream.
   */
  constructor(gl, programs, world, { reach, needed, lodCount }) {
    this.gl = gl;
    this.programs = programs;
    this.world = world;
    this.lodCount = lodCount;
    /** @type {TileStream<Download, TerrainTile>} */
    this.stream = new TileStream(this, world.tile_size, reach, lodCount, needed);
    this.side = this.stream.slotsPerSide * world.tile_size;
    const size = [this.side, this.side, lodCount];
    this.textures = {
      uSurfaces: new Texture(gl, gl.RG32F, size, { filter: gl.NEAREST }),
      uDepths: new Texture(gl, gl.R16F, size),
      uColors: new Texture(gl, gl.SRGB8_ALPHA8, size),
      uNormals: new Texture(gl, gl.RGBA8, size),
      uCurrents: new Texture(gl, gl.RG8, size),
      uWeights: new Texture(gl, gl.RGBA8, size),
    };
  }

  /** @param {TileAddress} tile @param {AbortSignal} signal @returns {Promise<Download>} */
  async download(tile, signal) {
    const size = this.world.tile_size;
    // One picture holds all the weights of four materials, or else the two strongest of any number.
    const weights = this.world.materials.length > 4 ? 'materials.png' : 'weights.png';
    const [heightFile, water, ...files] = await Promise.all(
      ['height.png?step=auto', 'water.f32', 'color.png', weights].map((product) =>
        getBytes(tileUrl(this.world, tile, product), signal),
      ),
    );
    const { heights, step, width } = await decodeHeights(heightFile);
    if (width !== size + 1)
      throw new Error("The world's tile size has changed. Reload the page.");
    /** @type {ImageBitmapOptions} */
    const asStored = { premultiplyAlpha: 'none', colorSpaceConversion: 'none' };
    const images = await Promise.all(
      files.map((bytes) => createImageBitmap(new Blob([bytes]), 0, 0, size, size, asStored)),
    );
    return { heights, step, water: new Float32Array(water), images };
  }

  /** @param {TileAddress} tile @param {Download} download @returns {TerrainTile} */
  install({ lod, x, z }, download) {
    const { gl, textures } = this;
    const size = this.world.tile_size;
    const cellMetres = this.world.spacing * 2 ** lod;
    const { surfaces, depths, ...summary } = packSurfaces(download, size, cellMetres);
    /** @type {[number, number, number]} */
    const corner = [wrap(x * size, this.side), wrap(z * size, this.side), lod];
    textures.uSurfaces.write(corner, size, gl.RG, surfaces);
    textures.uDepths.write(corner, size, gl.RED, depths);
    [textures.uColors, textures.uWeights].forEach((texture, index) => {
      texture.write(corner, size, gl.RGBA, download.images[index]);
      download.images[index].close();
    });
    this.#derive(textures.uNormals, this.programs.normals, corner, cellMetres);
    this.#derive(textures.uCurrents, this.programs.currents, corner, cellMetres);
    return { heights: download.heights, water: download.water, ...summary };
  }

  /**
   * The height of the ground or of the water on it, from the finest tile that has arrived.
   * @param {number} x @param {number} z In metres.
   */
  surfaceAt(x, z) {
    const size = this.world.tile_size;
    for (let lod = 0; lod < this.lodCount; lod++) {
      const [u, v] = [x, z].map((metres) => metres / (this.world.spacing * 2 ** lod));
      const tile = this.stream.find(lod, Math.floor(u / size), Math.floor(v / size));
      if (!tile) continue;
      const at = wrap(Math.floor(v), size) * (size + 1) + wrap(Math.floor(u), size);
      const { heights, water } = tile;
      const north = mix(heights[at], heights[at + 1], wrap(u, 1));
      const south = mix(heights[at + size + 1], heights[at + size + 2], wrap(u, 1));
      const ground = mix(north, south, wrap(v, 1));
      const level = water[at] > ground ? water[at] : -Infinity;
      return { lod, height: Math.max(ground, level), water: level };
    }
    return null;
  }

  /**
   * The two triangles of a cell of lod 0, once its tile has arrived.
   * @param {number} i @param {number} j @returns {import('./triangles.js').Triangle[] | undefined}
   */
  trianglesAt(i, j) {
    const { tile_size: size, spacing } = this.world;
    const tile = this.stream.find(0, Math.floor(i / size), Math.floor(j / size));
    if (!tile) return undefined;
    const at = wrap(j, size) * (size + 1) + wrap(i, size);
    /** @type {(east: number, south: number) => import('../math.js').Vec3} */
    const corner = (east, south) =>
      [(i + east) * spacing, tile.heights[at + south * (size + 1) + east], (j + south) * spacing];
    return [[corner(0, 0), corner(0, 1), corner(1, 0)], [corner(1, 0), corner(0, 1), corner(1, 1)]];
  }

  /**
   * Whether a block has water; undefined until its tile arrives.
   * @param {number} lod @param {number} x @param {number} z
   */
  isWet(lod, x, z) {
    const perSide = this.world.tile_size / BLOCK_CELLS;
    const tile = this.stream.find(lod, Math.floor(x / perSide), Math.floor(z / perSide));
    return tile && tile.wetBlocks[wrap(z, perSide) * perSide + wrap(x, perSide)] === 1;
  }

  /**
   * @param {number[]} origin The floating origin, in lod-0 samples.
   * @param {number[]} [reaches] How far to use each lod.
   */
  uniforms(origin, reaches = this.stream.coverage) {
    const uLods = new Float32Array(4 * MAX_LODS);
    reaches.forEach((coverage, lod) => {
      const step = 2 ** lod;
      const [u, v] = origin.map((at) => wrap(at / step, this.side));
      // Filtering reads up to two samples past the point asked for.
      uLods.set([u, v, coverage - 2 * step, 1 / step], 4 * lod);
    });
    const uPackCount = Math.ceil(this.world.materials.length / 4);
    return { ...this.textures, uLods, uLodCount: this.lodCount, uRasterSide: this.side, uPackCount };
  }

  dispose() {
    this.stream.dispose();
    for (const texture of Object.values(this.textures)) texture.dispose();
  }

  /**
   * Fills a tile of a raster with a program that includes derived.glsl.
   * @param {Texture} color @param {import('./gl.js').Program} program
   * @param {number[]} corner The tile's first texel, and its lod. @param {number} uCellMetres
   */
  #derive(color, program, [u, v, lod], uCellMetres) {
    const { gl } = this;
    const uTile = [u, v, this.world.tile_size];
    program.use({ ...this.textures, uRasterSide: this.side, uLod: lod, uTile, uCellMetres });
    drawInto(gl, { color, layer: lod, keep: true }, () =>
      gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, 9));
  }
}
