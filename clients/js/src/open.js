// From what the caller names to the kind of world that serves it.
import { TerraindError, invalid } from './error.js';
import { Client } from './http.js';
import { Library } from './library.js';
import { Offline } from './offline.js';
import { Online } from './online.js';
import { Pool } from './pool.js';
import { Generated } from './sources/generated.js';
import { World, toJson } from './world.js';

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

/** @param {number} min @param {number} max @returns {[(value: any) => boolean, string]} */
const whole = (min, max) => [
  (value) => Number.isInteger(value) && value >= min && value <= max,
  `a whole number from ${min} to ${max}`,
];
/** @param {unknown} value @returns {value is string | URL} */
const isUrl = (value) => typeof value === 'string' || value instanceof URL;

/**
 * A test of each option, and what it allows.
 * @type {Record<string, [(value: any) => boolean, string]>}
 */
const OPTIONS = {
  token: [(value) => typeof value === 'string' && /^\s*[!-~]+\s*$/.test(value), 'printable ASCII'],
  workers: whole(0, 64),
  memoryMib: whole(8, 2048),
  generate: [(value) => typeof value === 'boolean', 'true or false'],
  follow: [(value) => typeof value === 'boolean', 'true or false'],
  retrySeconds: [(value) => typeof value === 'number' && value >= 0, 'a number from 0 up'],
  wasm: [(value) => isUrl(value) || typeof value === 'object', 'a URL, bytes or a module'],
  workerUrl: [isUrl, 'a URL'],
};

/**
 * Gives them with their defaults. Null counts as absent, as it does in JSON.
 * @param {Options} given
 */
function readOptions(given) {
  const entries = Object.entries(given).filter(([, value]) => (value ?? null) !== null);
  for (const [name, value] of entries) {
    if (!Object.hasOwn(OPTIONS, name))
      throw invalid('an option', name, `one of ${Object.keys(OPTIONS).join(', ')}`);
    const [isAllowed, allowed] = OPTIONS[name];
    // The message leaves out the value, which may be the token.
    if (!isAllowed(value)) throw new TerraindError('invalid', `${name} must be ${allowed}`);
  }
  /** @type {Options} */
  const options = Object.fromEntries(entries);
  return { workers: 0, memoryMib: 64, generate: true, follow: true, ...options };
}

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
  throw invalid('the URL', String(text), 'like http://localhost:8080/v1/worlds/alpine:42');
}

/** @param {WorldSource} source @returns {Origin | {url: string}} */
function originOf(source) {
  if (source instanceof ArrayBuffer) return { saved: new Uint8Array(source) };
  if (source instanceof Uint8Array) return { saved: source };
  if (source instanceof URL) return { url: worldUrl(source) };
  if (typeof source === 'string') {
    if (source.trimStart().startsWith('{')) return { saved: new TextEncoder().encode(source) };
    if (source.includes('/')) return { url: worldUrl(source) };
    const [, recipe, seed] = /^([^:]*):(.*)$/s.exec(source) ?? [];
    if (recipe) return { recipe, seed };
  } else if (source?.recipe !== undefined) {
    const { recipe, seed } = source;
    if (typeof seed !== 'string' && typeof seed !== 'bigint' && !Number.isSafeInteger(seed))
      throw invalid('seed', seed, 'a text or a whole number');
    return { recipe: typeof recipe === 'string' ? recipe : toJson(recipe), seed: String(seed) };
  }
  throw invalid('the world', source, 'like "alpine:42", or {recipe, seed}, an export or a URL');
}

/** @param {Platform} platform @param {WorldSource} source @param {Options} [given] */
export async function openOn(platform, source, given = {}) {
  const options = readOptions(given);
  const { workers, memoryMib } = options;

  /** @param {Origin} origin */
  async function generate(origin) {
    const setup = { module: await compile(platform, options.wasm), origin, memoryMib };
    const library = await Library.open(setup);
    const startThread = platform.startThread.bind(null, options.workerUrl);
    return new Generated(library, workers ? await Pool.open(startThread, workers, setup) : null);
  }

  const origin = originOf(source);
  if (!('url' in origin)) return new World(new Offline(await generate(origin)), workers);
  const client = new Client(origin.url, { ...options, token: options.token?.trim() });
  const settings = { ...options, generate: options.generate ? generate : null };
  return new World(await Online.open(client, settings), workers);
}
