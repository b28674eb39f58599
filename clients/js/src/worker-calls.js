// What a pool's worker does with a message.
import { TerraindError } from './error.js';
import { Library } from './library.js';

/** @import {ErrorCode} from './error.js' */
/** @typedef {'open' | 'request' | 'revise' | 'blocksRequest' | 'takeBlocks'} Method */
/** @typedef {{method: Method, values: any[]}} Call */
/** @typedef {{value?: unknown, error?: {code: ErrorCode, message: string}}} Answer */

/** @type {any} */
let library;

/** @param {Call} call @param {(answer: Answer, transfer: ArrayBuffer[]) => void} post */
export async function answer({ method, values }, post) {
  try {
    if (method === 'open') library = await Library.open(values[0]);
    const value = method === 'open' ? null : library[method](...values);
    post({ value }, value?.bytes ? [value.bytes.buffer] : []);
  } catch (/** @type {any} */ error) {
    const code = error instanceof TerraindError ? error.code : 'unavailable';
    post({ error: { code, message: error.message } }, []);
  }
}
