// The ground's fine detail, made in code. Each of the world's materials gets a repeating pattern,
// chosen by its name. A pack of four has a channel each in three layers: tone, and slope along u
// and v.
import { clamp, linearColor, mix, randomStream, wrap } from '../math.js';
import { Texture } from './gl.js';

/** @typedef {(u: number, v: number) => number} Pattern About -1 to 1; repeats at 1. */

const SIDE = 256;
const MAX_MATERIALS = 16;

/** Smooth value noise. @param {number} columns @param {number} rows @returns {Pattern} */
function noise(columns, rows = columns) {
  const random = randomStream(`noise ${columns} ${rows}`);
  const lattice = Float32Array.from({ length: columns * rows }, () => 2 * random() - 1);
  /** @type {(i: number, j: number) => number} */
  const at = (i, j) => lattice[wrap(j, rows) * columns + wrap(i, columns)];
  /** @param {number} t */
  const ease = (t) => t * t * (3 - 2 * t);
  return (u, v) => {
    const i = Math.floor(u * columns);
    const j = Math.floor(v * rows);
    const across = ease(u * columns - i);
    const top = mix(at(i, j), at(i + 1, j), across);
    return mix(top, mix(at(i, j + 1), at(i + 1, j + 1), across), ease(v * rows - j));
  };
}

/** Octaves of noise. @param {number} cells @param {number} gain @returns {Pattern} */
function fractal(cells, gain) {
  /** @type {Pattern[]} */
  const octaves = [];
  for (let count = cells; count <= SIDE / 2; count = 2 * count + 1) octaves.push(noise(count));
  return (u, v) => 0.6 * octaves.reduceRight((sum, octave) => sum * gain + octave(u, v), 0);
}

/** Folded noise, with sharp crests like broken rock. @param {number} cells @returns {Pattern} */
function crags(cells) {
  const warp = fractal(7, 0.5);
  const folds = [1, 2, 4, 8, 16].map((factor) => noise(cells * factor + 1));
  return (u, v) => {
    const shift = 0.05 * warp(u, v);
    const sum = folds.reduceRight(
      (finer, fold) => 0.56 * finer + 0.4 - Math.abs(fold(u + shift, v - shift)), 0);
    return 1.1 * sum;
  };
}

/** @type {(a: Pattern, b: Pattern, share: number) => Pattern} */
const blend = (a, b, share) => (u, v) => a(u, v) + share * b(u, v);

/** @returns {Pattern} */
function ripples() {
  const drift = fractal(3, 0.4);
  return (u, v) => 0.25 * Math.sin(2 * Math.PI * (13 * u + 5 * v + 1.6 * drift(u, v)));
}

/**
 * One value for each of scattered cells, from the distances to the two nearest centres, in cells.
 * @param {number} cells @param {(near: number, next: number, chance: number) => number} shape
 * @returns {Pattern}
 */
function cellular(cells, shape) {
  const random = randomStream(`cells ${cells}`);
  const centres = Array.from({ length: cells * cells }, () => [random(), random(), random()]);
  return (u, v) => {
    const [x, y] = [u * cells, v * cells];
    let [near, next, chance] = [9, 9, 0];
    for (let j = Math.floor(y) - 1; j <= y + 1; j++) {
      for (let i = Math.floor(x) - 1; i <= x + 1; i++) {
        const centre = centres[wrap(j, cells) * cells + wrap(i, cells)];
        const distance = Math.sqrt((i + centre[0] - x) ** 2 + (j + centre[1] - y) ** 2);
        next = Math.min(next, Math.max(near, distance));
        if (distance < near) [near, chance] = [distance, centre[2]];
      }
    }
    return shape(near, next, chance);
  };
}

/** Rounded stones of mixed tones, with dark gaps. @param {number} cells */
const stones = (cells) =>
  cellular(cells, (near, next, chance) => 0.7 * Math.min(3 * (next - near), 1) + 0.5 * chance);

/** Thin dark lines between plates. @param {number} cells */
const cracks = (cells) => cellular(cells, (near, next) => 0.5 * Math.min(14 * (next - near), 1));

/** Small patches that overlap, like fallen leaves. @param {number} cells */
const flakes = (cells) => cellular(cells, (near, _, chance) => 0.9 * chance - 0.4 * near);

/** Soft mounds. @param {number} cells */
const cushions = (cells) => cellular(cells, (near) => -0.9 * near * near);

const DIRT = { name: /dirt|soil|earth/, tone: 0.38, bump: 0.6, far: 0.4, blades: 0.06,
  make: () => fractal(6, 0.75) };

/**
 * The first style whose name matches is used, or else dirt. `tone` and `bump` are strengths;
 * `far` is the share of them kept at the scale of hillsides; `blades` grows grass.
 */
