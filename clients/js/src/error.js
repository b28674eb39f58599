/**
 * @typedef {'invalid' | 'not_found' | 'too_costly' | 'no_memory' | 'not_loaded' | 'unauthorized'
 *   | 'forbidden' | 'conflict' | 'gone' | 'unavailable' | 'closed'} ErrorCode
 */

/** A failure, with the message that the daemon gives for it. */
export class TerraindError extends Error {
  name = 'TerraindError';

  /**
   * @param {ErrorCode} code
   * @param {string} message
   * @param {{status?: number, cause?: unknown}} [details]
   */
  constructor(code, message, { status, ...options } = {}) {
    super(message, options);
    this.code = code;
    /** The HTTP status, if a server replied. */
    this.status = status;
  }
}

/** @param {unknown} error @param {ErrorCode} code @returns {error is TerraindError} */
export const hasCode = (error, code) => error instanceof TerraindError && error.code === code;

export const closedError = () => new TerraindError('closed', 'the world is closed');

/** Like "Object", "Array" or "Promise", from any realm. @param {unknown} value */
export const typeOf = (value) => Object.prototype.toString.call(value).slice(8, -1);

/** @param {unknown} value */
function show(value) {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 80));
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function') return 'a function';
  if (typeOf(value) === 'Promise') return 'a promise (is an await missing?)';
  if (Array.isArray(value)) return 'an array';
  return value !== null && typeof value === 'object' ? 'an object' : String(value);
}

/** @param {string} name @param {unknown} value @param {string} allowed */
export const invalid = (name, value, allowed) =>
  new TerraindError('invalid', `${name} is ${show(value)}, but must be ${allowed}`);
