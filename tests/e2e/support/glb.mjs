// Binary glTF: reading it, and having Khronos's validator judge it.
import assert from 'node:assert/strict';
import validator from 'gltf-validator';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';

export const UNSIGNED_SHORT = 5123;

const COMPONENTS = {
  5120: { size: 1, read: 'readInt8', one: 127 },
  5121: { size: 1, read: 'readUInt8', one: 255 },
  [UNSIGNED_SHORT]: { size: 2, read: 'readUInt16LE', one: 65535 },
  5125: { size: 4, read: 'readUInt32LE' },
  5126: { size: 4, read: 'readFloatLE' },
};
const WIDTHS = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4 };

function readAccessor(json, binary, index) {
  const accessor = json.accessors[index];
  const view = json.bufferViews[accessor.bufferView];
  const { size, read, one } = COMPONENTS[accessor.componentType];
  const width = WIDTHS[accessor.type];
  const start = (view.byteOffset ?? 0) + (accessor.byteOffset ?? 0);
  const stride = view.byteStride ?? size * width;

  return Array.from({ length: accessor.count }, (_, i) => {
    const element = [];
    for (let c = 0; c < width; c++)
      element.push(binary[read](start + i * stride + c * size) / (accessor.normalized ? one : 1));
    return width === 1 ? element[0] : element;
  });
}

function readPrimitive(json, binary, primitive) {
  const vertices = [];
  for (const [name, accessor] of Object.entries(primitive.attributes))
    readAccessor(json, binary, accessor).forEach(
      (value, i) => ((vertices[i] ??= {})[name] = value),
    );

  const corners = readAccessor(json, binary, primitive.indices).map((i) => vertices[i]);
  const triangles = Array.from({ length: corners.length / 3 }, (_, i) =>
    corners.slice(3 * i, 3 * i + 3),
  );
  return { vertices, triangles };
}

/** The file's JSON chunk alone. */
export function glbJson(file) {
  assert.equal(file.toString('latin1', 0, 4), 'glTF');
  assert.equal(file.readUInt32LE(8), file.length);
  return JSON.parse(file.subarray(20, 20 + file.readUInt32LE(12)));
}

/** Gives {json, origin, vertices, triangles} of all primitives. A vertex is {POSITION, ...}. */
export function decodeGlb(file) {
  const json = glbJson(file);
  const binary = file.subarray(28 + file.readUInt32LE(12));
  const parts = json.meshes[0].primitives.map((p) => readPrimitive(json, binary, p));
  return {
    json,
    origin: json.nodes[0].translation,
    vertices: parts.flatMap((part) => part.vertices),
    triangles: parts.flatMap((part) => part.triangles),
  };
}

/** The same file without EXT_meshopt_compression, by the decoder that three.js ships. */
export async function expandGlb(file) {
  const json = glbJson(file);
  if (!json.extensionsRequired) return file;
  await MeshoptDecoder.ready;
  const packed = file.subarray(28 + file.readUInt32LE(12));
  const binary = Buffer.alloc(json.buffers[1].byteLength);
  for (const view of json.bufferViews) {
    const { byteOffset, byteLength, count, byteStride, mode, filter } = view.extensions.EXT_meshopt_compression;
    const source = packed.subarray(byteOffset, byteOffset + byteLength);
    MeshoptDecoder.decodeGltfBuffer(binary.subarray(view.byteOffset), count, byteStride, source, mode, filter);
    Object.assign(view, { buffer: 0, extensions: undefined });
  }
  json.buffers = [{ byteLength: binary.length }];
  json.extensionsUsed = json.extensionsRequired = ['KHR_mesh_quantization'];

  const text = JSON.stringify(json);
  const padded = Buffer.from(text.padEnd(4 * Math.ceil(text.length / 4)));
  const words = (...values) => Buffer.from(new Uint32Array(values).buffer);
  const head = [Buffer.from('glTF'), words(2, 28 + padded.length + binary.length, padded.length)];
  return Buffer.concat([...head, Buffer.from('JSON'), padded, words(binary.length), Buffer.from('BIN\0'), binary]);
}

/** Points out of a triangle's front, and is twice its area long. */
export function faceNormal(triangle) {
  const [a, b, c] = triangle.map((vertex) => vertex.POSITION);
  const [u, v] = [b, c].map((corner) => corner.map((value, axis) => value - a[axis]));
  return [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
}

/** COLOR_0 for three sRGB bytes. */
export function linearColor(levels) {
  const linear = (c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
  return [...levels.map((level) => linear(level / 255)), 1];
}

/** Asserts that the validator has no error and no warning. */
export async function assertValidGlb(file) {
  const { issues } = await validator.validateBytes(new Uint8Array(file), { maxIssues: 100 });
  const WARNING = 1;
  assert.deepEqual(
    issues.messages.filter((message) => message.severity <= WARNING),
    [],
  );
  assert.equal(issues.truncated, false);
}
