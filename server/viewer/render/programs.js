// Every shader program, compiled once for all worlds.
import { Program, loadShader } from './gl.js';

/** @typedef {Awaited<ReturnType<typeof loadPrograms>>} Programs */

const NAMES = /** @type {const} */ ([
  'sky', 'ground', 'glb', 'water', 'daylight', 'model', 'silhouette', 'caster', 'sprite', 'canopy',
  'grass', 'normals', 'currents',
]);

/** @param {import('./gl.js').GL} gl */
export async function loadPrograms(gl) {
  const files = new Map();
  const sources = await Promise.all(NAMES.map((name) => loadShader(`${name}.glsl`, files)));
  const entries = NAMES.map((name, index) => [name, new Program(gl, sources[index])]);
  return /** @type {Record<typeof NAMES[number], Program>} */ (Object.fromEntries(entries));
}
