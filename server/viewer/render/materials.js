// The ground's fine detail, made in code. Each of the world's four materials gets a repeating
// pattern, chosen by its name, in one channel of three layers: tone, and slope along u and v.
import { clamp, linearColor, mix, randomStream, wrap } from '../math.js';
import { Texture } from './gl.js';

/** @typedef {(u: number, v: number) => number} Pattern About -1 to 1; repeats at 1. */

const SIDE = 256;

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
 * The first style whose name matches is used. `tone` and `bump` are strengths; `far` is the share
 * of them kept at the scale of hillsides; `blades` grows grass.
 */
const STYLES = [
  { name: /sandstone|mesa|clay/, tone: 0.4, bump: 1, far: 0.8, blades: 0,
    make: () => blend(noise(2, 23), crags(4), 0.7) },
  { name: /stone|rock|cliff|granite|basalt/, tone: 0.65, bump: 2.4, far: 1, blades: 0,
    make: () => blend(crags(4), noise(3, 17), 0.25) },
  { name: /snow|ice|salt/, tone: 0.04, bump: 0.45, far: 0.5, blades: 0,
    make: () => fractal(4, 0.5) },
  { name: /sand|dune|beach/, tone: 0.13, bump: 0.4, far: 0.12, blades: 0,
    make: () => blend(ripples(), fractal(5, 0.9), 0.4) },
  { name: /grass|meadow|moss|jungle/, tone: 0.36, bump: 0.3, far: 0.4, blades: 1,
    make: () => fractal(7, 0.85) },
  { name: /scrub|heath|tundra/, tone: 0.45, bump: 0.4, far: 0.4, blades: 0.3,
    make: () => fractal(7, 0.85) },
  { name: /(?:)/, tone: 0.38, bump: 0.6, far: 0.4, blades: 0.06, make: () => fractal(6, 0.75) },
];

/** @param {import('./gl.js').GL} gl @param {Pattern[]} patterns One for each channel. */
function patternTexture(gl, patterns) {
  const layers = [0, 1, 2].map(() => new Uint8Array(4 * SIDE * SIDE));
  /** @param {number} value */
  const toByte = (value) => clamp(Math.round(127.5 + 127.5 * value), 0, 255);
  patterns.forEach((pattern, channel) => {
    const values = Float32Array.from({ length: SIDE * SIDE }, (_, texel) =>
      pattern((texel % SIDE) / SIDE, Math.floor(texel / SIDE) / SIDE));
    const mean = values.reduce((sum, value) => sum + value) / values.length;
    /** @type {(i: number, j: number) => number} */
    const at = (i, j) => values[wrap(j, SIDE) * SIDE + wrap(i, SIDE)];
    for (let j = 0, byte = channel; j < SIDE; j++) {
      for (let i = 0; i < SIDE; i++, byte += 4) {
        layers[0][byte] = toByte(at(i, j) - mean);
        layers[1][byte] = toByte(1.5 * (at(i + 1, j) - at(i - 1, j)));
        layers[2][byte] = toByte(1.5 * (at(i, j + 1) - at(i, j - 1)));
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
    const styles = materials.map(
      ({ name }) => STYLES[STYLES.findIndex((style) => style.name.test(name.toLowerCase()))]);
    this.uniforms = {
      uPatterns: patternTexture(gl, styles.map((style) => style.make())),
      // Clouds in the first channel, ripples in the second.
      uNoise: patternTexture(gl, [fractal(4, 0.56), fractal(9, 0.45)]),
      uMaterialColors: materials.flatMap(({ color }) => [...linearColor(color), 0]),
      uTones: styles.map((style) => style.tone),
      uBumps: styles.map((style) => style.bump),
      uFarShares: styles.map((style) => style.far),
      uBlades: styles.map((style) => style.blades),
    };
  }

  dispose() {
    this.uniforms.uPatterns.dispose();
    this.uniforms.uNoise.dispose();
  }
}
