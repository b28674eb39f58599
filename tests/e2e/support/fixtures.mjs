// Daemons and recipes that last for one test.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startDaemon, temporaryFolder } from '../daemon.mjs';

/** Small tiles that hold some of everything: water, cliffs, snow, and both sorts of object. */
export const RUGGED = {
  tile_size: 32,
  spacing: 2,
  layers: [
    {
      type: 'noise',
      wavelength: 50,
      amplitude: 20,
      octaves: 4,
      base: 3,
      warp: { wavelength: 90, distance: 6 },
    },
    { type: 'noise', wavelength: 3e5, amplitude: 2, octaves: 2, form: 'ridged' },
  ],
  climate: { temperature: 4, temperature_swing: 0, cooling: 500 },
  objects: [
    { kind: 'pine', radius: 1, per_hectare: 300, variants: [{ name: 'old' }, { name: 'young' }] },
    { kind: 'hut', radius: 3, per_tile: [1, 2] },
  ],
};

/** The same, with two pads and a road that crosses many inlets. */
export const ROADS = {
  ...RUGGED,
  features: [
    { type: 'pad', center: [0, 30], radius: 10, name: 'camp' },
    { type: 'pad', center: [30, 60], size: [20, 10], yaw: 1, shoulder: 5, material: 'stone' },
    { type: 'path', points: [[0, 30], [500, 8, 30]], material: 'dirt' },
  ],
};

/** A recipe for level ground. */
export const plateau = (height) => ({
  tile_size: 16,
  layers: [{ type: 'noise', amplitude: 0, base: height }],
});

/** Writes text and bytes as they are, and anything else as JSON. Returns the file's path. */
export function save(folder, name, content) {
  const raw = typeof content === 'string' || Buffer.isBuffer(content);
  writeFileSync(join(folder, name), raw ? content : JSON.stringify(content));
  return join(folder, name);
}

/**
 * Starts a daemon that must stop cleanly when the test `t` ends. It takes startDaemon's options and
 * `recipes`, by name; the result's `recipes` is their folder.
 */
export async function serve(t, { recipes = { rugged: RUGGED }, args = [], ...options } = {}) {
  const folder = temporaryFolder();
  for (const [name, recipe] of Object.entries(recipes)) save(folder, `${name}.json`, recipe);

  const daemon = await startDaemon({ args: ['--recipes', folder, ...args], ...options });
  t.after(async () => assert.equal(await daemon.stop(), 0, daemon.log()));
  return { ...daemon, recipes: folder };
}

/** Waits until a condition holds. The deadline is only there to turn a hang into a failure. */
export async function until(condition, limitMs = 60_000) {
  for (const deadline = Date.now() + limitMs; !(await condition()); await sleep(5))
    assert.ok(Date.now() < deadline, `never came true: ${condition}`);
}
