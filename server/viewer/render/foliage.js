// Cut-out pictures of twigs, painted in greys that a model's colour tints.
import { randomStream } from '../math.js';
import { Texture } from './gl.js';

/** @typedef {OffscreenCanvasRenderingContext2D} Brush Paints in a unit square, stem at y = 0. */

const SIDE = 256;

/** The layers of the texture. */
export const Leaf = { NEEDLES: 0, BROAD: 1, FROND: 2, BLADES: 3 };

/** @param {number} brightness */
const grey = (brightness) => `hsl(0 0% ${100 * brightness}%)`;

/** @type {(brush: Brush, x: number, y: number, angle: number, length: number) => void} */
function stroke(brush, x, y, angle, length) {
  brush.beginPath();
  brush.moveTo(x, y);
  brush.lineTo(x + Math.sin(angle) * length, y + Math.cos(angle) * length);
  brush.stroke();
}

/** @param {Brush} brush @param {() => number} random */
function paintNeedles(brush, random) {
  brush.lineWidth = 0.012;
  for (let y = 0.04; y < 0.92; y += 0.055) {
    for (const side of [-1, 1]) {
      const angle = side * (0.95 - 0.5 * y + 0.2 * random());
      const outline = Math.min(3 * y + 0.3, 1.25 * (0.95 - y));
      const length = (0.08 + 0.48 * outline) * (1 - 0.3 * random());
      for (let along = 0; along < length; along += 0.012) {
        brush.strokeStyle = grey(0.5 + (0.3 * along) / length + 0.2 * random());
        const [twigX, twigY] = [0.5 + Math.sin(angle) * along, y + Math.cos(angle) * along];
        for (const fan of [-0.8, 0.8]) stroke(brush, twigX, twigY, angle + fan * random(), 0.045);
      }
    }
  }
}

/** @param {Brush} brush @param {() => number} random */
function paintBroadLeaves(brush, random) {
  for (let leaf = 0; leaf < 210; leaf++) {
    const [angle, reach] = [2 * Math.PI * random(), 0.44 * random() ** 0.6];
    brush.fillStyle = grey(0.55 + 0.45 * random());
    brush.beginPath();
    const [x, y] = [0.5 + reach * Math.cos(angle), 0.5 + reach * Math.sin(angle)];
    brush.ellipse(x, y, 0.04, 0.021, angle + 2 * random() - 1, 0, 2 * Math.PI);
    brush.fill();
  }
}

/** @param {Brush} brush @param {() => number} random */
function paintFrond(brush, random) {
  brush.lineWidth = 0.02;
  for (let y = 0.08; y < 0.92; y += 0.028) {
    brush.strokeStyle = grey(0.7 + 0.3 * random());
    const length = 0.5 * Math.sin(Math.PI * (0.12 + 0.85 * y));
    for (const side of [-1, 1]) stroke(brush, 0.5, y, side * (1.35 - 0.4 * y), length);
  }
  stroke(brush, 0.5, 0, 0, 0.97);
}

/** @param {Brush} brush @param {() => number} random */
function paintBlades(brush, random) {
  for (let blade = 0; blade < 34; blade++) {
    const [x, length] = [0.25 + 0.5 * random(), 0.55 + 0.43 * random()];
    const tip = x + (x - 0.5) * 0.7 + 0.14 * (random() - 0.5);
    brush.fillStyle = grey(0.65 + 0.35 * random());
    brush.beginPath();
    brush.moveTo(x - 0.016, 0);
    brush.quadraticCurveTo(x - 0.016, 0.6 * length, tip, length);
    brush.quadraticCurveTo(x + 0.016, 0.6 * length, x + 0.016, 0);
    brush.fill();
  }
}

/** @param {import('./gl.js').GL} gl */
export function foliageTexture(gl) {
  const painters = [paintNeedles, paintBroadLeaves, paintFrond, paintBlades];
  const options = { mipmaps: true, wrap: gl.CLAMP_TO_EDGE };
  const texture = new Texture(gl, gl.RGBA8, [SIDE, SIDE, painters.length], options);
  painters.forEach((paint, layer) => {
    const canvas = new OffscreenCanvas(SIDE, SIDE);
    const brush = /** @type {Brush} */ (canvas.getContext('2d', { willReadFrequently: true }));
    brush.scale(SIDE, SIDE);
    paint(brush, randomStream(`foliage ${layer}`));
    // Premultiplied, so that the gaps do not darken the mipmaps.
    const { data } = brush.getImageData(0, 0, SIDE, SIDE);
    const pixels = Uint8Array.from(data, (value, at) =>
      at % 4 === 3 ? value : (value * data[at | 3]) / 255);
    texture.write([0, 0, layer], SIDE, gl.RGBA, pixels);
  });
  texture.buildMipmaps();
  return texture;
}
