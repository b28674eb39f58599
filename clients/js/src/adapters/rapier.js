// Keeps the ground in a Rapier world wherever something may touch it, with its caves and edits.
import { between, readOptions } from '../arguments.js';
import { decodeCollider } from '../decode.js';
import { invalid } from '../error.js';
import { tilesWithin, touchesTile } from '../grid.js';
import { Queue } from '../tasks.js';
import { PLACE, checkWorld } from './checks.js';
import { loadPieces } from './pieces.js';

/** @import * as Rapier from '@dimforge/rapier3d-compat' */
/** @import {Change, Tile} from '../types.js' */
/** @import {World} from '../world.js' */
/** @import {Piece} from './pieces.js' */
/** @typedef {{x: number, z: number}} Place */

/**
 * @typedef {object} GroundOptions
 * @property {Place} [origin] Where the physics' (0, 0, 0) lies in the world.
 * @property {number} [error] That of collider.glb, in metres. By default 0.05.
 * @property {number} [playerRadius] By default 300 m: players move fast, and shoot far.
 * @property {number} [objectRadius] By default 20 m.
 */

/** A tile stays this much longer, so that pacing on a border reloads nothing. */
const SLACK_M = 50;
/** Rising ground carries up what is this near, so that stacks stay stacked. */
const STACK_HEIGHT_M = 5;
const RAY_LENGTH_M = 1e5;
/** Past a surface, so that the next ray does not meet it again. */
const RAY_STEP_M = 0.01;

const METRES = between(0, 1e6);
const OPTIONS = { origin: PLACE, error: METRES, playerRadius: METRES, objectRadius: METRES };

/** @param {Tile} tile */
const nameOf = ({ x, z }) => `${x}/${z}`;

export class Ground {
  /**
   * By "x/z", the pieces of each loaded tile by path: its surface and chunks, each a fixed body.
   * @readonly @type {Map<string, Map<string, Piece & {body: Rapier.RigidBody}>>}
   */
  tiles = new Map();

  #rapier;
  #physics;
  #world;
  #options;
  /** That of the loaded tiles, which a world that is made anew may not have. */
  #grid;
  /** By tile, what has changed since it was loaded, or null for anything. */
  #stale = /** @type {Map<string, Change[] | null>} */ (new Map());
  /** By body, how high it was above ground that is being replaced. */
  #clearances = /** @type {Map<Rapier.RigidBody, number>} */ (new Map());
  #updates = new Queue();
  #disposal = new AbortController();

