// A mesh.glb?uvs=0 of a tile or a chunk, on the GPU. It reads only what the server writes: one
// node, whose primitives have interleaved vertices and 16-bit indices. glb.glsl draws it.
import { add, subtract } from '../math.js';

/** @typedef {import('../math.js').Vec3} Vec3 */
/**
 * @typedef {object} Primitive
 * @property {WebGLVertexArrayObject} vertexArray
 * @property {WebGLBuffer} triangles
 * @property {WebGLBuffer} [edges] Made when a wireframe first needs it.
 * @property {Uint16Array} indices
 * @property {Float32Array} positions From the origin, `stride` floats apart.
 * @property {number} stride
 */

/** In the order of their locations in the shader. Sets of weights that a mesh lacks read as 0. */
const ATTRIBUTES = ['POSITION', 'NORMAL', 'COLOR_0',
  ...Array.from({ length: 8 }, (_, set) => `TEXCOORD_${set}`)];
const JSON_START = 20;
const CHUNK_HEADER_BYTES = 8;

/** Three lines for each triangle. @param {Uint16Array} indices */
function edgesOf(indices) {
  const ends = [0, 1, 1, 2, 2, 0];
  return new Uint16Array(2 * indices.length)
    .map((_, at) => indices[3 * Math.floor(at / 6) + ends[at % 6]]);
}

export class Glb {
  /** @type {Vec3} */
  min = [Infinity, Infinity, Infinity];
  /** @type {Vec3} */
  max = [-Infinity, -Infinity, -Infinity];
  /** @type {WebGLBuffer[]} */
  #buffers = [];

  /** @param {import('./gl.js').GL} gl @param {ArrayBuffer} file */
  constructor(gl, file) {
    this.gl = gl;
    const jsonBytes = new DataView(file).getUint32(12, true);
    const gltf = JSON.parse(new TextDecoder().decode(new Uint8Array(file, JSON_START, jsonBytes)));
    const binaryStart = JSON_START + jsonBytes + CHUNK_HEADER_BYTES;
    /** @type {Vec3} */
    this.origin = gltf.nodes[0].translation;
    /** @type {Primitive[]} */
    this.primitives = (gltf.meshes?.[0].primitives ?? [])
      .map((/** @type {any} */ primitive) => this.#upload(gltf, primitive, file, binaryStart));
  }

  /**
   * Draws with the current program.
   * @param {import('./gl.js').Program} program @param {Vec3} eye @param {boolean} [asLines]
   */
  draw(program, eye, asLines = false) {
    const { gl } = this;
    program.set({ uMeshOrigin: subtract(this.origin, eye) });
    for (const primitive of this.primitives) {
      const { vertexArray, indices, triangles } = primitive;
      gl.bindVertexArray(vertexArray);
      if (asLines) primitive.edges ??= this.#buffer(gl.ELEMENT_ARRAY_BUFFER, edgesOf(indices));
      gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, (asLines && primitive.edges) || triangles);
      const count = indices.length * (asLines ? 2 : 1);
      gl.drawElements(asLines ? gl.LINES : gl.TRIANGLES, count, gl.UNSIGNED_SHORT, 0);
    }
    gl.bindVertexArray(null);
  }

  /** In world coordinates. @returns {import('./triangles.js').Triangle[]} */
  triangles() {
    return this.primitives.flatMap(({ positions: p, indices, stride }) => {
      const points = Array.from({ length: p.length / stride }, (_, vertex) =>
        add(this.origin, [p[vertex * stride], p[vertex * stride + 1], p[vertex * stride + 2]]));
      return Array.from({ length: indices.length / 3 }, (_, triangle) =>
        [0, 1, 2].map((corner) => points[indices[3 * triangle + corner]]));
    });
  }

  dispose() {
    for (const buffer of this.#buffers) this.gl.deleteBuffer(buffer);
    for (const { vertexArray } of this.primitives) this.gl.deleteVertexArray(vertexArray);
  }

  /** @param {number} target @param {ArrayBufferView} contents */
  #buffer(target, contents) {
    const { gl } = this;
    const buffer = gl.createBuffer();
    gl.bindBuffer(target, buffer);
    gl.bufferData(target, contents, gl.STATIC_DRAW);
    this.#buffers.push(buffer);
    return buffer;
  }

  /**
   * @param {any} gltf @param {any} primitive @param {ArrayBuffer} file @param {number} binaryStart
   * @returns {Primitive}
   */
  #upload({ accessors, bufferViews }, primitive, file, binaryStart) {
    const { gl } = this;
    const { bufferView, min, max } = accessors[primitive.attributes.POSITION];
    const { byteOffset, byteLength, byteStride } = bufferViews[bufferView];
    const positions = new Float32Array(file, binaryStart + byteOffset, byteLength / 4);
    const indexView = bufferViews[accessors[primitive.indices].bufferView];
    const indices =
      new Uint16Array(file, binaryStart + indexView.byteOffset, indexView.byteLength / 2);
    const [low, high] = [add(this.origin, min), add(this.origin, max)];
    for (const axis of [0, 1, 2]) {
      this.min[axis] = Math.min(this.min[axis], low[axis]);
      this.max[axis] = Math.max(this.max[axis], high[axis]);
    }

    const vertexArray = gl.createVertexArray();
    gl.bindVertexArray(vertexArray);
    this.#buffer(gl.ARRAY_BUFFER, positions);
    ATTRIBUTES.forEach((name, location) => {
      const accessor = accessors[primitive.attributes[name]];
      if (!accessor) return;
      const size = Number(accessor.type.replace('VEC', ''));
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(
        location, size, accessor.componentType, true, byteStride, accessor.byteOffset);
    });
    const triangles = this.#buffer(gl.ELEMENT_ARRAY_BUFFER, indices);
    gl.bindVertexArray(null);
    return { vertexArray, triangles, indices, positions, stride: byteStride / 4 };
  }
}
