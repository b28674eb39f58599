// What every build of the library must do.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, run, temporaryFolder } from '../e2e/daemon.mjs';
import { ROADS, RUGGED, save } from '../e2e/support/fixtures.mjs';
import { contentOf, encodeGreyPng } from '../e2e/support/png.mjs';

/** The names of the functions in the header, in order. */
export const FUNCTIONS = [
  ...readFileSync(join(ROOT, 'core/terraind.h'), 'utf8').matchAll(/^TERRAIND_API .*?(\w+)\(/gm),
]
  .map((match) => match[1])
  .sort();

const PICTURE = encodeGreyPng(8, 8, (i, j) => 999 * i * j);

/** @param {Buffer} png */
export const pictured = (png) => ({
  layers: [{ type: 'image', image: `data:image/png;base64,${png.toString('base64')}` }],
});

/** Each is a recipe and a path. Between them they read and print numbers in every way we have. */
const PRODUCTS = [
  ['alpine', 'tiles/0/-20/16/height.f32'],
  ['alpine', 'tiles/4/-2/1/rivers.json'],
  ['caverns', 'tiles/0/0/0/chunks.json'],
  ['caverns', 'chunks/0/0/0/0/mesh.glb'],
  [RUGGED, 'tiles/0/0/0/mesh.glb?error=0.25'],
  [RUGGED, 'tiles/0/0/0/objects.json'],
  [RUGGED, 'tiles/0/0/0/height.png'],
  [RUGGED, 'tiles/0/0/0/color.png'],
  [ROADS, 'tiles/0/0/0/features.json'],
  [RUGGED, 'point?x=1.7&z=-0.3'],
  [{ layers: [{ type: 'noise', amplitude: 1e-39 }] }, 'tiles/0/0/0/height.f32'],
  [{ layers: [{ type: 'noise', amplitude: 1e-7 }] }, 'point?x=1.7&z=-0.3'],
  [pictured(PICTURE), 'tiles/0/0/0/height.f32'],
];

/** Each is a recipe, a path, and the library's refusal. */
const REFUSALS = [
  [{ spacing: -0.5 }, '', /spacing is -0\.5, but must be a number from 0\.\d+ to /],
  [{ SPACING: 1 }, '', /id you mean "spacing"/],
  ['hills', 'point?x=1,5&z=0', /x is "1,5", but must be a number/],
  [pictured(PICTURE.subarray(0, 60)), '', /the PNG cannot be read: it is cut short/],
];

const textOf = (recipe) => (typeof recipe === 'string' ? recipe : JSON.stringify(recipe));

/**
 * Compares a build of the library with the daemon.
 * @param {(recipe: string, seed: string, path: string) => Buffer} get Gives the bytes, or throws.
 */
export function assertSameAsDaemon(get) {
  const recipes = temporaryFolder();
  for (const [recipe, path] of PRODUCTS) {
    const name = typeof recipe === 'string' ? recipe : 'own';
    if (name === 'own') save(recipes, 'own.json', recipe);
    const daemon = run(['get', `/v1/worlds/${name}:42/${path}`, '--recipes', recipes]);
    assert.equal(daemon.status, 0, daemon.stderr);
    const bytes = get(textOf(recipe), '42', path);
    assert.ok(contentOf(bytes).equals(contentOf(daemon.stdout)), `${name}: ${path} differs`);
  }
  for (const [recipe, path, refusal] of REFUSALS)
    assert.throws(() => get(textOf(recipe), '42', path), refusal);
}

/**
 * A `get` for the above that runs a build of host.c.
 * @param {string[]} command It ends with the name of a locale that has a decimal comma.
 * @param {Record<string, string>} env
 */
export const hostGet =
  ([program, ...args], env = {}) =>
  (...world) => {
    const options = { env: { ...process.env, ...env }, maxBuffer: 1 << 26 };
    const { status, signal, stdout, stderr } = spawnSync(program, [...args, ...world], options);
    if (status !== 0) throw new Error(status === 1 ? stdout : `${signal ?? status}: ${stderr}`);
    return stdout;
  };
