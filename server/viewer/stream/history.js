// What this page has done to a saved world: sends its edits in order, and undoes and redoes them.
import { randomKey } from '../client/http.js';
import { Queue } from '../client/tasks.js';
import { ApiError, postRevision } from './api.js';
import { NOT_ANSWERING, SILENCE_MS } from './connection.js';

/** @typedef {number[]} Step The revisions that one undo takes back. */
/** @typedef {Parameters<typeof postRevision>[1]} Revision */

/** Time for a second attempt if the first reply is lost. */
const PROMPTLY = { timeoutSeconds: 2, retrySeconds: 2.5 };
/** An undo may have to replay a whole world. */
const PATIENTLY = { retrySeconds: 30 };
const AT_LAST = { retrySeconds: Infinity };

/** @type {(revisions: Step) => Revision} */
const undoOf = (revisions) => ({ kind: 'undo', body: { revisions }, key: randomKey() });

export class History {
  /**
   * It is `stalled` from when an edit goes unanswered until the server says what became of it.
   * Nothing else is sent meanwhile, or kept for later.
   * @type {'ready' | 'stalled'}
   */
  state = 'ready';
  /** To redo is to undo an undo, so each list feeds the other. @type {Record<string, Step[]>} */
  steps = { undo: [], redo: [] };
  #queue = new Queue();

  /** @param {string} name The world's. @param {() => string} token */
  constructor(name, token) {
    this.name = name;
    this.token = token;
  }

  /**
   * Stores an edit as part of a step.
   * @param {object} edit @param {Step} step
   * @param {() => void} check Throws if the edit is no longer wanted when its turn comes.
   */
  add(edit, step, check) {
    return this.#inTurn(async () => {
      check();
      const reply = await this.#store({ kind: 'edits', body: { edits: [edit] }, key: randomKey() });
      if (step.push(reply.revision) === 1) this.steps.undo.push(step);
      this.steps.redo = [];
      return reply;
    });
  }

  /** Takes back the newest step of a list, if it has any. @param {'undo' | 'redo'} list */
  revert(list) {
    return this.#inTurn(async () => {
      const step = this.steps[list].at(-1);
      if (!step) return null;
      const reply = await this.#send(undoOf(step), PATIENTLY).catch((error) => {
        if (error.status !== 409) throw error;
        this.steps[list].pop();
        throw new Error('Someone else has already taken that step back.');
      });
      this.steps[list].pop();
      this.steps[list === 'undo' ? 'redo' : 'undo'].push([reply.revision]);
      return reply;
    });
  }

  /** @template T @param {() => Promise<T>} task */
  #inTurn(task) {
    return this.#queue.run(() =>
      (this.state === 'ready' ? task() : Promise.reject(new ApiError(NOT_ANSWERING, 0))));
  }

  /** An edit that is not stored by the time the page calls the server silent is never kept. */
  async #store(/** @type {Revision} */ batch) {
    const deadline = performance.now() + SILENCE_MS;
    try {
      const reply = await this.#send(batch, PROMPTLY);
      if (performance.now() < deadline) return reply;
    } catch (error) {
      if (!(error instanceof ApiError && error.inDoubt)) throw error;
    }
    this.#withdraw(batch);
    throw new ApiError(NOT_ANSWERING, 0);
  }

  /** @param {Revision} revision @param {import('./connection.js').Options} patience */
  #send(revision, patience) {
    return postRevision(this.name, revision, { token: this.token(), ...patience });
  }

  /**
   * The user has been told that it failed, but a server that wakes up may still store it. Sending
   * it again under its key is the only way to learn its number, and so to take it back.
   * @param {Revision} batch
   */
  async #withdraw(batch) {
    this.state = 'stalled';
    try {
      const reply = await this.#send(batch, AT_LAST);
      await this.#send(undoOf([reply.revision]), AT_LAST);
    } catch {
      // The server has refused it, so there is nothing to take back.
    }
    this.state = 'ready';
  }
}
