// Workers that each hold a copy of a world. No memory is shared, so no special header is needed.
import { TerraindError, closedError } from './error.js';

/** @import {Setup} from './library.js' */
/** @import {Answer, Call} from './worker-calls.js' */
/** @import {Reply} from './types.js' */

/**
 * A worker, of Node or of a browser.
 * @typedef {object} Thread
 * @property {(call: Call) => void} post
 * @property {(isBusy: boolean) => void} setBusy Only a busy one keeps Node running.
 * @property {() => void} stop
 */

/**
 * @callback StartThread
 * @param {(answer: Answer) => void} onAnswer
 * @param {(cause: unknown) => void} onCrash
 * @returns {Thread}
 */

/** The methods of a Library, as calls to the one in a worker. It takes them in order. */
export class WorkerLibrary {
  #thread;
  /** @type {{resolve: (value: any) => void, reject: (error: Error) => void}[]} */
  #awaited = [];
  /** @type {Error | null} */
  #failure = null;

  /** @param {StartThread} startThread */
  constructor(startThread) {
    this.#thread = startThread(
      (answer) => this.#settle(answer),
      (cause) => {
        const reason = cause instanceof Error ? cause.message : 'its script could not be run';
        this.close(new TerraindError('unavailable', `a worker failed: ${reason}`, { cause }));
      },
    );
  }

  /** @param {Setup} setup */
  open = (setup) => this.#call('open', setup);

  /** @type {(path: string, body?: string) => Promise<Reply>} */
  request = (path, body) => this.#call('request', path, body);

  /** @param {string} kind @param {string} body */
  revise = (kind, body) => this.#call('revise', kind, body);

  /** @type {() => Promise<Uint8Array<ArrayBuffer>>} */
  blocksRequest = () => this.#call('blocksRequest');

  /** @type {(reply: Uint8Array) => Promise<number>} */
  takeBlocks = (reply) => this.#call('takeBlocks', reply);

  /** @param {Error} reason What its calls reject with, from now on. */
  close(reason) {
    if (this.#failure) return;
    this.#failure = reason;
    this.#thread.stop();
    for (const { reject } of this.#awaited.splice(0)) reject(reason);
  }

  /** @param {Call['method']} method @param {...unknown} values @returns {Promise<any>} */
  async #call(method, ...values) {
    if (this.#failure) throw this.#failure;
    this.#thread.post({ method, values });
    this.#thread.setBusy(true);
    return new Promise((resolve, reject) => this.#awaited.push({ resolve, reject }));
  }

  /** @param {Answer} answer */
  #settle({ value, error }) {
    const call = this.#awaited.shift();
    this.#thread.setBusy(this.#awaited.length > 0);
    if (error) call?.reject(new TerraindError(error.code, error.message));
    else call?.resolve(value);
  }
}

export class Pool {
  /** @type {WorkerLibrary[]} */
  #all = [];
  /** @type {WorkerLibrary[]} */
  #idle = [];
  /** Jobs wait here, and not in a worker, so that the first to be free takes the next. */
  #waiting = /** @type {((worker: WorkerLibrary) => void)[]} */ ([]);

  /** @param {StartThread} startThread @param {number} count @param {Setup} setup */
  static async open(startThread, count, setup) {
    const pool = new Pool();
    try {
      while (pool.#all.length < count) pool.#all.push(new WorkerLibrary(startThread));
      await Promise.all(pool.#all.map((worker) => worker.open(setup)));
    } catch (error) {
      pool.close();
      throw error;
    }
    pool.#idle = [...pool.#all];
    return pool;
  }

  /**
   * Lends a worker to a job, once one is free.
   * @template T
   * @param {(worker: WorkerLibrary) => Promise<T>} job
   */
  async run(job) {
    /** @type {WorkerLibrary} */
    const worker = this.#idle.pop() ?? (await new Promise((lend) => this.#waiting.push(lend)));
    try {
      return await job(worker);
    } finally {
      const lend = this.#waiting.shift();
      if (lend) lend(worker);
      else this.#idle.push(worker);
    }
  }

  /**
   * Every later job sees the revision. A worker that fails to apply it stops, as its world is another.
   * @param {string} kind @param {string} body
   */
  revise(kind, body) {
    for (const worker of this.#all) worker.revise(kind, body).catch((error) => worker.close(error));
  }

  close() {
    for (const worker of this.#all) worker.close(closedError());
  }
}
