// Requests to one world of a daemon. They outlast a restart or a busy moment.
import { decodeJson } from './decode.js';
import { TerraindError, closedError, hasCode, invalid } from './error.js';

/** @import {Change, Description, Reply} from './types.js' */
/** @typedef {{changes: Change[], cursor: string, more: boolean}} ChangesPage */

/**
 * @typedef {object} RequestOptions
 * @property {string | Uint8Array<ArrayBuffer>} [body] Makes it a POST, which must be safe to
 *   repeat.
 * @property {string} [method] In place of GET or POST.
 * @property {Record<string, string>} [headers]
 * @property {AbortSignal} [signal]
 * @property {RequestCache} [cache]
 * @property {number} [timeoutSeconds] How long one attempt waits for the reply to begin.
 * @property {number} [retrySeconds] In place of the client's.
 * @property {RequestPriority} [priority]
 * @property {(response: Response) => void} [onResponse] Sees the status and headers of each reply.
 */

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 3000;

/** A connection that dies in silence, as in a change of network, shows only by taking this long. */
const TIMEOUT_SECONDS = 120;
const POLL_GRACE_SECONDS = 15;

/** @type {Record<number, import('./error.js').ErrorCode>} */
const CODES = {
  401: 'unauthorized',
  403: 'forbidden',
  404: 'not_found',
  408: 'unavailable',
  409: 'conflict',
  410: 'gone',
  422: 'too_costly',
  429: 'unavailable',
};

/** No reply at all, or a status that a later attempt may not get. */
const TEMPORARY = [undefined, 408, 429, 502, 503, 504];

const WRONG_TOKEN =
  "the option `token` is wrong, deleted or expired: `terraind token` prints the daemon's";
const MISSING_TOKEN = 'the option `token` is missing: this needs one, given to `open`';

/** @param {Response} response @param {boolean} hasToken */
async function refusal(response, hasToken) {
  const { status, url } = response;
  const problem = await response.json().catch(() => null); // A proxy's errors are not JSON.
  const code = CODES[status] ?? (status < 500 ? 'invalid' : 'unavailable');
  const detail = problem?.detail ?? `${url} gave ${status}`;
  const aboutToken = hasToken ? WRONG_TOKEN : MISSING_TOKEN;
  return new TerraindError(code, status === 401 ? aboutToken : detail, { status });
}

/** @param {Response} response @returns {Promise<Reply>} */
async function replyOf(response) {
  const revision = response.headers.get('X-Revision');
  const range = response.headers.get('X-Height-Range')?.split(',').map(Number);
  return {
    bytes: new Uint8Array(await response.arrayBuffer()),
    mediaType: response.headers.get('Content-Type') ?? '',
    revision: revision === null ? null : Number(revision),
    heightRange: range ? [range[0], range[1]] : null,
  };
}

/** Longer with each failure, and uneven, so that players do not all return at once. */
export const backoffMs = (/** @type {number} */ failures) =>
  Math.min(FIRST_PAUSE_MS * 2 ** failures, LONGEST_PAUSE_MS) * (0.5 + Math.random() / 2);

/** For an Idempotency-Key. crypto.randomUUID is missing from pages that came over plain HTTP. */
export const randomKey = () => crypto.getRandomValues(new Uint32Array(4)).join('-');

export class Client {
  #headers;
  #retrySeconds;
  /** @type {Set<AbortController>} */
  #underWay = new Set();
  /** Until it has, a failure to connect is more likely a wrong URL than a restart. */
  #hasAnswered = false;
  isClosed = false;

  /** @param {string} worldUrl @param {{token?: string, retrySeconds?: number}} [options] */
  constructor(worldUrl, { token, retrySeconds = 30 } = {}) {
    this.url = worldUrl.replace(/\/$/, '');
    this.#headers = token ? { Authorization: `Bearer ${token}` } : undefined;
    this.#retrySeconds = retrySeconds;
  }

