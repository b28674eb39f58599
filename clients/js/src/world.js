// What every world can do, wherever its ground comes from.
import { checkArea, checkKeys, checkObject, readOptions, toJson } from './arguments.js';
import { decodeFloats, decodeJson } from './decode.js';
import { TerraindError, hasCode, invalid } from './error.js';
import { tilePath } from './grid.js';

/** @import {Area, Change, Description, Edit, EditReply, Hit, PlacedObject} from './types.js' */
/** @import {Point, Ray, Reply, RevisionKind, Tile, Undo} from './types.js' */
/** @import {FindQuery, Place, RouteQuery, Vec3} from './types.js' */
/** @import {Rule} from './arguments.js' */
/** @import {Events} from './events.js' */
/** @typedef {{signal?: AbortSignal}} Abortable */

/**
 * Where a world's ground comes from. The folder sources/ has the three kinds.
 * @typedef {object} Source
 * @property {'local' | 'replica' | 'fetching'} mode
 * @property {number} revision
 * @property {(x: number, z: number) => number} height NaN where `checkPlace` throws.
 * @property {(x: number, z: number) => void} checkPlace
 * @property {(path: string, body?: string, signal?: AbortSignal) => Promise<Reply>} request
 * @property {(area: Area) => boolean} holds
 * @property {(area: Area) => Promise<void>} load
 * @property {(changes: Change[]) => Promise<void>} follow Resolves once it shows them.
 * @property {() => void} close
 */

/**
 * Who keeps a world's history: this program, in offline.js, or a daemon, in online.js.
 * @typedef {object} Backend
 * @property {Source} source
 * @property {Description} description
 * @property {import('./events.js').Emitter} events
 * @property {Source['request']} request
 * @property {Source['load']} load
 * @property {(kind: RevisionKind, body: string, key?: string) => Promise<EditReply>} revise
 * @property {() => Promise<Reply['bytes']>} export
 * @property {() => Promise<void>} sync
 * @property {import('./tokens.js').Tokens} [tokens]
 * @property {() => void} close
 */

/** @type {Record<string, Rule>} */
const READ_OPTIONS = {
  signal: [(value) => value instanceof AbortSignal, 'an AbortSignal, like controller.signal'],
};

/** A key is what a header can carry unchanged. @type {Record<string, Rule>} */
const EDIT_OPTIONS = {
  key: [
    (value) => typeof value === 'string' && /^(?! )[ -~]{1,200}(?<! )$/.test(value),
    'a string of 1 to 200 printable ASCII characters, with no space at either end',
  ],
};

/** @param {object} parameters */
function queryOf(parameters) {
  const given = Object.entries(parameters).filter(([, value]) => value !== undefined);
  return new URLSearchParams(given.map((pair) => pair.map(String)));
}

/** Get one from `open`. */
export class World {
  #backend;
  #isLoadingMissedPlace = false;

  /** @param {Backend} backend @param {number} workers */
  constructor(backend, workers) {
    this.#backend = backend;
    /** @readonly How many workers it was opened with. */
    this.workers = workers;
  }

  /** Whether its ground is made here, made here with a daemon's edits, or all fetched. */
  get mode() {
    return this.#backend.source.mode;
  }

  /** How many batches of edits and undos it shows. */
  get revision() {
    return this.#backend.source.revision;
  }

  /** The grid, materials and spawn. It does not follow edits, as `json('')` does. */
  get description() {
    return this.#backend.description;
  }

