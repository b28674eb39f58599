// The little of WebGL that everything else shares: programs, textures and render targets.
import { getText } from '../stream/api.js';

/** @typedef {WebGL2RenderingContext} GL */
/** @typedef {Record<string, number | number[] | Float32Array | Texture>} Uniforms */

export class Texture {
  /**
   * @param {GL} gl
   * @param {number} format A sized internal format.
   * @param {number[]} size Width and height; with a count of layers, the texture is an array.
   * @param {{filter?: number, wrap?: number, mipmaps?: boolean}} [options]
   */
  constructor(gl, format, [width, height, layers], options = {}) {
    const { filter = gl.LINEAR, wrap = gl.REPEAT, mipmaps = false } = options;
    this.gl = gl;
    this.width = width;
    this.height = height;
    this.target = layers ? gl.TEXTURE_2D_ARRAY : gl.TEXTURE_2D;
    this.handle = gl.createTexture();
    this.bind();
    const levels = mipmaps ? Math.floor(Math.log2(Math.min(width, height))) + 1 : 1;
    if (layers) gl.texStorage3D(this.target, levels, format, width, height, layers);
    else gl.texStorage2D(this.target, levels, format, width, height);
    const shrink = mipmaps ? gl.LINEAR_MIPMAP_LINEAR : filter;
    gl.texParameteri(this.target, gl.TEXTURE_MIN_FILTER, shrink);
    gl.texParameteri(this.target, gl.TEXTURE_MAG_FILTER, filter);
    gl.texParameteri(this.target, gl.TEXTURE_WRAP_S, wrap);
    gl.texParameteri(this.target, gl.TEXTURE_WRAP_T, wrap);
  }

  bind() {
    this.gl.bindTexture(this.target, this.handle);
  }

  /**
   * Writes a square into one layer of an array.
   * @param {[x: number, y: number, layer: number]} corner
   * @param {number} side
   * @param {number} channels Such as gl.RGBA.
   * @param {Float32Array | Uint8Array | ImageBitmap} pixels
   */
  write([x, y, layer], side, channels, pixels) {
    const { gl, target } = this;
    const type = pixels instanceof Float32Array ? gl.FLOAT : gl.UNSIGNED_BYTE;
    this.bind();
    const source = /** @type {ArrayBufferView} */ (pixels); // Both overloads are alike.
    gl.texSubImage3D(target, 0, x, y, layer, side, side, 1, channels, type, source);
  }

  buildMipmaps() {
    this.bind();
    this.gl.generateMipmap(this.target);
  }

  dispose() {
    this.gl.deleteTexture(this.handle);
  }
}

/**
 * Runs `draw` with textures in place of the screen.
 * @param {GL} gl
 * @param {{color?: Texture, layer?: number, depth?: Texture, keep?: boolean}} target `color` is an
 *   array. They are cleared first, unless `keep`.
 * @param {() => void} draw
 */
export function drawInto(gl, { color, layer = 0, depth, keep = false }, draw) {
  const frame = gl.FRAMEBUFFER;
  const framebuffer = gl.createFramebuffer();
  gl.bindFramebuffer(frame, framebuffer);
  if (color) gl.framebufferTextureLayer(frame, gl.COLOR_ATTACHMENT0, color.handle, 0, layer);
  if (depth) gl.framebufferTexture2D(frame, gl.DEPTH_ATTACHMENT, depth.target, depth.handle, 0);
  const { width, height } = /** @type {Texture} */ (color ?? depth);
  gl.viewport(0, 0, width, height);
  if (!keep) gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  draw();
  gl.bindFramebuffer(frame, null);
  gl.deleteFramebuffer(framebuffer);
}

/**
 * Runs `draw` with capabilities such as gl.BLEND on. Between passes they are all off.
 * @param {GL} gl @param {number[]} capabilities @param {() => void} draw
 */
export function withEnabled(gl, capabilities, draw) {
  for (const capability of capabilities) gl.enable(capability);
  draw();
  for (const capability of capabilities) gl.disable(capability);
}

const PREAMBLE = `#version 300 es
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp sampler2DArray;
precision highp sampler2DShadow;
`;

export class Program {
  /** @param {GL} gl @param {string} source Both stages, told apart by `#ifdef VERTEX`. */
  constructor(gl, source) {
    this.gl = gl;
    this.handle = gl.createProgram();
    /** @type {[number, string][]} */
    const stages = [
      [gl.VERTEX_SHADER, '#define VERTEX\n#define varying out\n'],
      [gl.FRAGMENT_SHADER, '#define varying in\nout vec4 fragment;\n'],
    ];
    const shaders = stages.map(([stage, header]) => {
      const shader = /** @type {WebGLShader} */ (gl.createShader(stage));
      gl.shaderSource(shader, PREAMBLE + header + source);
      gl.compileShader(shader);
      gl.attachShader(this.handle, shader);
      return shader;
    });
    gl.linkProgram(this.handle);
    if (!gl.getProgramParameter(this.handle, gl.LINK_STATUS)) {
      const logs = shaders.map((shader) => gl.getShaderInfoLog(shader)).join('');
      throw new Error(`A shader did not compile: ${logs || gl.getProgramInfoLog(this.handle)}`);
    }
    const count = gl.getProgramParameter(this.handle, gl.ACTIVE_UNIFORMS);
    this.uniforms = Array.from({ length: count }, (_, index) => {
      const { name, type } = /** @type {WebGLActiveInfo} */ (
        gl.getActiveUniform(this.handle, index)
      );
      const location = gl.getUniformLocation(this.handle, name);
      return { name: name.replace('[0]', ''), type, location };
    });
  }

  /** Makes this the current program. @param {Uniforms} values Those it lacks are ignored. */
  use(values) {
    this.gl.useProgram(this.handle);
    this.set(values);
  }

  /** Changes some uniforms of the current program. @param {Uniforms} values */
  set(values) {
    const { gl } = this;
    let unit = 0;
    for (const { name, type, location } of this.uniforms) {
      const value = values[name];
      if (type === gl.SAMPLER_2D || type === gl.SAMPLER_2D_ARRAY || type === gl.SAMPLER_2D_SHADOW)
        unit++;
      if (value === undefined) continue;
      if (value instanceof Texture) {
        gl.activeTexture(gl.TEXTURE0 + unit);
        value.bind();
        gl.uniform1i(location, unit);
        gl.activeTexture(gl.TEXTURE0); // Unit 0 is kept for uploads.
      } else if (typeof value === 'number') {
        if (type === gl.FLOAT) gl.uniform1f(location, value);
        else gl.uniform1i(location, value);
      } else if (type === gl.FLOAT_VEC2) gl.uniform2fv(location, value);
      else if (type === gl.FLOAT_VEC3) gl.uniform3fv(location, value);
      else if (type === gl.FLOAT_VEC4) gl.uniform4fv(location, value);
      else gl.uniformMatrix4fv(location, false, value);
    }
  }
}

/**
 * Fetches a .glsl file from shaders/, with its `#include "file"` lines filled in.
 * @param {string} file
 * @param {Map<string, Promise<string>>} files The fetches so far.
 * @returns {Promise<string>}
 */
export async function loadShader(file, files) {
  if (!files.has(file)) files.set(file, getText(new URL(`../shaders/${file}`, import.meta.url)));
  const source = /** @type {string} */ (await files.get(file));
  const parts = source.split(/^#include "(.+)"$/m); // Text and file names alternate.
  const filled = parts.map((part, index) => (index % 2 ? loadShader(part, files) : part));
  return (await Promise.all(filled)).join('');
}
