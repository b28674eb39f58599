// Requests to the server, through the npm package's client, and whether it is answering them.
// Every URL is relative, so the page works under a proxy's sub-path.
import { TerraindError } from '../client/error.js';
import { Client } from '../client/http.js';

/**
 * @typedef {object} OwnOptions
 * @property {string} [token]
 * @property {boolean} [held] Whether the server may keep the request waiting on purpose.
 */
/** @typedef {import('../client/http.js').RequestOptions & OwnOptions} Options */

const ROOT = new URL('../..', import.meta.url).href;
const TIMEOUT_SECONDS = 30;
export const SILENCE_MS = 3000;
const PROBE_INTERVAL_MS = 500;
/** The share of the mean latency that the newest reply makes up. */
const LATENCY_WEIGHT = 0.05;

export const NOT_ANSWERING = 'The server is not answering.';

/** Its callers know better when to ask again, and whether the answer still matters. */
const client = new Client(ROOT, { retrySeconds: 0 });

/** The requests under way, the oldest first. @type {Set<{startedAt: number}>} */
const awaited = new Set();
let heardAt = 0;
/** Runs from a request that got no reply until the server is back. @type {Promise<void> | null} */
let probe = null;

/** The tiles and chunks that have arrived since the page opened. */
export const traffic = { replies: 0, bytes: 0, cacheHits: 0, latencyMs: 0 };

/** A failed request, with a message for the user. */
export class ApiError extends Error {
  /** @param {string} message @param {number} status 0 if there was no reply. */
  constructor(message, status) {
    super(message);
    this.status = status;
    /** Whether another token may help. */
    this.wantsToken = status === 401 || status === 403;
    /** Whether asking again may help. */
    this.temporary = status === 0 || status === 429 || status >= 500;
    /** Whether the server may have done it all the same. A proxy gives 502 or 504 for no reply. */
    this.inDoubt = status === 0 || status === 502 || status === 504;
  }
}

/**
 * Rejects as soon as `signal` aborts.
 * @type {(ms: number, signal?: AbortSignal) => Promise<void>}
 */
export const pause = (ms, signal) => client.pause(ms, signal);

/** Whether the server is down, or has left every request unanswered for some seconds. */
export function isSilent() {
  const [oldest] = awaited;
  const since = Math.max(oldest?.startedAt ?? Infinity, heardAt);
  return probe !== null || performance.now() - since > SILENCE_MS;
}

async function probeUntilAnswered() {
  const ask = () => client.request('healthz', { timeoutSeconds: TIMEOUT_SECONDS });
  while (!(await ask().catch((error) => error.status))) await pause(PROBE_INTERVAL_MS);
  heardAt = performance.now();
  probe = null;
}

/** @param {string} cache Its X-Cache. @param {number} bytes @param {number} ms */
function countReply(cache, bytes, ms) {
  traffic.replies++;
  traffic.bytes += bytes;
  traffic.cacheHits += cache === 'miss' ? 0 : 1;
  traffic.latencyMs += (ms - traffic.latencyMs) * Math.max(1 / traffic.replies, LATENCY_WEIGHT);
}

/** @param {string | URL} url @param {Options} options */
export async function request(url, { token, held, ...options }) {
  const wait = { startedAt: performance.now() };
  let [status, headers] = [0, new Headers()];
  if (!held) awaited.add(wait);
  try {
    const { bytes } = await client.request(String(url).replace(ROOT, ''), {
      timeoutSeconds: TIMEOUT_SECONDS,
      ...options,
      headers: { ...options.headers, ...(token && { Authorization: `Bearer ${token}` }) },
      onResponse(response) {
        ({ status, headers } = response);
        heardAt = performance.now();
      },
    });
    const cache = headers.get('X-Cache');
    if (cache) countReply(cache, bytes.length, performance.now() - wait.startedAt);
    return { bytes: bytes.buffer, status, headers };
  } catch (error) {
    if (!(error instanceof TerraindError)) throw error;
    if (error.status) throw new ApiError(error.message, error.status);
    probe ??= probeUntilAnswered();
    throw new ApiError(NOT_ANSWERING, 0);
  } finally {
    awaited.delete(wait);
  }
}
