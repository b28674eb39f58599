// A world whose edits are made and kept in this program.
import { decodeJson } from './decode.js';
import { TerraindError } from './error.js';
import { Emitter } from './events.js';

/** @import {Change, Description, EditReply, RevisionKind} from './types.js' */
/** @import {Backend} from './world.js' */

export class Offline {
  events = new Emitter();
  /** @type {Description | undefined} */
  #description;
  /** The batches that came with a key. @type {Map<string, {batch: string, reply: EditReply}>} */
  #byKey = new Map();

  /** @param {import('./sources/generated.js').Generated} source */
  constructor(source) {
    this.source = source;
  }

  /** Not until it is needed, because it searches for a spawn. @returns {Description} */
  get description() {
    return (this.#description ??= decodeJson(this.source.library.request('').bytes));
  }

  /** @type {Backend['request']} */
  request = (path, body, signal) => this.source.request(path, body, signal);

  async load() {}

  async sync() {}

  /** @param {RevisionKind} kind @param {string} batch @param {string} [key] */
  async revise(kind, batch, key) {
    const earlier = key && this.#byKey.get(key);
    if (earlier) {
      if (earlier.batch === batch) return structuredClone(earlier.reply);
      const message = 'this key was used for other edits; a new batch needs a new key';
      throw new TerraindError('conflict', message);
    }

    /** @type {EditReply & {changes: Change[]}} */
    const { changes, ...reply } = decodeJson(this.source.library.revise(kind, batch));
    if (key) this.#byKey.set(key, { batch, reply: structuredClone(reply) });
    this.source.pool?.revise(kind, batch);
    this.events.emit('change', changes);
    return reply;
  }

  async export() {
    return this.source.library.export();
  }

  close() {
    this.events.clear();
    this.#byKey.clear();
    this.source.close();
  }
}
