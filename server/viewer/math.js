// Small numeric helpers. JavaScript's doubles hold any position in the world to a micrometre.

/** @typedef {[number, number, number]} Vec3 */

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(a: number, b: number, t: number) => number} */
export const mix = (a, b, t) => a + (b - a) * t;

/** The remainder that is never negative. @type {(value: number, period: number) => number} */
export const wrap = (value, period) => value - Math.floor(value / period) * period;

/** @type {(a: Vec3, b: Vec3) => Vec3} */
export const add = (a, b) => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];

/** @type {(a: Vec3, b: Vec3) => Vec3} */
export const subtract = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];

/** @type {(a: Vec3, factor: number) => Vec3} */
export const scale = (a, factor) => [a[0] * factor, a[1] * factor, a[2] * factor];

/** @type {(a: Vec3, b: Vec3) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vec3, b: Vec3) => Vec3} */
export const cross = (a, b) => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

/** @type {(a: Vec3) => Vec3} */
export const normalize = (a) => scale(a, 1 / (Math.hypot(...a) || 1));

/** @type {(degrees: number) => number} */
export const radians = (degrees) => (degrees * Math.PI) / 180;

/**
 * The unit vector of a compass heading (0 is north, 90 east) and a pitch, both in degrees.
 * @type {(heading: number, pitch: number) => Vec3}
 */
export const direction = (heading, pitch) => [
  Math.sin(radians(heading)) * Math.cos(radians(pitch)),
  Math.sin(radians(pitch)),
  -Math.cos(radians(heading)) * Math.cos(radians(pitch)),
];

/** A repeatable stream of numbers in [0, 1), seeded by a name. @param {string} name */
export function randomStream(name) {
  let state = 1;
  for (const letter of name) state = Math.imul(state, 31) + letter.charCodeAt(0);
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}

/** The linear colour of an sRGB "#rrggbb". @type {(hex: string) => Vec3} */
export function linearColor(hex) {
  /** @param {number} start */
  const channel = (start) => {
    const value = parseInt(hex.slice(start, start + 2), 16) / 255;
    return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
  };
  return [channel(1), channel(3), channel(5)];
}