  /**
   * @param {Pick<typeof Rapier, 'ColliderDesc' | 'Ray' | 'RigidBodyDesc'>} RAPIER
   * @param {Rapier.World} physics @param {World} world @param {GroundOptions} [options]
   */
  constructor(RAPIER, physics, world, options = {}) {
    checkWorld(world);
    const {
      origin = { x: 0, z: 0 },
      error = 0.05,
      playerRadius = 300,
      objectRadius = 20,
    } = readOptions(options, OPTIONS);
    this.#rapier = RAPIER;
    this.#physics = physics;
    this.#world = world;
    this.#options = { origin, error, playerRadius, objectRadius };
    this.#grid = world.description;

    for (const stop of [
      world.on('change', (changes) => this.#markStale(changes)),
      world.on('reset', () => this.#markStale(null)),
    ])
      this.#disposal.signal.addEventListener('abort', stop);
  }

  /**
   * Loads the ground around players and loose objects, drops the rest, and takes in the edits that
   * the world shows. The physics may step meanwhile. After a failure, call it again.
   * @param {Place[]} players @param {Place[]} [objects] Both are positions in the physics.
   */
  update(players, objects = []) {
    return this.#updates.run(async () => {
      // The world may be made anew at any moment, and its tiles then lie elsewhere.
      do await this.#cover(players, objects);
      while (this.#hasOtherGrid());
      this.#clearances.clear();
    });
  }

  /** Takes the ground out of the physics. The world stays open. */
  dispose() {
    this.#disposal.abort();
    for (const name of this.tiles.keys()) this.#drop(name);
  }

  /** @param {Change[] | null} changes */
  #markStale(changes) {
    const strokes = changes?.filter(({ target }) => target !== 'objects');
    for (const name of new Set([...this.tiles.keys(), ...this.#stale.keys()])) {
      const [x, z] = name.split('/').map(Number);
      const near = strokes?.filter((change) => touchesTile(this.#grid, { lod: 0, x, z }, change));
      const earlier = this.#stale.get(name);
      if (!near || earlier === null) this.#stale.set(name, null);
      else if (near.length) this.#stale.set(name, [...(earlier ?? []), ...near]);
    }
  }

  /** @param {Place[]} players @param {Place[]} objects */
  async #cover(players, objects) {
    if (this.#hasOtherGrid()) this.#adoptGrid();
    const kept = this.#tilesAround(players, objects, SLACK_M);
    for (const name of this.tiles.keys()) if (!kept.has(name)) this.#drop(name);

    const needed = this.#tilesAround(players, objects, 0);
    for (const [name, tile] of kept)
      if (this.tiles.has(name) ? this.#stale.has(name) : needed.has(name)) await this.#load(tile);
  }

  #hasOtherGrid() {
    const { tile_size, spacing } = this.#world.description;
    return tile_size !== this.#grid.tile_size || spacing !== this.#grid.spacing;
  }

  #adoptGrid() {
    for (const name of this.tiles.keys()) this.#noteClearances(name);
    for (const name of this.tiles.keys()) this.#drop(name);
    this.#grid = this.#world.description;
  }

  /** @param {Place[]} players @param {Place[]} objects @param {number} slack */
  #tilesAround(players, objects, slack) {
    const tiles = [
      ...players.flatMap((at) => this.#tilesNear(at, this.#options.playerRadius + slack)),
      ...objects.flatMap((at) => this.#tilesNear(at, this.#options.objectRadius + slack)),
    ];
    return new Map(tiles.map((tile) => [nameOf(tile), tile]));
  }

  /** @param {Place} at @param {number} radius */
  #tilesNear(at, radius) {
    const [x, z] = [at.x + this.#options.origin.x, at.z + this.#options.origin.z];
    if (Number.isNaN(x + z))
      throw invalid('a position', `${at.x}, ${at.z}`, 'an {x, z} of numbers');
    return [...tilesWithin(this.#grid, 0, { x, z, radius })];
  }

  /** @param {string} name */
  #drop(name) {
    for (const { body } of this.tiles.get(name)?.values() ?? [])
      this.#physics.removeRigidBody(body);
    this.tiles.delete(name);
    this.#stale.delete(name);
  }

  /** Loads a tile, or rebuilds those of its pieces that have changed. @param {Tile} tile */
  async #load(tile) {
    const [name, signal] = [nameOf(tile), this.#disposal.signal];
    const old = this.tiles.get(name);
    const changes = this.#stale.get(name);
    // A change that comes meanwhile replaces this entry, and so leaves the tile stale.
    const pending = /** @type {Change[]} */ ([]);
    this.#stale.set(name, pending);

    const parameters = { error: this.#options.error };
    const options = { product: 'collider.glb', parameters, hasCaves: true, signal };
    const pieces = await loadPieces(this.#world, tile, options, old, changes).catch((error) => {
      this.#stale.set(name, null);
      throw error;
    });
    signal.throwIfAborted();
    if (this.#hasOtherGrid()) return;
    if (this.#stale.get(name) === pending) this.#stale.delete(name);

    // Nothing is awaited from here on, so no step of the physics finds a hole without its chunks.
    if (old) this.#noteClearances(name);
    const built = new Map();
    for (const [path, piece] of old ?? [])
      if (pieces.get(path) === piece) built.set(path, piece);
      else this.#physics.removeRigidBody(piece.body);
    for (const [path, piece] of pieces)
      if (!built.has(path)) built.set(path, { ...piece, body: this.#createBody(piece) });
    this.tiles.set(name, built);
    if (this.#clearances.size) this.#liftBodies(name);
  }

  /** @param {Piece} piece */
  #createBody({ corner: [x, y, z], bytes }) {
    const { ColliderDesc, RigidBodyDesc } = this.#rapier;
    const { origin } = this.#options;
    const body = this.#physics.createRigidBody(
      RigidBodyDesc.fixed().setTranslation(x - origin.x, y, z - origin.z),
    );
    // Not with FIX_INTERNAL_EDGES, which lets a ball through if it lands exactly on a seam.
    for (const { positions, indices } of decodeCollider(bytes))
      this.#physics.createCollider(
        ColliderDesc.trimesh(positions, Uint32Array.from(indices)),
        body,
      );
    return body;
  }

  /** A body that is in the ground already is meant to be. @param {string} name */
  #noteClearances(name) {
    for (const { body, floor } of this.#bodiesAt(name)) {
      const clearance = body.worldCom().y - floor;
      if (clearance >= 0) this.#clearances.set(body, Math.min(clearance, STACK_HEIGHT_M));
    }
  }

  /**
   * A mesh has no inside, so a body that new ground covers would fall for ever. This puts it as
   * high above the new floor as it was above the old one.
   * @param {string} name
   */
  #liftBodies(name) {
    for (const { body, floor } of this.#bodiesAt(name)) {
      const rise = floor + (this.#clearances.get(body) ?? NaN) - body.worldCom().y;
      const { x, y, z } = body.translation();
      if (rise > 0) body.setTranslation({ x, y: y + rise, z }, true);
      this.#clearances.delete(body);
    }
  }

  /** Each movable body over or under a tile, with the height of its floor. @param {string} name */
  #bodiesAt(name) {
    const colliders = [...(this.tiles.get(name)?.values() ?? [])].flatMap(({ body }) =>
      Array.from({ length: body.numColliders() }, (_, k) => body.collider(k)),
    );
    return this.#physics.bodies
      .getAll()
      .filter((body) => !body.isFixed() && nameOf(this.#tilesNear(body.worldCom(), 0)[0]) === name)
      .map((body) => ({ body, floor: this.#floorHeight(colliders, body.worldCom()) }));
  }

  /**
   * The height of the floor under a point in the air, or over one in the ground.
   * @param {Rapier.Collider[]} colliders @param {Rapier.Vector} point
   */
  #floorHeight(colliders, { x, y, z }) {
    /**
     * The height of the next surface up (1) or down (-1), or NaN.
     * @type {(from: number, way: number) => number}
     */
    const nextSurface = (from, way) => {
      const ray = new this.#rapier.Ray({ x, y: from, z }, { x: 0, y: way, z: 0 });
      const hits = colliders
        .map((c) => c.castRay(ray, RAY_LENGTH_M, false))
        .filter((at) => at >= 0);
      return hits.length ? from + way * Math.min(...hits) : NaN;
    };
    // From inside the ground, the way to the sky crosses an odd number of surfaces.
    const above = [];
    for (let at = nextSurface(y, 1); !Number.isNaN(at); at = nextSurface(at + RAY_STEP_M, 1))
      above.push(at);
    return above.length % 2 ? above[0] : nextSurface(y, -1);
  }
}
