// From what the caller names to the kind of world that serves it.
import { bytesOf, checkKeys, isBytes, readOptions, toJson, whole } from './arguments.js';
import { TerraindError, invalid } from './error.js';
import { Client } from './http.js';
import { Library } from './library.js';
import { Offline } from './offline.js';
import { Online } from './online.js';
import { Pool } from './pool.js';
import { Generated } from './sources/generated.js';
import { World } from './world.js';

/** @import {Rule} from './arguments.js' */
/** @import {Origin} from './library.js' */
/** @import {StartThread, Thread} from './pool.js' */
/** @import {Options} from './types.js' */

/**
 * @typedef {string | URL | Uint8Array | ArrayBuffer
 *   | {recipe: string | object, seed: string | number | bigint}} WorldSource
 */

/**
 * What differs between Node and browsers.
 * @typedef {object} Platform
 * @property {(url?: string | URL) => Promise<BufferSource>} readWasm
 * @property {(url: Options['workerUrl'], ...rest: Parameters<StartThread>) => Thread} startThread
 */

/** @param {unknown} value @returns {value is string | URL} */
const isUrl = (value) => typeof value === 'string' || value instanceof URL;

/** @type {Record<string, Rule>} */
const OPTIONS = {
  token: [
    (value) => typeof value === 'string' && /^\s*[!-~]+\s*$/.test(value),
    "a string of printable ASCII, and not empty; leave out 'Bearer', and read a file with 'utf8'",
  ],
  workers: whole(0, 64),
  memoryMib: whole(16, 2048),
  generate: [(value) => typeof value === 'boolean', 'true or false'],
  follow: [(value) => typeof value === 'boolean', 'true or false'],
  retrySeconds: [(value) => typeof value === 'number' && value >= 0, 'a number from 0 up'],
  wasm: [
    (value) => isUrl(value) || isBytes(value) || value instanceof WebAssembly.Module,
    'a URL, bytes or a module',
  ],
  workerUrl: [isUrl, 'a URL'],
};

const DEFAULTS = { workers: 0, memoryMib: 64, generate: true, follow: true };

/** The package's own module, which all worlds share. @type {Promise<WebAssembly.Module> | null} */
let ownModule = null;

/** @param {Platform} platform @param {Options['wasm']} wasm */
async function compile(platform, wasm) {
  if (wasm instanceof WebAssembly.Module) return wasm;
  if (wasm) return WebAssembly.compile(isUrl(wasm) ? await platform.readWasm(wasm) : wasm);
  try {
    return await (ownModule ??= platform.readWasm().then(WebAssembly.compile));
  } catch (/** @type {any} */ cause) {
    ownModule = null;
    const advice =
      'If a bundler left it behind, give its URL as the option `wasm`; ' +
      "for Vite's development server, put 'terraind' in optimizeDeps.exclude";
    const message = `terraind.wasm did not load: ${cause.message}. ${advice}`;
    throw new TerraindError('unavailable', message, { cause });
  }
}

/** @param {string | URL} text */
function worldUrl(text) {
  try {
    const url = new URL(text, globalThis.location?.href);
    if (/^https?:$/.test(url.protocol) && !url.search && !url.hash) return url.href;
  } catch {
    // It is refused below.
  }
  throw invalid('the URL', String(text), 'like http://localhost:8080/v1/worlds/earth:42');
}

/** A name, or JSON. @param {string | object} recipe */
function recipeText(recipe) {
  if (typeof recipe === 'string') return recipe;
  if (isBytes(recipe)) return new TextDecoder().decode(bytesOf('recipe', recipe));
  return toJson('recipe', recipe);
}

/** @param {WorldSource} source @returns {Origin | {url: string}} */
function originOf(source) {
  if (isBytes(source)) return { saved: bytesOf('the export', source) };
  if (source instanceof URL) return { url: worldUrl(source) };
  if (typeof source === 'string') {
    if (source.trimStart().startsWith('{')) return { saved: new TextEncoder().encode(source) };
    if (source.includes('/')) return { url: worldUrl(source) };
    const [, recipe, seed] = /^([^:]*):(.*)$/s.exec(source) ?? [];
    if (recipe) return { recipe, seed };
  } else if (source?.recipe !== undefined) {
    checkKeys('the world', source, ['recipe', 'seed'], '; options are the second argument');
    const { recipe, seed } = source;
    if (typeof seed !== 'string' && typeof seed !== 'bigint' && !Number.isSafeInteger(seed))
      throw invalid('seed', seed, 'a text or a whole number');
    return { recipe: recipeText(recipe), seed: String(seed) };
  }
  throw invalid('the world', source, 'like "earth:42", or {recipe, seed}, an export or a URL');
}

/** @param {Platform} platform @param {WorldSource} source @param {Options} [given] */
export async function openOn(platform, source, given) {
  const origin = originOf(source);
  const options = { ...DEFAULTS, ...readOptions(given, OPTIONS) };
  const { workers, memoryMib } = options;

  /** @param {Origin} origin */
  async function generate(origin) {
    const setup = { module: await compile(platform, options.wasm), origin, memoryMib };
    const library = await Library.open(setup);
    const startThread = platform.startThread.bind(null, options.workerUrl);
    return new Generated(library, workers ? await Pool.open(startThread, workers, setup) : null);
  }

  if (!('url' in origin)) return new World(new Offline(await generate(origin)), workers);
  const client = new Client(origin.url, { ...options, token: options.token?.trim() });
  const settings = { ...options, generate: options.generate ? generate : null };
  return new World(await Online.open(client, settings), workers);
}
