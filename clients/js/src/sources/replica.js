// A saved world that is generated here, with the daemon's edited blocks where it needs them.
// This thread and each worker has a replica of its own, which fetches for itself.
import { Areas } from '../areas.js';
import { TerraindError, hasCode } from '../error.js';
import { coalesced } from '../tasks.js';
import { Generated } from './generated.js';

/** @import {Client} from '../http.js' */
/** @import {Library} from '../library.js' */
/** @import {WorkerLibrary} from '../pool.js' */
/** @import {Area, Change} from '../types.js' */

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

  /** @param {Client} client @param {Generated} generated */
  constructor(client, { library, pool }) {
    super(library, pool);
    this.#client = client;
    this.#main = new Link(client, library, this.#openedAt, () => {
      if (this.#lastLoaded && !this.holds(this.#lastLoaded)) this.#hasForgotten = true;
    });
    this.#links.set(library, this.#main);
  }

  /** @param {string} path @param {string} [body] @param {AbortSignal} [signal] */
  request(path, body, signal) {
    // A worker catches up only when it has a job, but no reply is older than an earlier one.
    const newest = Math.max(...[...this.#links.values()].map(({ revision }) => revision));
    return this.withLibrary(async (library) => {
      const link = this.#linkOf(library);
      for (await link.reach(newest); ; await link.update()) {
        signal?.throwIfAborted();
        try {
          return await library.request(path, body);
        } catch (error) {
          if (!hasCode(error, 'not_loaded')) throw error;
        }
      }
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

  /** @param {Library | WorkerLibrary} library */
  #linkOf(library) {
    const link = this.#links.get(library) ?? new Link(this.#client, library, this.#openedAt);
    this.#links.set(library, link);
    return link;
  }
}
