// What the package exports everywhere, beside `open`.
export { decodeCollider, decodeFloats, decodeJson, decodeMesh } from './decode.js';
export { decodeHeights } from './decode-heights.js';
export { TerraindError } from './error.js';
export { tileSide, tilesWithin, touchesChunk, touchesTile } from './grid.js';
export * from './types.js';
export { World } from './world.js';
