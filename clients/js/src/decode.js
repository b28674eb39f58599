// Readers of the products. Their arrays are views of the bytes, unless those are not aligned.
import { bytesOf } from './arguments.js';
import { TerraindError } from './error.js';

/** @typedef {Uint8Array | ArrayBuffer} Bytes */

const HAS_TANGENTS = 1;
const IS_CLOCKWISE = 2;
const FURTHER_PACKS_SHIFT = 8;
const GLB_JSON_OFFSET = 20;
const GLB_CHUNK_HEADER_SIZE = 8;

const utf8 = new TextDecoder();

/** Gives a function that reads one array after another. @param {Bytes} file @param {string} what */
function arraysOf(file, what) {
  const view = bytesOf(`the ${what}`, file);
  const bytes = view.byteOffset % 8 ? new Uint8Array(view) : view;
  let next = 0;
  /**
   * @template T
   * @param {{new (buffer: ArrayBuffer, offset: number, count: number): T,
   *   BYTES_PER_ELEMENT: number}} Type
   * @param {number} count
   */
  return (Type, count, offset = next) => {
    next = offset + count * Type.BYTES_PER_ELEMENT;
    if (next > bytes.length) throw new TerraindError('invalid', `this is not a whole ${what}`);
    return new Type(/** @type {ArrayBuffer} */ (bytes.buffer), bytes.byteOffset + offset, count);
  };
}

/** @param {Bytes} file @returns {any} */
export function decodeJson(file) {
  const text = utf8.decode(bytesOf('the JSON', file));
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new TerraindError('invalid', 'this is not whole JSON', { cause });
  }
}

/** The samples of height.f32, water.f32 or density.f32. @param {Bytes} file */
export const decodeFloats = (file) =>
  arraysOf(file, '.f32 file')(Float32Array, Math.ceil(file.byteLength / 4));

/**
 * The arrays of a mesh.bin. Add `origin` to each position. `weights` are those of the first four
 * materials, and `furtherWeights` has such an array for each further four.
 * @param {Bytes} file
 */
export function decodeMesh(file) {
  const take = arraysOf(file, 'mesh.bin');
  const magic = utf8.decode(take(Uint8Array, 4));
  const [version] = take(Uint32Array, 1);
  if (magic !== 'TMSH' || version !== 1)
    throw new TerraindError('invalid', 'this is not a mesh.bin of version 1');
  const origin = /** @type {import('./types.js').Vec3} */ ([...take(Float64Array, 3)]);
  const [vertexCount, indexCount, surfaceIndexCount, flags] = take(Uint32Array, 4);

  return {
    origin,
    surfaceIndexCount,
    clockwise: Boolean(flags & IS_CLOCKWISE),
    positions: take(Float32Array, 3 * vertexCount),
    normals: take(Float32Array, 3 * vertexCount),
    uvs: take(Float32Array, 2 * vertexCount),
    colors: take(Uint8Array, 4 * vertexCount),
    weights: take(Uint8Array, 4 * vertexCount),
    tangents: flags & HAS_TANGENTS ? take(Float32Array, 4 * vertexCount) : null,
    indices: take(Uint32Array, indexCount),
    furtherWeights: Array.from({ length: (flags >> FURTHER_PACKS_SHIFT) & 3 }, () =>
      take(Uint8Array, 4 * vertexCount),
    ),
  };
}

/**
 * The triangles of a collider.glb, in as many parts as its 16-bit indices need.
 * @param {Bytes} file
 * @returns {{positions: Float32Array, indices: Uint16Array}[]}
 */
export function decodeCollider(file) {
  const take = arraysOf(file, 'collider.glb');
  if (utf8.decode(take(Uint8Array, 4)) !== 'glTF')
    throw new TerraindError('invalid', 'this is not a collider.glb');
  const [, , jsonSize] = take(Uint32Array, 3);
  const gltf = decodeJson(take(Uint8Array, jsonSize, GLB_JSON_OFFSET));
  if (gltf.extensionsRequired)
    throw new TerraindError('invalid', 'this collider.glb is compressed; ask for a plain one');

  /** @param {number} accessor @returns {[count: number, offset: number]} */
  function locate(accessor, width = 1) {
    const { count, bufferView } = gltf.accessors[accessor];
    const binary = GLB_JSON_OFFSET + jsonSize + GLB_CHUNK_HEADER_SIZE;
    return [width * count, binary + gltf.bufferViews[bufferView].byteOffset];
  }
  /** @type {{attributes: {POSITION: number}, indices: number}[]} */
  const primitives = gltf.meshes?.[0].primitives ?? [];
  if (primitives.some(({ attributes }) => Object.keys(attributes).length > 1))
    throw new TerraindError('invalid', 'this is a mesh.glb, and not a collider.glb');
  return primitives.map(({ attributes, indices }) => ({
    positions: take(Float32Array, ...locate(attributes.POSITION, 3)),
    indices: take(Uint16Array, ...locate(indices)),
  }));
}
