// Checks of what callers give. JavaScript would make a number or an empty list of nearly anything.
import { TerraindError, invalid, typeOf } from './error.js';

/** @import {Area} from './types.js' */
/** @typedef {[isAllowed: (value: any) => boolean, allowed: string]} Rule */

/** @param {number} min @param {number} max @returns {Rule} */
export const whole = (min, max) => [
  (value) => Number.isInteger(value) && value >= min && value <= max,
  `a whole number from ${min} to ${max}`,
];

/** @param {number} min @param {number} max @returns {Rule} */
export const between = (min, max) => [
  (value) => typeof value === 'number' && value >= min && value <= max,
  `a number from ${min} to ${max}`,
];

/** @param {string} name @param {unknown} value @param {string} example */
export function checkObject(name, value, example) {
  if (typeOf(value) !== 'Object') throw invalid(name, value, `like ${example}`);
}

/** @param {string} name @param {object} value @param {string[]} keys All that it may have. */
export function checkKeys(name, value, keys, advice = '') {
  checkObject(name, value, `{${keys.join(', ')}}`);
  const unknown = Object.keys(value).find((key) => !keys.includes(key));
  if (unknown !== undefined)
    throw invalid(`a key of ${name}`, unknown, `one of ${keys.join(', ')}${advice}`);
}

/**
 * Gives those that are present. Null counts as absent, as it does in JSON. The messages leave out
 * the values, as one may be the token.
 * @template {object} T
 * @param {T | undefined} given @param {Record<string, Rule>} rules @returns {Partial<T>}
 */
export function readOptions(given, rules) {
  const names = Object.keys(rules).join(', ');
  if (typeOf(given ?? {}) !== 'Object')
    throw new TerraindError('invalid', `the options must be an object, like {${names}}`);
  const entries = Object.entries(given ?? {}).filter(([, value]) => (value ?? null) !== null);
  for (const [name, value] of entries) {
    if (!Object.hasOwn(rules, name)) throw invalid('an option', name, `one of ${names}`);
    const [isAllowed, allowed] = rules[name];
    if (!isAllowed(value)) throw new TerraindError('invalid', `${name} must be ${allowed}`);
  }
  return /** @type {Partial<T>} */ (Object.fromEntries(entries));
}

/** @param {string} name @param {unknown} value */
export function checkWhole(name, value) {
  if (!Number.isInteger(value)) throw invalid(name, value, 'a whole number');
}

/** @param {string} name @param {unknown} value */
function checkMetres(name, value) {
  if (!Number.isFinite(value)) throw invalid(name, value, 'a number of metres');
}

/** Gives a copy, which the caller cannot move. @param {Area} area */
export function checkArea(area) {
  checkObject('the area', area, '{x, z, radius}');
  const { x, z, radius } = area;
  checkMetres('x', x);
  checkMetres('z', z);
  checkMetres('radius', radius);
  if (radius < 0) throw invalid('radius', radius, 'at least 0');
  return { x, z, radius };
}

/** @param {unknown} value @returns {value is ArrayBuffer | ArrayBufferView} */
export const isBytes = (value) => ArrayBuffer.isView(value) || /ArrayBuffer$/.test(typeOf(value));

/** A view of them. @param {string} name @param {unknown} value */
export function bytesOf(name, value) {
  if (!isBytes(value)) throw invalid(name, value, 'a Uint8Array or an ArrayBuffer');
  if (!ArrayBuffer.isView(value)) return new Uint8Array(value);
  return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
}

/**
 * JSON would write NaN as null, which counts as absent, and typed arrays and promises as objects.
 * @param {string} name @param {unknown} body
 */
export function toJson(name, body) {
  /** @param {string} key @param {unknown} value */
  function replace(key, value) {
    if (value instanceof Promise) throw invalid(key || name, value, 'its result');
    if (typeof value === 'number' && !Number.isFinite(value)) return String(value);
    return ArrayBuffer.isView(value) ? Array.from(/** @type {Float64Array} */ (value)) : value;
  }
  try {
    return JSON.stringify(body, replace) ?? 'null';
  } catch (/** @type {any} */ cause) {
    if (cause instanceof TerraindError) throw cause;
    throw new TerraindError('invalid', `${name} cannot be JSON: ${cause.message}`, { cause });
  }
}
