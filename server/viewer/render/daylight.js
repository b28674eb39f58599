// How much sun and sky reach the ground: one small map for each ring, traced through the heights
// by daylight.glsl when the ring moves or tiles arrive. Everything drawn is lit from it.
import { ringCenter } from './clipmap.js';
import { Texture, drawInto } from './gl.js';
import { MAX_LODS } from './terrain.js';

export class Daylight {
  /** What each map was last traced from. @type {string[]} */
  #traced = [];

  /**
   * @param {import('./gl.js').GL} gl
   * @param {import('./gl.js').Program} program
   * @param {import('./terrain.js').Terrain} terrain
   * @param {number} halfCells From a ring's middle to its edge.
   */
  constructor(gl, program, terrain, halfCells) {
    this.gl = gl;
    this.program = program;
    this.terrain = terrain;
    this.halfCells = halfCells;
    const size = [2 * halfCells, 2 * halfCells, terrain.lodCount];
    this.maps = new Texture(gl, gl.RG8, size, { wrap: gl.CLAMP_TO_EDGE });
  }

  /**
   * Traces the maps that are out of date, and returns the uniforms for reading them.
   * @param {import('./view.js').View} view
   * @param {number} finestLod
   * @param {import('./gl.js').Uniforms} uniforms
   */
  update(view, finestLod, uniforms) {
    const { gl, terrain } = this;
    const uDaylightCorners = new Float32Array(2 * MAX_LODS);
    for (let lod = finestLod; lod < terrain.lodCount; lod++) {
      const center = ringCenter(view, lod);
      const uCorner =
        center.map((at, axis) => (at - this.halfCells) * 2 ** lod - view.origin[axis]);
      uDaylightCorners.set(uCorner, 2 * lod);
      // A map is traced through its own lod and the coarser ones.
      const inputs = `${center} ${uniforms.uSun} ${terrain.stream.lodVersions.slice(lod)}`;
      if (this.#traced[lod] === inputs) continue;
      this.#traced[lod] = inputs;
      // The map outlasts the spreading of new tiles, so it is traced through all of them.
      const rasters = terrain.uniforms(view.origin, terrain.stream.loadedTo);
      this.program.use({ ...uniforms, ...rasters, uCorner, uLod: lod });
      drawInto(gl, { color: this.maps, layer: lod }, () => gl.drawArrays(gl.TRIANGLES, 0, 3));
    }
    return { uDaylight: this.maps, uDaylightCorners, uDaylightSide: this.maps.width };
  }

  dispose() {
    this.maps.dispose();
  }
}
