/**
 * @typedef {'invalid' | 'not_found' | 'too_costly' | 'no_memory' | 'not_loaded' | 'unauthorized'
 *   | 'conflict' | 'gone' | 'unavailable' | 'closed'} ErrorCode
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

/** @param {string} name @param {unknown} value @param {string} allowed */
export function invalid(name, value, allowed) {
  const isPlain = value === null || typeof value !== 'object';
  const shown = typeof value === 'string' ? JSON.stringify(value.slice(0, 80)) : String(value);
  return new TerraindError(
    'invalid',
    `${name} is ${isPlain ? shown : 'an object'}, but must be ${allowed}`,
  );
}