  /** Makes, lists and deletes the tokens of a daemon's saved world. It needs the daemon's own. */
  get tokens() {
    if (this.#backend.tokens) return this.#backend.tokens;
    throw new TerraindError('invalid', "only a daemon's saved world has tokens; open its URL");
  }

  /**
   * The height of the ground, at once. A saved world must `load` the place first: otherwise this
   * throws, and begins to load it.
   * @param {number} x @param {number} z
   */
  height(x, z) {
    if (arguments.length > 2) throw new TerraindError('invalid', 'height takes x and z, and no y');
    const isPlace = typeof x === 'number' && typeof z === 'number';
    const y = isPlace ? this.#backend.source.height(x, z) : NaN;
    return Number.isNaN(y) ? this.#explainHeight(x, z) : y;
  }

  /** Makes `height` answer within a circle. @param {Area} area */
  async load(area) {
    await this.#backend.load(checkArea(area));
  }

  /**
   * Whether `height` answers at a place, or within a radius of it.
   * @param {number} x @param {number} z
   */
  isLoaded(x, z, radius = 0) {
    return this.#backend.source.holds(checkArea({ x, z, radius }));
  }

  /**
   * What the daemon gives for a path below the world's URL.
   * @param {string} path @param {Abortable} [options]
   */
  async get(path, options) {
    return (await this.reply(path, options)).bytes;
  }

  /**
   * The same, with what the daemon says in its headers.
   * @param {string} path @param {Abortable} [options]
   */
  async reply(path, options) {
    if (typeof path !== 'string') throw invalid('path', path, 'like "tiles/0/0/0/height.f32"');
    return this.#request(path.replace(/^\/+/, ''), undefined, options);
  }

  /** The same, parsed. @param {string} path @param {Abortable} [options] @returns {Promise<any>} */
  async json(path, options) {
    const { bytes, mediaType } = await this.reply(path, options);
    if (mediaType.includes('json')) return decodeJson(bytes);
    throw invalid('path', path, `that of a JSON product; use get for ${mediaType}`);
  }

  /**
   * Heights from sample (x, z) of a lod: west to east, the north row first.
   * @param {{lod?: number, x?: number, z?: number, width: number, height: number}} region
   * @param {Abortable} [options]
   */
  async heights(region, options) {
    checkObject('the region', region, '{lod, x, z, width, height}');
    return decodeFloats(await this.get(`region/height.f32?${queryOf(region)}`, options));
  }

  /**
   * @param {ArrayLike<number>[]} places As [x, z]. @param {Abortable} [options]
   * @returns {Promise<Point[]>}
   */
  async points(places, options) {
    const { bytes } = await this.#request('points', toJson('points', { points: places }), options);
    return decodeJson(bytes).points;
  }

  /** @param {Ray[]} rays @param {Abortable} [options] @returns {Promise<(Hit | null)[]>} */
  async raycast(rays, options) {
    const { bytes } = await this.#request('raycasts', toJson('rays', { rays }), options);
    return decodeJson(bytes).hits;
  }

  /**
   * The nearest places of a kind, the nearest first.
   * @param {FindQuery} query @param {Abortable} [options] @returns {Promise<Place[]>}
   */
  async find(query, options) {
    checkObject('the query', query, '{kind, x, z, radius}');
    return (await this.json(`find?${queryOf(query)}`, options)).places;
  }

  /**
   * A road's course, as the `points` of a path. Where there is no way, it fails as 'too_costly'.
   * @param {RouteQuery} query @param {Abortable} [options] @returns {Promise<Vec3[]>}
   */
  async route(query, options) {
    checkObject('the query', query, '{from: [x, z], to: [x, z]}');
    const [from, to] = [query.from, query.to].map((end) =>
      typeof end === 'object' && end?.length === 3 ? [end[0], end[2]] : end,
    );
    return (await this.json(`route?${queryOf({ ...query, from, to })}`, options)).points;
  }

  /**
   * The trees and rocks of a tile, with positions from the world's origin.
   * @param {{lod?: number, x: number, z: number}} tile @param {Abortable} [options]
   * @returns {Promise<PlacedObject[]>}
   */
  async objects(tile, options) {
    checkKeys('the tile', tile, ['lod', 'x', 'z']);
    const { lod = 0, x, z } = tile;
    const { origin, objects } = await this.json(`${tilePath({ lod, x, z })}/objects.json`, options);
    for (const { position } of objects) for (const axis of [0, 2]) position[axis] += origin[axis];
    return objects;
  }

  /**
   * Applies a batch: all of it, or none. It resolves once the world shows it, and listeners know.
   * @param {Edit[] | {edits: Edit[], author?: string}} batch
   * @param {{key?: string}} [options] The batch of one key is applied only once.
   */
  async edit(batch, options) {
    const body = Array.isArray(batch) ? { edits: batch } : batch;
    if (!body?.edits) throw invalid('the batch', batch, 'an array of edits, like [{brush, …}]');
    const { key } = readOptions(options, EDIT_OPTIONS);
    return this.#backend.revise('edits', toJson('edits', body), key);
  }

  /**
   * Takes batches back, as a new revision. To undo that is to redo.
   * @param {number | number[] | Undo} what Revisions, or all of an author's since one.
   * @param {{key?: string}} [options] As for `edit`.
   */
  async undo(what, options) {
    const body = typeof what === 'number' || Array.isArray(what) ? { revisions: [what].flat() } : what;
    checkObject('what to undo', body, '{author, since}');
    const { key } = readOptions(options, EDIT_OPTIONS);
    return this.#backend.revise('undo', toJson('the undo', body), key);
  }

  /** The recipe, the seed and every edit, for `open` or `terraind import`. */
  async export() {
    return this.#backend.export();
  }

  /** Resolves once it shows all that its daemon, if it has one, had when this was called. */
  async sync() {
    await this.#backend.sync();
  }

  /**
   * Gives a function that ends the listening.
   * @template {keyof Events} Name
   * @param {Name} name @param {Events[Name]} listener
   */
  on(name, listener) {
    return this.#backend.events.on(name, listener);
  }

  /** Frees its memory, and ends its workers and requests. */
  close() {
    this.#backend.close();
  }

  /** @param {string} path @param {string | undefined} body @param {Abortable} [options] */
  async #request(path, body, options) {
    const { signal } = readOptions(options, READ_OPTIONS);
    // A step that cannot be stopped may end after the abort, with a reply or a failure of its own.
    return this.#backend.request(path, body, signal).finally(() => signal?.throwIfAborted());
  }

  /**
   * Throws, since a NaN would spread through a game's physics and show far from its cause.
   * @param {number} x @param {number} z @returns {never}
   */
  #explainHeight(x, z) {
    const place = checkArea({ x, z, radius: 0 });
    try {
      this.#backend.source.checkPlace(x, z);
    } catch (error) {
      if (!hasCode(error, 'not_loaded')) throw error;
    }
    this.#loadMissedPlace(place);
    const advice = 'await world.load({x, z, radius}) first, or ask world.isLoaded(x, z)';
    throw new TerraindError('not_loaded', `the ground at (${x}, ${z}) is not loaded: ${advice}`);
  }

  /** One at a time, as a game asks again on every tick. @param {Area} place */
  #loadMissedPlace(place) {
    if (this.#isLoadingMissedPlace) return;
    this.#isLoadingMissedPlace = true;
    this.load(place)
      .catch((error) => this.#backend.events.emit('error', error))
      .finally(() => (this.#isLoadingMissedPlace = false));
  }
}