const STYLES = [
  { name: /sandstone|mesa|clay/, tone: 0.4, bump: 1, far: 0.8, blades: 0,
    make: () => blend(noise(2, 23), crags(4), 0.7) },
  { name: /scree|talus|rubble|moraine/, tone: 0.4, bump: 0.7, far: 0.15, blades: 0,
    make: () => blend(fractal(9, 0.85), stones(25), 0.7) },
  { name: /gravel|shingle|pebble|cobble/, tone: 0.4, bump: 0.6, far: 0.08, blades: 0,
    make: () => blend(stones(43), fractal(5, 0.7), 0.4) },
  { name: /road|path|track|trail|asphalt/, tone: 0.2, bump: 0.25, far: 0.1, blades: 0,
    make: () => blend(fractal(5, 0.9), stones(61), 0.4) },
  { name: /stone|rock|cliff|granite|basalt/, tone: 0.65, bump: 2.4, far: 1, blades: 0,
    make: () => blend(crags(4), noise(3, 17), 0.25) },
  { name: /(?:^|[_-])ice|glacier/, tone: 0.22, bump: 0.5, far: 0.7, blades: 0,
    make: () => blend(noise(3, 11), cracks(4), 1.2) },
  { name: /snow|salt/, tone: 0.04, bump: 0.45, far: 0.5, blades: 0,
    make: () => fractal(4, 0.5) },
  { name: /sand|dune|beach/, tone: 0.13, bump: 0.4, far: 0.12, blades: 0,
    make: () => blend(ripples(), fractal(5, 0.9), 0.4) },
  { name: /mud|peat|swamp|marsh|bog/, tone: 0.34, bump: 0.3, far: 0.35, blades: 0.25,
    make: () => blend(fractal(5, 0.55), cushions(15), 0.4) },
  { name: /litter|forest|floor|lea(?:f|ves)|needle/, tone: 0.5, bump: 0.45, far: 0.15, blades: 0.25,
    make: () => blend(flakes(37), fractal(5, 0.7), 0.6) },
  { name: /moss|tundra|lichen/, tone: 0.4, bump: 0.6, far: 0.3, blades: 0.3,
    make: () => blend(fractal(7, 0.8), cushions(9), 0.7) },
  { name: /steppe|savanna|prairie|sedge/, tone: 0.36, bump: 0.35, far: 0.35, blades: 0.8,
    make: () => blend(fractal(7, 0.9), cushions(17), 0.5) },
  { name: /grass|meadow|jungle/, tone: 0.36, bump: 0.3, far: 0.4, blades: 1,
    make: () => fractal(7, 0.85) },
  { name: /scrub|heath/, tone: 0.45, bump: 0.4, far: 0.4, blades: 0.3,
    make: () => fractal(7, 0.85) },
  DIRT,
];

/** @param {string} material */
export const lookOfMaterial = (material) =>
  STYLES.find(({ name }) => name.test(material.toLowerCase()));

/** @param {import('./gl.js').GL} gl @param {Pattern[]} patterns */
function patternTexture(gl, patterns) {
  const layers = Array.from({ length: 3 * Math.ceil(patterns.length / 4) },
    () => new Uint8Array(4 * SIDE * SIDE));
  /** @param {number} value */
  const toByte = (value) => clamp(Math.round(127.5 + 127.5 * value), 0, 255);
  patterns.forEach((pattern, index) => {
    const [tones, alongU, alongV] = layers.slice(3 * Math.floor(index / 4));
    const values = Float32Array.from({ length: SIDE * SIDE }, (_, texel) =>
      pattern((texel % SIDE) / SIDE, Math.floor(texel / SIDE) / SIDE));
    const mean = values.reduce((sum, value) => sum + value) / values.length;
    /** @type {(i: number, j: number) => number} */
    const at = (i, j) => values[wrap(j, SIDE) * SIDE + wrap(i, SIDE)];
    for (let j = 0, byte = index % 4; j < SIDE; j++) {
      for (let i = 0; i < SIDE; i++, byte += 4) {
        tones[byte] = toByte(at(i, j) - mean);
        alongU[byte] = toByte(1.5 * (at(i + 1, j) - at(i - 1, j)));
        alongV[byte] = toByte(1.5 * (at(i, j + 1) - at(i, j - 1)));
      }
    }
  });
  const texture = new Texture(gl, gl.RGBA8, [SIDE, SIDE, layers.length], { mipmaps: true });
  layers.forEach((bytes, layer) => texture.write([0, 0, layer], SIDE, gl.RGBA, bytes));
  texture.buildMipmaps();
  return texture;
}

export class Materials {
  /** @param {import('./gl.js').GL} gl @param {import('../stream/api.js').World['materials']} materials */
  constructor(gl, materials) {
    const styles = materials.map(({ name }) => lookOfMaterial(name) ?? DIRT);
    /** @type {(values: number[], each?: number) => number[]} */
    const padded = (values, each = 1) =>
      Array.from({ length: each * MAX_MATERIALS }, (_, at) => values[at] ?? 0);
    this.uniforms = {
      uPatterns: patternTexture(gl, styles.map((style) => style.make())),
      // Clouds in the first channel, ripples in the second.
      uNoise: patternTexture(gl, [fractal(4, 0.56), fractal(9, 0.45)]),
      uMaterialColors: padded(materials.flatMap(({ color }) => [...linearColor(color), 0]), 4),
      uTones: padded(styles.map((style) => style.tone)),
      uBumps: padded(styles.map((style) => style.bump)),
      uFarShares: padded(styles.map((style) => style.far)),
      uBlades: padded(styles.map((style) => style.blades)),
    };
  }

  dispose() {
    this.uniforms.uPatterns.dispose();
    this.uniforms.uNoise.dispose();
  }
}
