// Ground that is generated here: heights on this thread, and the rest in workers if there are any.

/** @import {Library} from '../library.js' */
/** @import {Pool, WorkerLibrary} from '../pool.js' */
/** @import {Source} from '../world.js' */

export class Generated {
  /** @type {Source['mode']} */
  mode = 'local';

  /** @param {Library} library @param {Pool | null} pool */
  constructor(library, pool) {
    this.library = library;
    this.pool = pool;
  }

  get revision() {
    return this.library.revision;
  }

  /** @param {number} x @param {number} z */
  height(x, z) {
    return this.library.height(x, z);
  }

  /** @param {number} x @param {number} z */
  checkPlace(x, z) {
    this.library.checkPlace(x, z);
  }

  /** @param {string} path @param {string} [body] @param {AbortSignal} [signal] */
  request(path, body, signal) {
    return this.withLibrary(async (library) => {
      signal?.throwIfAborted();
      return library.request(path, body);
    });
  }

  /** @template T @param {(library: Library | WorkerLibrary) => Promise<T>} job */
  withLibrary(job) {
    return this.pool ? this.pool.run(job) : job(this.library);
  }

  /** @type {Source['holds']} */
  holds() {
    return true;
  }

  /** @type {Source['load']} */
  async load() {}

  /** @type {Source['follow']} */
  async follow() {}

  close() {
    this.library.close();
    this.pool?.close();
  }
}
