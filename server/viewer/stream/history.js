// What this page has done to a saved world: sends its edits in order, and undoes and redoes them.
import { randomKey } from '../client/http.js';
import { Queue } from '../client/tasks.js';
import { ApiError, postRevision } from './api.js';
import { NOT_ANSWERING } from './connection.js';

/** @typedef {number[]} Step The revisions that one undo takes back. */
/** @typedef {Parameters<typeof postRevision>[1]} Revision */
/** @typedef {import('./api.js').EditReply} EditReply */

/** Time for a second attempt if the first reply is lost. */
const PROMPTLY = { timeoutSeconds: 2.5, retrySeconds: 4 };
const AT_LAST = { retrySeconds: Infinity };
/** The server's limit on one undo. */
export const MAX_STEP_REVISIONS = 1000;

/** @type {(revisions: Step) => Revision} */
const undoOf = (revisions) => ({ kind: 'undo', body: { revisions }, key: randomKey() });

export class History {
  /**
   * It is `stalled` from when a revision goes unanswered until the server says what became of it.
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
    return this.#queue.run(async () => {
      check();
      const reply = await this.#send({ kind: 'edits', body: { edits: [edit] }, key: randomKey() });
      if (step.push(reply.revision) === 1) this.steps.undo.push(step);
      this.steps.redo = [];
      return reply;
    });
  }

  /** Takes back the newest step of a list, if it has any. @param {'undo' | 'redo'} list */
  revert(list) {
    return this.#queue.run(async () => {
      const step = this.steps[list].at(-1);
      if (!step) return null;
      const reply = await this.#send(undoOf(step)).catch((error) => {
        if (error.status !== 409) throw error;
        this.steps[list].pop();
        throw new Error('Someone else has already taken that step back.');
      });
      this.steps[list].pop();
      this.steps[list === 'undo' ? 'redo' : 'undo'].push([reply.revision]);
      return reply;
    });
  }

  /** @param {Revision} revision */
  async #send(revision) {
    if (this.state === 'stalled') throw new ApiError(NOT_ANSWERING, 0);
    try {
      return await postRevision(this.name, revision, { token: this.token(), ...PROMPTLY });
    } catch (error) {
      if (error instanceof ApiError && error.inDoubt) this.#withdraw(revision);
      throw error;
    }
  }

  /**
   * The user has been told that it failed, but a server that wakes up may still store it. Sending
   * it again under its key is the only way to learn its number, and so to take it back.
   * @param {Revision} revision
   */
  async #withdraw(revision) {
    const options = { token: this.token(), ...AT_LAST };
    this.state = 'stalled';
    try {
      const reply = await postRevision(this.name, revision, options);
      await postRevision(this.name, undoOf([reply.revision]), options);
    } catch {
      // The server has refused it, so there is nothing to take back.
    }
    this.state = 'ready';
  }
}
