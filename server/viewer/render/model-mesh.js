// One model on the GPU, drawn once for each of a list of places.
import { VERTEX_FLOATS } from './mesh-builder.js';

/** Position, radius and yaw. */
const PLACE_FLOATS = 5;

export class ModelMesh {
  /** @param {import('./gl.js').GL} gl @param {import('./models.js').Model} model */
  constructor(gl, { vertices, indices }) {
    this.gl = gl;
    this.indexCount = indices.length;
    this.vertexArray = gl.createVertexArray();
    this.buffers = {
      indices: gl.createBuffer(),
      vertices: gl.createBuffer(),
      places: gl.createBuffer(),
    };
    gl.bindVertexArray(this.vertexArray);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, this.buffers.indices);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.buffers.vertices);
    gl.bufferData(gl.ARRAY_BUFFER, vertices, gl.STATIC_DRAW);
    for (const location of [0, 1, 2, 3]) {
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, 3, gl.FLOAT, false, 4 * VERTEX_FLOATS, 12 * location);
    }
    gl.bindBuffer(gl.ARRAY_BUFFER, this.buffers.places);
    for (const [location, floats, offset] of [[4, 4, 0], [5, 1, 16]]) {
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, floats, gl.FLOAT, false, 4 * PLACE_FLOATS, offset);
      gl.vertexAttribDivisor(location, 1);
    }
    gl.bindVertexArray(null);
  }

  /** Draws with the current program. @param {number[]} places */
  draw(places) {
    if (!places.length) return;
    const { gl } = this;
    gl.bindVertexArray(this.vertexArray);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.buffers.places);
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(places), gl.STREAM_DRAW);
    const count = places.length / PLACE_FLOATS;
    gl.drawElementsInstanced(gl.TRIANGLES, this.indexCount, gl.UNSIGNED_SHORT, 0, count);
    gl.bindVertexArray(null);
  }

  dispose() {
    this.gl.deleteVertexArray(this.vertexArray);
    for (const buffer of Object.values(this.buffers)) this.gl.deleteBuffer(buffer);
  }
}
