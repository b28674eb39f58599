// One world of libterraind, in a WebAssembly instance of its own. Memory there never shrinks, so
// that is how closing a world gives its memory back.
import { TerraindError, closedError, invalid } from './error.js';

/** @import {Area, Reply} from './types.js' */

/**
 * What to open: a recipe's name or JSON and a seed, an export, or a replica of a described world.
 * @typedef {{recipe: string, seed: string} | {saved: Uint8Array}
 *   | {description: Uint8Array}} Origin
 */
/** @typedef {{module: WebAssembly.Module, origin: Origin, memoryMib: number}} Setup */

/** By terraind_status. @type {Record<number, import('./error.js').ErrorCode>} */
const CODES = { 1: 'invalid', 2: 'not_found', 3: 'too_costly', 4: 'no_memory', 6: 'not_loaded' };
const NOT_LOADED = 6;

// The structs of terraind.h, where a pointer is four bytes.
const OPTIONS = { threads: 0, memoryMib: 4 };
const BYTES = { data: 0, size: 4, mediaType: 8, heightRange: 12 };
const INFO = { revision: 8, fingerprint: 32 };
const ERROR_SIZE = 640;
const ROOM_FOR_A_STRUCT = 256;

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

export class Library {
  /** @type {any} */
  #exports;
  // Addresses: the world, the last error, and the struct that holds the last result.
  #world = 0;
  #error;
  #out;

  /** @param {Setup} setup */
  static async open({ module, origin, memoryMib }) {
    return new Library(await WebAssembly.instantiate(module), origin, memoryMib);
  }

  /** @param {WebAssembly.Instance} instance @param {Origin} origin @param {number} memoryMib */
  constructor(instance, origin, memoryMib) {
    this.#exports = instance.exports;
    this.#exports._initialize();
    this.#error = this.#allocate(ERROR_SIZE);
    this.#out = this.#allocate(ROOM_FOR_A_STRUCT);
    const options = this.#allocate(ROOM_FOR_A_STRUCT);
    this.#heap.fill(0, options, options + ROOM_FOR_A_STRUCT);
    this.#view.setUint32(options + OPTIONS.threads, 1, true);
    this.#view.setUint32(options + OPTIONS.memoryMib, memoryMib, true);

    if ('saved' in origin)
      this.#call('import', this.#out, origin.saved, origin.saved.length, options);
    else if ('description' in origin)
      this.#call('replica_open', this.#out, origin.description, options);
    else this.#call('open', this.#out, origin.recipe, origin.seed, options);
    this.#world = this.#view.getUint32(this.#out, true);
  }

  get revision() {
    this.#c.terraind_describe(this.#world, this.#out);
    return Number(this.#view.getBigInt64(this.#out + INFO.revision, true));
  }

  get fingerprint() {
    this.#c.terraind_describe(this.#world, this.#out);
    return this.#textAt(this.#out + INFO.fingerprint);
  }

  /** NaN where `checkPlace` throws. @param {number} x @param {number} z @returns {number} */
  height(x, z) {
    return this.#c.terraind_height(this.#world, x, z);
  }

  /** @param {number} x @param {number} z */
  checkPlace(x, z) {
    this.request(`point?x=${encodeURIComponent(x)}&z=${encodeURIComponent(z)}`);
  }

  /** A GET, or with a body a POST. @param {string} path @param {string} [body] */
  request(path, body) {
    if (body === undefined) this.#call('get', this.#world, path, this.#out);
    else this.#call('post', this.#world, path, body, this.#out);
    return this.#takeReply();
  }

  /** @param {import('./types.js').RevisionKind} kind @param {string} body */
  revise(kind, body) {
    this.#call(kind === 'undo' ? 'undo' : 'edit', this.#world, body, this.#out);
    return this.#takeReply().bytes;
  }

  export() {
    this.#call('export', this.#world, this.#out);
    return this.#takeReply().bytes;
  }

  /** Notes that a replica needs an area, and tells whether it holds it. @param {Area} area */
  want({ x, z, radius }) {
    const status = this.#c.terraind_replica_want(this.#world, x, z, radius, this.#error);
    if (status !== NOT_LOADED) this.#check(status);
    return status !== NOT_LOADED;
  }

  /** The body of a replica's next request for blocks. */
  blocksRequest() {
    this.#call('replica_request', this.#world, this.#out);
    return this.#takeReply().bytes;
  }

  /** Gives the revision that the replica then has. @param {Uint8Array} reply */
  takeBlocks(reply) {
    this.#call('replica_update', this.#world, reply, reply.length);
    return this.revision;
  }

  close() {
    this.#exports = null;
  }

  get #c() {
    if (this.#exports === null) throw closedError();
    return this.#exports;
  }

  // Any call may grow the memory, which empties every view of it. So none is kept.
  get #view() {
    return new DataView(this.#c.memory.buffer);
  }

  get #heap() {
    return new Uint8Array(this.#c.memory.buffer);
  }

  /** @param {number} size */
  #allocate(size) {
    const address = size < 2 ** 32 ? this.#c.malloc(size) >>> 0 : 0;
    if (!address) throw new TerraindError('no_memory', `there is no memory for ${size} bytes`);
    return address;
  }

  /** Copies into the module's memory, with a NUL after it. @param {string | Uint8Array} value */
  #copyIn(value) {
    if (typeof value === 'string' && value.includes('\0'))
      throw invalid('a text', value, 'without a NUL');
    const bytes = typeof value === 'string' ? encoder.encode(value) : value;
    const address = this.#allocate(bytes.length + 1);
    this.#heap.set(bytes, address);
    this.#heap[address + bytes.length] = 0;
    return address;
  }

  /**
   * Calls a function whose last parameter is the error. Texts and bytes go as pointers to copies.
   * @param {string} name @param {...(number | string | Uint8Array)} values
   */
  #call(name, ...values) {
    /** @type {number[]} */
    const copies = [];
    try {
      const numbers = values.map((value) => {
        if (typeof value === 'number') return value;
        copies.push(this.#copyIn(value));
        return copies.at(-1);
      });
      this.#check(this.#c[`terraind_${name}`](...numbers, this.#error));
    } finally {
      for (const address of copies) this.#c.free(address);
    }
  }

  /** @param {number} status */
  #check(status) {
    if (status) throw new TerraindError(CODES[status], this.#textAt(this.#error));
  }

  /** @param {number} address */
  #textAt(address) {
    return decoder.decode(this.#heap.subarray(address, this.#heap.indexOf(0, address)));
  }

  /** Copies out the terraind_bytes of the last call, and frees them. @returns {Reply} */
  #takeReply() {
    const view = this.#view;
    const [data, size, mediaType] = [BYTES.data, BYTES.size, BYTES.mediaType].map((member) =>
      view.getUint32(this.#out + member, true),
    );
    const [min, max] = [0, 4].map((at) =>
      view.getFloat32(this.#out + BYTES.heightRange + at, true),
    );
    let bytes;
    try {
      bytes = this.#heap.slice(data, data + size);
    } finally {
      this.#c.terraind_free(this.#out);
    }
    return {
      bytes,
      mediaType: this.#textAt(mediaType),
      revision: this.revision,
      heightRange: min < max ? [min, max] : null,
    };
  }
}
