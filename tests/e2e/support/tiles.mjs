// Tiles by address, decoded.
import assert from 'node:assert/strict';
import { decodeGlb } from './glb.mjs';
import { get } from './http.mjs';
import { decodePng } from './png.mjs';

export const RASTERS = [
  'height.png',
  'height.r16',
  'height.f32',
  'water.f32',
  'normal.png',
  'weights.png',
  'color.png',
  'materials.png',
];
export const PRODUCTS = [...RASTERS, 'mesh.glb', 'objects.json', 'rivers.json'];

export const tilePath = (world, [lod, x, z], product) =>
  `/v1/worlds/${world}/tiles/${lod}/${x}/${z}/${product}`;

function decodeSquare(ArrayType, bytes) {
  const values = new ArrayType(new Uint8Array(bytes).buffer);
  const side = Math.sqrt(values.length);
  assert.ok(Number.isInteger(side), `${values.length} samples make no square`);
  return { width: side, height: side, channels: 1, values };
}

const DECODERS = {
  png: decodePng,
  r16: (bytes) => decodeSquare(Uint16Array, bytes),
  f32: (bytes) => decodeSquare(Float32Array, bytes),
  glb: decodeGlb,
  json: JSON.parse,
};

/** A product may have a query. Every raster comes as {width, height, channels, values}. */
export async function readTile(daemon, world, address, product) {
  const { body } = await get(daemon, tilePath(world, address, product));
  return DECODERS[/\.(\w+)/.exec(product)[1]](body);
}

/** The channels of a raster's sample in column i and row j. */
export function sampleAt({ width, channels, values }, i, j) {
  const start = (j * width + i) * channels;
  return [...values.subarray(start, start + channels)];
}

export const row = (raster, j) =>
  Array.from({ length: raster.width }, (_, i) => sampleAt(raster, i, j));
export const column = (raster, i) =>
  Array.from({ length: raster.height }, (_, j) => sampleAt(raster, i, j));

/** The height at (x, z), in samples, where a cell is split from (i + 1, j) to (i, j + 1). */
export function groundAt(heights, x, z) {
  const [i, j] = [x, z].map((along) => Math.min(Math.floor(along), heights.width - 2));
  const [u, v] = [x - i, z - j];
  const h = (di, dj) => sampleAt(heights, i + di, j + dj)[0];
  return u + v <= 1
    ? h(0, 0) * (1 - u - v) + h(1, 0) * u + h(0, 1) * v
    : h(1, 1) * (u + v - 1) + h(1, 0) * (1 - v) + h(0, 1) * (1 - u);
}

/** Compares two numbers, or two lists of them. */
export function assertNear(actual, expected, tolerance) {
  const [found, wanted] = [[actual].flat(), [expected].flat()];
  if (!wanted.every((value, i) => Math.abs(found[i] - value) <= tolerance))
    assert.fail(`${actual} is not within ${tolerance} of ${expected}`);
}
