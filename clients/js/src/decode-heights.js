// A height.png with all 16 bits, of which a browser's own decoder keeps only 8.
import { bytesOf } from './arguments.js';
import { TerraindError, invalid } from './error.js';

const SIGNATURE_SIZE = 8;
const AROUND_CHUNK = 12;
const GREY_16 = 0x1000; // The header's bit depth and colour type.
const PIXEL_SIZE = 2;
const TOP_LEVEL = 65535;

const latin1 = new TextDecoder('latin1');

/** @param {string} why @param {unknown} [cause] */
const refusal = (why, cause) =>
  new TerraindError('invalid', `this is not a whole height.png: ${why}`, { cause });

/** @param {Uint8Array} bytes */
const viewOf = (bytes) => new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);

/** Their data by their type. @param {Uint8Array} file */
function chunksOf(file) {
  /** @type {Record<string, Uint8Array[] | undefined>} */
  const chunks = {};
  for (let at = SIGNATURE_SIZE; at + AROUND_CHUNK <= file.length;) {
    const size = viewOf(file).getUint32(at);
    const type = latin1.decode(file.subarray(at + 4, at + 8));
    (chunks[type] ??= []).push(file.subarray(at + 8, at + 8 + size));
    at += AROUND_CHUNK + size;
  }
  return chunks;
}

/** @param {Uint8Array[]} parts */
async function inflate(parts) {
  const packed = new Blob(/** @type {BlobPart[]} */ (parts)).stream();
  const plain = new Response(packed.pipeThrough(new DecompressionStream('deflate')));
  return new Uint8Array(await plain.arrayBuffer());
}

/** @param {number} filter @param {number} left @param {number} up @param {number} corner */
function predict(filter, left, up, corner) {
  if (filter < 4) return filter === 0 ? 0 : filter === 1 ? left : filter === 2 ? up : (left + up) >> 1;
  const toLeft = Math.abs(up - corner);
  const toUp = Math.abs(left - corner);
  const toCorner = Math.abs(left + up - 2 * corner);
  return toLeft <= toUp && toLeft <= toCorner ? left : toUp <= toCorner ? up : corner;
}

/** @param {Uint8Array} rows Each starts with its filter. @param {number} width */
function levelsOf(rows, width) {
  const rowSize = 1 + PIXEL_SIZE * width;
  const levels = new Uint16Array((rows.length / rowSize) * width);
  for (let at = 0, next = 0; at < rows.length;) {
    const filter = rows[at++];
    for (let i = 0, left = 0, corner = 0; i < width; i++, next++) {
      const up = next < width ? 0 : levels[next - width];
      const high = rows[at++] + predict(filter, left >> 8, up >> 8, corner >> 8);
      const low = rows[at++] + predict(filter, left & 255, up & 255, corner & 255);
      left = levels[next] = ((high & 255) << 8) | (low & 255);
      corner = up;
    }
  }
  return levels;
}

/** Level k is at `offset` + (`first` + k) · `step`. @param {Uint8Array} chunk A pCAL. */
function scaleOf(chunk) {
  const numbers = chunk.indexOf(0) + 1;
  const [, offset, span] = latin1.decode(chunk.subarray(numbers + 10)).split('\0').map(Number);
  return { offset, first: viewOf(chunk).getInt32(numbers), step: span / TOP_LEVEL };
}

/** @param {readonly number[] | string | null | undefined} range */
function scaleOfRange(range) {
  const [min, max] = `${range}`.split(',').map(Number);
  if (max > min) return { offset: min, first: 0, step: (max - min) / TOP_LEVEL };
  throw invalid('range', range, '[min, max] or X-Height-Range, for a height.png without step');
}

/**
 * The heights of a height.png in metres, the north row first.
 * @param {Uint8Array | ArrayBuffer} file
 * @param {readonly number[] | string | null} [range] The heights of levels 0 and 65535, or the
 *   header X-Height-Range. A file that was asked for with `step` says them itself.
 */
export async function decodeHeights(file, range) {
  const { IHDR, IDAT, IEND, pCAL } = chunksOf(bytesOf('the height.png', file));
  if (!IHDR || !IDAT || !IEND) throw refusal('it is cut short, or no PNG');
  const header = viewOf(IHDR[0]);
  const [width, height] = [header.getUint32(0), header.getUint32(4)];
  if (header.getUint16(8) !== GREY_16) throw refusal('it is not 16-bit grey');

  const scale = pCAL ? scaleOf(pCAL[0]) : scaleOfRange(range);
  const rows = await inflate(IDAT).catch((cause) => {
    throw refusal('its pixels are damaged', cause);
  });
  if (rows.length !== height * (1 + PIXEL_SIZE * width)) throw refusal('its pixels are damaged');

  const { offset, first, step } = scale;
  const levels = levelsOf(rows, width);
  const heights = new Float32Array(levels.length);
  for (let k = 0; k < levels.length; k++) heights[k] = offset + (first + levels[k]) * step;
  return { width, height, step, heights };
}
