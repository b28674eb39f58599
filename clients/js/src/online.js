// A daemon's world. This follows its edits, and replaces its source if its history is replaced.
import { Areas } from './areas.js';
import { decodeJson } from './decode.js';
import { TerraindError, hasCode } from './error.js';
import { Emitter } from './events.js';
import { backoffMs, randomKey } from './http.js';
import { Fetching } from './sources/fetching.js';
import { Replica } from './sources/replica.js';
import { Queue, coalesced } from './tasks.js';
import { Tokens } from './tokens.js';

/** @import {ChangesPage, Client} from './http.js' */
/** @import {Generated} from './sources/generated.js' */
/** @import {Area, Description, EditReply, RevisionKind} from './types.js' */
/** @import {Backend, Source} from './world.js' */

/**
 * @typedef {object} Settings
 * @property {((origin: import('./library.js').Origin) => Promise<Generated>) | null} generate
 * @property {boolean} follow
 * @property {number} memoryMib
 */

/** Short of the 30 s after which many proxies end a silent request. */
const POLL_SECONDS = 25;
const MAX_RESETS_IN_A_CALL = 3;

/** The paths that the library answers exactly as the daemon does. */
const GENERATED_PATHS = /^(tiles|chunks|region|points?|raycasts)([/?]|$)/;

/** These too, but a replica would have to load all the ground that they look at. */
const SEARCH_PATHS = /^(find|route)(\?|$)/;

/** Only a daemon compresses meshes. */
const COMPRESSED_PATHS = /[?&]compression=(?!none)/;

/** @param {Description} description */
const isSaved = ({ name }) => !name?.includes(':');

/**
 * The world as generated here, or null unless that is sure to equal the daemon's.
 * @param {Description} description @param {Uint8Array} json @param {Settings} settings
 */
async function generateEqual(description, json, { generate }) {
  const { recipe, seed, fingerprint } = description;
  if (!generate || seed === undefined) return null;
  try {
    const generated = await generate(
      isSaved(description) ? { description: json } : { recipe: JSON.stringify(recipe), seed },
    );
    if (generated.library.fingerprint === fingerprint) return generated;
    generated.close();
  } catch (error) {
    // The recipe names image files, or has keys of a later release.
    if (!hasCode(error, 'invalid')) throw error;
  }
  return null;
}

/**
 * @param {Client} client @param {Settings} settings
 * @returns {Promise<{description: Description, source: Source}>}
 */
async function connect(client, settings) {
  const { description, json } = await client.describe();
  const generated = await generateEqual(description, json, settings);
  if (!generated)
    return { description, source: new Fetching(client, description, settings.memoryMib) };
  return { description, source: isSaved(description) ? new Replica(client, generated) : generated };
}

export class Online {
  events = new Emitter();
  #client;
  #settings;
  #areas = new Areas();
  /** Listeners have heard of the changes up to here. */
  #cursor;
  /** For whatever moves the cursor, so that listeners hear of each change once, and in order. */
  #history = new Queue();

  /** @param {Client} client @param {Settings} settings */
  static async open(client, settings) {
    const online = new Online(client, settings, await connect(client, settings));
    if (settings.follow && isSaved(online.description)) online.#follow();
    return online;
  }

  /**
   * @param {Client} client @param {Settings} settings @param {Awaited<ReturnType<connect>>} first
   */
  constructor(client, settings, { description, source }) {
    this.#client = client;
    this.#settings = settings;
    this.#cursor = description.cursor ?? '';
    this.description = description;
    this.source = source;
    this.tokens = isSaved(description) ? new Tokens(client) : undefined;
  }

  /** @type {Backend['request']} */
  request = (path, body, signal) =>
    (GENERATED_PATHS.test(path) && !COMPRESSED_PATHS.test(path)) ||
    (SEARCH_PATHS.test(path) && this.source.mode === 'local')
      ? this.#recovering((source) => source.request(path, body, signal))
      : this.#client.request(path, { body, signal });

  /** @param {Area} area */
  async load(area) {
    await this.#recovering(async (source) => {
      await source.load(area);
      this.#areas.add(area);
    });
  }

  /** @param {RevisionKind} kind @param {string} body @returns {Promise<EditReply>} */
  async revise(kind, body, key = randomKey()) {
    this.#checkSaved();
    const headers = { 'Content-Type': 'application/json', 'Idempotency-Key': key };
    const { bytes } = await this.#client.request(kind, { body, headers });
    await this.sync();
    return decodeJson(bytes);
  }

  async export() {
    this.#checkSaved();
    return (await this.#client.request('export')).bytes;
  }

  sync = coalesced(() =>
    isSaved(this.description) ? this.#recovering(() => this.#catchUp()) : this.#checkVersion(),
  );

  close() {
    this.events.clear();
    this.#client.close();
    this.source.close();
  }

  /** The daemon would ask for the token first, which would not help. */
  #checkSaved() {
    if (isSaved(this.description)) return;
    const message =
      `"${this.description.name}" is a seed world, which never changes and has nothing to ` +
      'export; open a saved world, or this recipe and seed without a URL';
    throw new TerraindError('invalid', message);
  }

  /** Ends only when the world is closed. A deleted world, for one, may be made again. */
  async #follow() {
    for (let failures = 0; !this.#client.isClosed;) {
      try {
        await this.#recovering(() => this.#poll());
        failures = 0;
      } catch (/** @type {any} */ error) {
        this.events.emit('error', error);
        await this.#client.pause(backoffMs(failures++)).catch(() => {});
      }
    }
  }

  async #poll() {
    const cursor = this.#cursor;
    const page = await this.#client.changes(cursor, POLL_SECONDS);
    await this.#history.run(async () => {
      if (cursor === this.#cursor) await this.#take(page);
    });
  }

  #catchUp() {
    return this.#history.run(async () => {
      for (let more = true; more;) {
        const page = await this.#client.changes(this.#cursor, 0);
        await this.#take(page);
        more = page.more;
      }
    });
  }

  /** @param {ChangesPage} page */
  async #take({ changes, cursor }) {
    if (changes.length === 0) return;
    if (changes.some((change) => change.everywhere))
      throw new TerraindError('gone', 'the whole world has changed');
    await this.source.follow(changes);
    this.#cursor = cursor;
    this.events.emit('change', changes);
  }

  /** A seed world has no edits, but the file of its recipe may change. */
  async #checkVersion() {
    const { description } = await this.#client.describe();
    if (description.version !== this.description.version) await this.#reset(this.source);
  }

  /**
   * Runs a task on the source, and on its replacement if the world's history turns out to be
   * another.
   * @template T
   * @param {(source: Source) => Promise<T>} task
   */
  async #recovering(task) {
    for (let resets = 0; ; resets++) {
      const source = this.source;
      try {
        return await task(source);
      } catch (error) {
        const isOutdated = hasCode(error, 'gone') || source !== this.source;
        if (!isOutdated || resets === MAX_RESETS_IN_A_CALL) throw error;
        await this.#reset(source);
      }
    }
  }

  /** The old source answers `height` until the new one holds the same areas. @param {Source} old */
  #reset(old) {
    return this.#history.run(async () => {
      if (old !== this.source) return; // Another caller met the 410 first.
      const { description, source } = await connect(this.#client, this.#settings);
      try {
        await this.#areas.loadInto(source, ({ x, z }) => old.holds({ x, z, radius: 0 }));
        this.#client.checkOpen();
      } catch (error) {
        source.close();
        throw error;
      }
      [this.source, this.description, this.#cursor] = [
        source,
        description,
        description.cursor ?? '',
      ];
      old.close();
      this.events.emit('reset');
    });
  }
}