  /** @param {string} path Below the world's URL. @param {RequestOptions} [options] */
  async request(path, options = {}) {
    const url = this.url + (/^(\?|$)/.test(path) ? '' : '/') + path;
    const deadline = performance.now() + 1000 * (options.retrySeconds ?? this.#retrySeconds);

    for (let failures = 0; ; failures++) {
      const { reply, error, retryAfter } = await this.#attempt(url, options);
      if (reply) return reply;
      const pauseMs = 1000 * retryAfter + backoffMs(failures);
      const mayPass = this.#hasAnswered && TEMPORARY.includes(error.status);
      if (!mayPass || performance.now() + pauseMs > deadline) throw error;
      await this.pause(pauseMs, options.signal);
    }
  }

  /** Gives the JSON too, which a replica is opened with. Its `version` must never be stale. */
  async describe() {
    const { bytes, mediaType } = await this.request('', { cache: 'no-cache' });
    /** @type {Description | null} */
    const description = mediaType.includes('json') ? decodeJson(bytes) : null;
    if (description?.tile_size) return { description, json: bytes };
    throw invalid('the URL', this.url, "a world's, which ends like /v1/worlds/earth:42");
  }

  /**
   * What was edited after a cursor. If nothing was, the daemon holds the request for `wait`
   * seconds.
   * @param {string} cursor @param {number} wait
   * @returns {Promise<ChangesPage>}
   */
  async changes(cursor, wait) {
    const { bytes } = await this.request(`changes?cursor=${cursor}&wait=${wait}`, {
      cache: 'no-store', // Or a browser holds one page's request behind another's.
      timeoutSeconds: wait + POLL_GRACE_SECONDS,
    });
    return decodeJson(bytes);
  }

  /** Rejects as soon as the client is closed. @param {number} ms @param {AbortSignal} [signal] */
  pause(ms, signal) {
    return this.#abortably(signal, (controller) => {
      return new Promise((resolve, reject) => {
        const timer = setTimeout(resolve, ms);
        controller.signal.onabort = () => {
          clearTimeout(timer);
          reject(controller.signal.reason);
        };
      });
    });
  }

  checkOpen() {
    if (this.isClosed) throw closedError();
  }

  close() {
    this.isClosed = true;
    for (const controller of this.#underWay) controller.abort(closedError());
  }

  /**
   * @param {string} url @param {RequestOptions} options
   * @returns {Promise<{reply: Reply, error?: undefined, retryAfter?: undefined}
   *   | {reply?: undefined, error: TerraindError, retryAfter: number}>}
   */
  async #attempt(url, options) {
    const { body, headers, signal, cache, timeoutSeconds = TIMEOUT_SECONDS } = options;
    const { method = body === undefined ? 'GET' : 'POST', priority } = options;
    const allHeaders = new Headers({ ...this.#headers, ...headers });
    const init = { method, body, cache, priority, headers: allHeaders };
    try {
      return await this.#abortably(signal, async (controller) => {
        const giveUp = () => controller.abort(new Error(`no reply in ${timeoutSeconds} s`));
        const timer = setTimeout(giveUp, 1000 * timeoutSeconds);
        const response = await fetch(url, { ...init, signal: controller.signal }).finally(() =>
          clearTimeout(timer),
        );
        this.#hasAnswered = true;
        options.onResponse?.(response);
        if (response.ok) return { reply: await replyOf(response) };
        const retryAfter = Number(response.headers.get('Retry-After')) || 0;
        return { error: await refusal(response, Boolean(this.#headers)), retryAfter };
      });
    } catch (/** @type {any} */ cause) {
      if (hasCode(cause, 'closed') || signal?.aborted) throw cause;
      const message = `${url} is not answering: ${cause.cause?.message || cause.message}`;
      return { error: new TerraindError('unavailable', message, { cause }), retryAfter: 0 };
    }
  }

  /**
   * Runs a task that both `signal` and `close` can stop.
   * @template T
   * @param {AbortSignal | undefined} signal
   * @param {(controller: AbortController) => Promise<T>} task
   */
  async #abortably(signal, task) {
    this.checkOpen();
    signal?.throwIfAborted();
    const controller = new AbortController();
    const abort = () => controller.abort(signal?.reason);
    signal?.addEventListener('abort', abort);
    this.#underWay.add(controller);
    try {
      // Node 18's fetch can miss an abort.
      return await new Promise((resolve, reject) => {
        controller.signal.addEventListener('abort', () => reject(controller.signal.reason));
        task(controller).then(resolve, reject);
      });
    } finally {
      this.#underWay.delete(controller);
      signal?.removeEventListener('abort', abort);
    }
  }
}
