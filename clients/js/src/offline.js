// A world whose edits are made and kept in this program.
import { decodeJson } from './decode.js';
import { Emitter } from './events.js';

/** @import {Change, Description, EditReply} from './types.js' */
/** @import {Backend} from './world.js' */

export class Offline {
  events = new Emitter();
  /** @type {Description | undefined} */
  #description;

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

  /** @param {string} batch */
  async edit(batch) {
    /** @type {EditReply & {changes: Change[]}} */
    const { changes, ...reply } = decodeJson(this.source.library.edit(batch));
    this.source.pool?.edit(batch);
    this.events.emit('change', changes);
    return reply;
  }

  async export() {
    return this.source.library.export();
  }

  close() {
    this.events.clear();
    this.source.close();
  }
}
