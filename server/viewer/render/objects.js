// The objects around the camera: all of them nearby, and the server's thinned lods beyond.
import { getJson, tileUrl } from '../stream/api.js';
import { NEEDED_SHARE, TileStream } from '../stream/tile-stream.js';
import { Texture } from './gl.js';
import { buildModel } from './models.js';

/** @typedef {import('../math.js').Vec3} Vec3 */
/**
 * @typedef {object} Listed
 * @property {string} kind
 * @property {string} [variant]
 * @property {Vec3} position
 * @property {number} yaw
 * @property {number} radius
 * @property {true} [placed]
 */
/**
 * @typedef {object} Download
 * @property {Vec3} origin
 * @property {number} fraction
 * @property {Listed[]} objects
 */
/**
 * @typedef {object} ObjectTile
 * @property {Vec3} origin
 * @property {number} fraction
 * @property {number} count
 * @property {Float32Array} packed For each: x, y, z, radius, yaw, model, the model's sizes, and 1
 *   if it was placed.
 * @property {Texture} texture The same, for object-tile.glsl.
 * @property {Vec3} min
 * @property {Vec3} max
 */

export const OBJECT_LODS = 5;
export const OBJECT_FLOATS = 12;
const OBJECTS_PER_ROW = 256;
/** Each model's pictures take a layer of a texture array, and WebGL2 promises no more. */
const MAX_MODELS = 256;
/** The camera keeps this far from a model's `girth`. */
const GAP_METRES = 0.6;

export class Objects {
  /** @type {import('./models.js').Model[]} */
  models = [];
  /** Indices into `models`, by kind and variant. @type {Map<string, number>} */
  #modelIndices = new Map();

  /**
   * @param {import('./gl.js').GL} gl
   * @param {import('../stream/api.js').World} world
   * @param {number} reach In samples of each lod.
   * @param {number} lodCount At most OBJECT_LODS.
   */
  constructor(gl, world, reach, lodCount) {
    this.gl = gl;
    this.world = world;
    /** @type {TileStream<Download, ObjectTile>} */
    this.stream = new TileStream(this, world.tile_size, reach, lodCount, NEEDED_SHARE * reach);
    // The unnamed model stands in for kinds that the recipe has gained since it was read.
    for (const { kind, variants } of [{ kind: '', variants: [] }, ...world.objects]) {
      for (const variant of variants?.length ? variants : ['']) {
        if (this.models.length === MAX_MODELS) return;
        this.#modelIndices.set(`${kind} ${variant}`, this.models.length);
        this.models.push(buildModel(kind, variant));
      }
    }
  }

  /** @param {number[]} eye In lod-0 samples. @param {number} altitude @param {number} seconds */
  update(eye, altitude, seconds) {
    const lodsBelow = Math.ceil(Math.log2(altitude / (this.stream.reach * this.world.spacing)));
    this.stream.update(eye, this.world.objects.length ? lodsBelow : OBJECT_LODS, seconds);
  }

  /** Moves a point sideways, away from any trunk, boulder or hut. @param {Vec3} point */
  clearOfTrunks([x, y, z]) {
    for (const { data: { origin, packed, count, min, max } } of this.stream.loaded(0)) {
      if (x < min[0] || x > max[0] || y > max[1] || z < min[2] || z > max[2]) continue;
      for (let at = 0; at < count * OBJECT_FLOATS; at += OBJECT_FLOATS) {
        const [radius, { girth, middle }] = [packed[at + 3], this.models[packed[at + 5]]];
        const above = y - origin[1] - packed[at + 1];
        // It narrows at the top, so that whoever comes down on it slides off.
        const belowTop = 2 * middle * radius + GAP_METRES - above;
        if (!girth || above < 0 || belowTop < 0) continue;
        const [east, south] = [x - origin[0] - packed[at], z - origin[2] - packed[at + 2]];
        const lacking = Math.min(girth * radius + GAP_METRES, 2 * belowTop) - Math.hypot(east, south);
        if (lacking < 1e-6) continue;
        const angle = Math.atan2(south, east);
        [x, z] = [x + lacking * Math.cos(angle), z + lacking * Math.sin(angle)];
      }
    }
    return /** @type {Vec3} */ ([x, y, z]);
  }

  /**
   * @param {import('../stream/api.js').TileAddress} tile @param {AbortSignal} signal
   * @returns {Promise<Download>}
   */
  download(tile, signal) {
    return getJson(tileUrl(this.world, tile, 'objects.json'), signal);
  }

  /**
   * @param {import('../stream/api.js').TileAddress} tile @param {Download} download
   * @returns {ObjectTile}
   */
  install({ lod }, { origin, fraction, objects }) {
    const { gl } = this;
    const rows = Math.max(Math.ceil(objects.length / OBJECTS_PER_ROW), 1);
    const packed = new Float32Array(rows * OBJECTS_PER_ROW * OBJECT_FLOATS);
    let [low, high, largest] = [Infinity, -Infinity, 0];
    objects.forEach(({ kind, variant = '', position, yaw, radius, placed }, index) => {
      const model = this.#modelIndices.get(`${kind} ${variant}`) ?? 0;
      const { middle, halfSize, crown } = this.models[model];
      const floats = [...position, radius, yaw, model, middle, halfSize, crown, placed ? 1 : 0];
      packed.set(floats, index * OBJECT_FLOATS);
      low = Math.min(low, position[1]);
      high = Math.max(high, position[1]);
      largest = Math.max(largest, 2 * halfSize * radius);
    });
    const width = (OBJECTS_PER_ROW * OBJECT_FLOATS) / 4;
    const texture = new Texture(gl, gl.RGBA32F, [width, rows], { filter: gl.NEAREST });
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, width, rows, gl.RGBA, gl.FLOAT, packed);

    const side = this.world.tile_size * this.world.spacing * 2 ** lod;
    const margin = largest / Math.sqrt(fraction); // Stand-ins scatter about this far.
    return {
      origin, fraction, packed, texture,
      count: objects.length,
      min: [origin[0] - margin, low - margin, origin[2] - margin],
      max: [origin[0] + side + margin, high + margin, origin[2] + side + margin],
    };
  }

  /** @param {ObjectTile} tile */
  release(tile) {
    tile.texture.dispose();
  }

  dispose() {
    this.stream.dispose();
  }
}
