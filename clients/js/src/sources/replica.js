// A saved world that is generated here, with the daemon's edited blocks where it needs them.
// This thread and each worker has a replica of its own, which fetches for itself.
import { Areas } from '../areas.js';
import { TerraindError, hasCode } from '../error.js';
import { coalesced } from '../tasks.js';
import { Generated } from './generated.js';

/** @import {Client} from '../http.js' */
/** @import {Library} from '../library.js' */
/** @import {WorkerLibrary} from '../pool.js' */
/** @import {Area, Change, Reply} from '../types.js' */

/** A worker that has waited this long for blocks is stalled: the daemon is probably away. */
const STALL_MS = 500;

/** The requests for blocks of one library, which may have only one under way. */
class Link {
  /**
   * @param {Client} client @param {Library | WorkerLibrary} library @param {number} revision
   * @param {() => void} [afterUpdate]
   */
  constructor(client, library, revision, afterUpdate) {
    this.revision = revision;
    this.update = coalesced(async () => {
      const headers = { 'Content-Type': 'application/json' };
      const reply = await client.request('blocks', {
        body: await library.blocksRequest(),
        headers,
      });
      this.revision = await library.takeBlocks(reply.bytes);
      afterUpdate?.();
    });
  }

  /** @param {number} revision One that the daemon has had. */
  async reach(revision) {
    while (this.revision < revision) {
      const before = this.revision;
      await this.update();
      if (this.revision === before)
        throw new TerraindError('gone', `the daemon no longer has revision ${revision}`);
    }
  }
}

export class Replica extends Generated {
  /** @type {Generated['mode']} */
  mode = 'replica';
  #client;
  #openedAt = this.revision;
  #main;
  #areas = new Areas();
  /** After a long absence the daemon has a replica start afresh, and then it lacks even this. */
  #lastLoaded = /** @type {Area | null} */ (null);
  #hasForgotten = false;
  /** @type {Map<Library | WorkerLibrary, Link>} */
  #links = new Map();
  /** @type {Set<Link>} */
  #stalled = new Set();
  /** For each call that the pool has yet to answer, what tries it here. @type {Set<() => void>} */
  #fallbacks = new Set();

  /** @param {Client} client @param {Generated} generated */
  constructor(client, { library, pool }) {
    super(library, pool);
    this.#client = client;
    this.#main = new Link(client, library, this.#openedAt, () => {
      if (this.#lastLoaded && !this.holds(this.#lastLoaded)) this.#hasForgotten = true;
    });
    this.#links.set(library, this.#main);
  }

  /**
   * Workers may lack what this thread has loaded. So while they cannot get blocks, this thread
   * answers what it can, even of the calls that still wait for a worker.
   * @param {string} path @param {string} [body] @param {AbortSignal} [signal]
   * @returns {Promise<Reply>}
   */
  request(path, body, signal) {
    if (!this.pool) return this.#answer(this.library, path, body, signal);
    return new Promise((resolve, reject) => {
      const fallback = () => {
        try {
          signal?.throwIfAborted();
          resolve(this.library.request(path, body));
        } catch (error) {
          if (hasCode(error, 'not_loaded')) return;
          reject(error);
        }
        this.#fallbacks.delete(fallback);
      };
      this.#fallbacks.add(fallback);
      if (this.#stalled.size > 0) fallback();

      this.withLibrary(async (worker) => {
        if (this.#fallbacks.has(fallback)) resolve(await this.#answer(worker, path, body, signal));
      })
        .catch((error) => {
          const isAway = hasCode(error, 'unavailable') || hasCode(error, 'not_found');
          if (isAway && this.#fallbacks.has(fallback)) fallback();
          reject(error);
        })
        .finally(() => this.#fallbacks.delete(fallback));
    });
  }

  /** @param {Area} area */
  holds(area) {
    return this.library.want(area);
  }

  /** @param {Area} area */
  async load(area) {
    while (!this.library.want(area)) await this.#main.update();
    this.#areas.add(area);
    this.#lastLoaded = area;
  }

  /** @param {Change[]} changes */
  async follow(changes) {
    await this.#main.reach(changes[changes.length - 1].revision);
    if (this.#hasForgotten) await this.#areas.loadInto(this);
    this.#hasForgotten = false;
  }

  /**
   * A worker catches up only when it has a job, and never replies from ahead of this thread. So no
   * reply is older than an earlier one, whichever thread gives it.
   * @param {Library | WorkerLibrary} library
   * @param {string} path @param {string} [body] @param {AbortSignal} [signal]
   */
  async #answer(library, path, body, signal) {
    const link = this.#linkOf(library);
    await this.#watch(link, link.reach(this.#main.revision));
    for (; ; await this.#watch(link, link.update())) {
      await this.#watch(link, this.#main.reach(link.revision));
      signal?.throwIfAborted();
      try {
        return await library.request(path, body);
      } catch (error) {
        if (!hasCode(error, 'not_loaded')) throw error;
      }
    }
  }

  /** Waits for blocks, and notes if that stalls. @param {Link} link @param {Promise<void>} wait */
  #watch(link, wait) {
    const timer = setTimeout(() => {
      this.#stalled.add(link);
      for (const fallback of this.#fallbacks) fallback();
    }, STALL_MS);
    return wait.finally(() => {
      clearTimeout(timer);
      this.#stalled.delete(link);
    });
  }

  /** @param {Library | WorkerLibrary} library */
  #linkOf(library) {
    const link = this.#links.get(library) ?? new Link(this.#client, library, this.#openedAt);
    this.#links.set(library, link);
    return link;
  }
}
