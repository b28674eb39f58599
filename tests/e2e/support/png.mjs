// Grey and 8-bit RGB PNG files, sharing no code with the server's writer.
import assert from 'node:assert/strict';
import { deflateSync, gzipSync, inflateSync } from 'node:zlib';

const SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex');
const GREY = 0;
const RGB = 2;

/** Node 18 has no zlib.crc32, but gzip's trailer holds the same sum. */
function crc32(bytes) {
  return gzipSync(bytes, { level: 0 }).subarray(-8).readUInt32LE();
}

function* readChunks(file) {
  assert.deepEqual(file.subarray(0, 8), SIGNATURE);
  for (let at = 8; at < file.length;) {
    const end = at + 8 + file.readUInt32BE(at);
    assert.equal(file.readUInt32BE(end), crc32(file.subarray(at + 4, end)), "a chunk's CRC");
    yield { type: file.toString('latin1', at + 4, at + 8), data: file.subarray(at + 8, end) };
    at = end + 4;
  }
}

function paeth(left, up, corner) {
  const distance = (value) => Math.abs(left + up - corner - value);
  const nearer = distance(left) <= distance(up) ? left : up;
  return distance(nearer) <= distance(corner) ? nearer : corner;
}

const PREDICTORS = [() => 0, (left) => left, (_, up) => up, (left, up) => (left + up) >> 1, paeth];

function unfilter(filtered, height, rowSize, pixelSize) {
  assert.equal(filtered.length, height * (rowSize + 1));
  const bytes = Buffer.alloc(height * rowSize);
  const at = (i, j) => (i < 0 || j < 0 ? 0 : bytes[j * rowSize + i]);

  for (let j = 0; j < height; j++) {
    const row = filtered.subarray(j * (rowSize + 1));
    const predict = PREDICTORS[row[0]];
    for (let i = 0; i < rowSize; i++)
      bytes[j * rowSize + i] =
        row[i + 1] + predict(at(i - pixelSize, j), at(i, j - 1), at(i - pixelSize, j - 1));
  }
  return bytes;
}

/** Gives {width, height, channels, values}, and the types of the file's `chunks`. */
export function decodePng(file) {
  const chunks = [...readChunks(file)];
  const header = chunks[0].data;
  const [width, height] = [header.readUInt32BE(0), header.readUInt32BE(4)];
  const grey = header[9] === GREY;
  const deep = grey && header[8] === 16;
  assert.deepEqual([...header.subarray(8)], [deep ? 16 : 8, grey ? GREY : RGB, 0, 0, 0]);

  const packed = Buffer.concat(chunks.filter((c) => c.type === 'IDAT').map((c) => c.data));
  const pixelSize = deep ? 2 : grey ? 1 : 3;
  const bytes = unfilter(inflateSync(packed), height, width * pixelSize, pixelSize);
  const values = deep ? new Uint16Array(bytes.swap16().buffer) : new Uint8Array(bytes.buffer);
  return { width, height, channels: grey ? 1 : 3, values, chunks: chunks.map((c) => c.type) };
}

function bigEndian(value) {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

function writeChunk(type, data) {
  const content = Buffer.concat([Buffer.from(type), data]);
  return Buffer.concat([bigEndian(data.length), content, bigEndian(crc32(content))]);
}

/** A 16-bit grey image whose pixel (i, j) is level(i, j). It is stored, so its size is fixed. */
export function encodeGreyPng(width, height, level) {
  const rowSize = 1 + 2 * width;
  const rows = Buffer.alloc(height * rowSize);
  for (let j = 0; j < height; j++)
    for (let i = 0; i < width; i++) rows.writeUInt16BE(level(i, j), j * rowSize + 1 + 2 * i);

  const header = [bigEndian(width), bigEndian(height), Buffer.from([16, GREY, 0, 0, 0])];
  return Buffer.concat([
    SIGNATURE,
    writeChunk('IHDR', Buffer.concat(header)),
    writeChunk('IDAT', deflateSync(rows, { level: 0 })),
    writeChunk('IEND', Buffer.alloc(0)),
  ]);
}

/** What a reply holds, however it was compressed: a PNG's filtered rows, or else its own bytes. */
export function contentOf(body) {
  if (body.toString('latin1', 1, 4) !== 'PNG') return body;
  const parts = [];
  for (let at = 8; at < body.length; at += 12 + body.readUInt32BE(at))
    if (body.toString('latin1', at + 4, at + 8) === 'IDAT')
      parts.push(body.subarray(at + 8, at + 8 + body.readUInt32BE(at)));
  return inflateSync(Buffer.concat(parts));
}
