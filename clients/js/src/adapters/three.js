// Streams a world into a three.js scene, as a quadtree of tiles that grow finer towards the camera.
// A tile is drawn until all four of its children are ready, so the ground never has a gap.
import { between, readOptions, whole } from '../arguments.js';
import { decodeFloats } from '../decode.js';
import { invalid } from '../error.js';
import { distanceToTile, tilePath, tileSide, tilesWithin, touchesTile } from '../grid.js';
import { PLACE, checkWorld } from './checks.js';
import { loadPieces } from './pieces.js';
import { disposeMesh, groundMesh, objectMeshes, waterMeshes } from './three-meshes.js';

/** @import * as Three from 'three' */
/** @import {Change, Tile, Vec3} from '../types.js' */
/** @import {World} from '../world.js' */
/** @import {Piece} from './pieces.js' */

/**
 * @typedef {object} TerrainOptions
 * @property {number} [distance] How far the ground reaches, in metres. By default 8,000.
 * @property {number} [detail] How far each lod reaches, in its own tiles. By default 1.5.
 * @property {{x: number, z: number}} [origin] Where the scene's (0, 0, 0) lies in the world at
 *   first.
 * @property {Three.Material} [material] Of the ground.
 * @property {Three.Material | null} [water] Null leaves the water out.
 * @property {import('./three-meshes.js').ModelOf} [model] The model of a kind of object, if it has
 *   one.
 * @property {number} [objectLod] The coarsest lod with objects, up to 4. By default 2.
 * @property {number} [caveLod] The coarsest lod with caves and tunnels, or -1. By default 0.
 * @property {Record<string, string | number>} [mesh] Parameters of mesh.bin, such as `shading`.
 * @property {(error: unknown) => void} [onError] Hears of tiles that failed, which are tried again.
 */

/** A split tile stays so for this much further, so that a camera which sways reloads nothing. */
const SLACK = 1.15;
const RETRY_MS = 2000;
const RECENTRE_M = 2000;
/** A tile that stays hidden would otherwise gather changes without end. */
const MAX_CHANGES = 1000;
const FETCHES_AT_ONCE = 4;
/** Without workers, generating lets the page draw this often. */
const TURN_MS = 8;

/** @type {Record<string, import('../arguments.js').Rule>} */
const OPTIONS = {
  distance: between(1, 1e6),
  detail: between(0.5, 16),
  origin: PLACE,
  material: [(value) => value.isMaterial, 'a material'],
  water: [(value) => value.isMaterial, 'a material, or null'],
  model: [(value) => typeof value === 'function', 'a function from a kind to its model'],
  objectLod: whole(0, 4),
  caveLod: whole(-1, 16),
  mesh: [(value) => typeof value === 'object', "like {shading: 'flat'}"],
  onError: [(value) => typeof value === 'function', 'a function'],
};

/** @param {Three.Object3D} camera */
function checkCamera(camera) {
  if (!camera?.isObject3D) throw invalid('the camera', camera, 'a camera or another Object3D');
}

const nextTurn = () => new Promise((resolve) => setTimeout(resolve));

/** @param {Iterable<Three.Mesh>} meshes */
const topOf = (meshes) =>
  [...meshes].reduce(
    (top, { position, geometry }) => Math.max(top, position.y + (geometry.boundingBox?.max.y ?? 0)),
    -Infinity,
  );

/** A tile of the quadtree. */
class Node {
  /** @type {Node[]} */
  children = [];
  /** @type {Map<string, Piece>} */
  pieces = new Map();
  /** @type {Map<Piece, Three.Mesh>} */
  ground = new Map();
  /** Its water and objects. @type {Three.Mesh[]} */
  cover = [];
  isLoaded = false;
  /** The height of its highest ground. */
  top = Infinity;
  /** What has changed since it was loaded, or null for anything. @type {Change[] | null} */
  changes = null;
  isLoading = false;
  retryAt = 0;
  distance = 0;
  disposal = new AbortController();

  /** @param {Tile} tile @param {Three.Group} group */
  constructor(tile, group) {
    this.tile = tile;
    this.group = Object.assign(group, { name: tilePath(tile) });
  }

  get isStale() {
    return this.changes?.length !== 0;
  }

  /** @returns {Generator<Node>} */
  *family() {
    yield this;
    for (const child of this.children) yield* child.family();
  }

  dispose() {
    for (const { disposal, group, ground, cover } of this.family()) {
      disposal.abort();
      group.removeFromParent();
      [...ground.values(), ...cover].forEach(disposeMesh);
    }
  }
}

export class Terrain {
  #three;
  #world;
  #options;
  /** Those that this made, and must dispose of. @type {Three.Material[]} */
  #materials = [];
  /** @type {Map<string, Node>} */
  #roots = new Map();
  /** Each gives its failure, if it has one. @type {Set<Promise<unknown>>} */
  #loads = new Set();
  #stopListening;
  #isDisposed = false;
  #turnEnds = 0;

  /** @param {typeof Three} THREE @param {World} world @param {TerrainOptions} [options] */
  constructor(THREE, world, options = {}) {
    if (!THREE?.Group) throw invalid('the first argument', THREE, 'THREE, and the second the world');
    checkWorld(world);
    const given = readOptions(options, OPTIONS);
    const { distance = 8000, detail = 1.5, objectLod = 2, caveLod = 0, origin } = given;
    /** @param {Three.MeshStandardMaterialParameters} look */
    const standard = (look) => {
      const made = new THREE.MeshStandardMaterial(look);
      this.#materials.push(made);
      return made;
    };
    const {
      material = standard({ vertexColors: true, roughness: 1 }),
      onError = console.error,
    } = given;
    const {
      water = standard({ color: '#2d6680', roughness: 0.45, opacity: 0.82, transparent: true }),
    } = options; // Here null means none.

    this.#three = THREE;
    this.#world = world;
    this.#options = { ...given, distance, detail, objectLod, caveLod, material, water, onError };
    /** Add this to the scene. @readonly */
    this.object = new THREE.Group();
    /** Where the scene's (0, 0, 0) lies in the world. @readonly */
    this.origin = new THREE.Vector3(origin?.x, 0, origin?.z);
    this.#stopListening = [
      world.on('change', (changes) => this.#markStale(changes)),
      world.on('reset', () => this.#dropRoots(() => true)),
    ];
  }

  /**
   * Call this on every frame. It tells whether all in view is loaded.
   * @param {Three.Object3D} camera
   */
  update(camera) {
    checkCamera(camera);
    if (this.#isDisposed) return true;
    // three.js multiplies its matrices in doubles, so the GPU gets only the small difference.
    this.object.position.copy(this.origin).negate();
    const eye = camera.getWorldPosition(new this.#three.Vector3()).add(this.origin);
    this.#placeRoots(eye);

    /** @type {Node[]} */
    const wanted = [];
    for (const root of this.#roots.values()) this.#refine(root, eye, true, wanted);

    const { mode, workers } = this.#world;
    const room = (mode === 'fetching' ? FETCHES_AT_ONCE : 2 * workers || 1) - this.#loads.size;
    wanted
      .filter((node) => !node.isLoading && node.retryAt <= performance.now())
      .sort((a, b) => this.#rank(a) - this.#rank(b))
      .slice(0, Math.max(room, 0))
      .forEach((node) => this.#startLoading(node));
    return wanted.length === 0;
  }

  /**
   * Resolves once all in view is loaded, or rejects with the first failure.
   * @param {Three.Object3D} camera
   */
  async load(camera) {
    for (const node of this.#nodes()) node.retryAt = 0;
    while (!this.update(camera)) {
      const failure = await Promise.race(this.#loads.size ? this.#loads : [nextTurn()]);
      if (failure) throw failure;
    }
  }

  /**
   * Once the camera is 2 km from the scene's origin, moves that to below it. Tells whether it did.
   * @param {Three.Object3D} camera
   * @param {Iterable<{position: Three.Vector3}>} [things] All else that stands in the world.
   */
  recentre(camera, things = []) {
    checkCamera(camera);
    const moved = Symbol.iterator in Object(things) ? [...things] : null;
    if (!moved?.every((thing) => thing?.position?.isVector3))
      throw invalid('things', things, 'a list of objects that each have a position');
    const shift = camera.position.clone().setY(0);
    if (shift.length() < RECENTRE_M) return false;
    this.origin.add(shift);
    for (const thing of new Set([camera, this.object, ...moved])) thing.position.sub(shift);
    return true;
  }

  /** Frees its meshes and its own materials. The world stays open. */
  dispose() {
    this.#isDisposed = true;
    for (const stop of this.#stopListening) stop();
    this.#dropRoots(() => true);
    for (const material of this.#materials) material.dispose();
    this.object.removeFromParent();
  }

  *#nodes() {
    for (const root of this.#roots.values()) yield* root.family();
  }

  /** @param {Change[]} changes */
  #markStale(changes) {
    for (const node of this.#nodes()) {
      const all = node.changes?.concat(changes.filter((change) => this.#shows(node.tile, change)));
      node.changes = all && all.length <= MAX_CHANGES ? all : null;
    }
  }

  /** @param {Tile} tile @param {Change} change */
  #shows(tile, change) {
    const hasObjects = this.#hasObjects(tile);
    const hasTarget = {
      surface: true,
      volume: hasObjects || this.#hasCaves(tile),
      objects: hasObjects,
    };
    return hasTarget[change.target] && touchesTile(this.#world.description, tile, change);
  }

  /** @param {Tile} tile */
  #hasObjects = ({ lod }) => Boolean(this.#options.model) && lod <= this.#options.objectLod;

  /** @param {Tile} tile */
  #hasCaves = ({ lod }) => lod <= this.#options.caveLod;

  /** @param {(root: Node) => boolean} isUnwanted */
  #dropRoots(isUnwanted) {
    for (const [path, root] of this.#roots)
      if (isUnwanted(root)) {
        root.dispose();
        this.#roots.delete(path);
      }
  }

  /** @param {Three.Vector3} eye */
  #placeRoots(eye) {
    const [grid, { distance, detail }] = [this.#world.description, this.#options];
    const enough = Math.ceil(Math.log2(distance / (detail * tileSide(grid, 0))));
    const lod = Math.max(0, Math.min(enough, grid.max_lod));
    this.#dropRoots(({ tile }) => distanceToTile(grid, tile, eye) > distance * SLACK);
    for (const tile of tilesWithin(grid, lod, { x: eye.x, z: eye.z, radius: distance }))
      if (!this.#roots.has(tilePath(tile)))
        this.#roots.set(tilePath(tile), new Node(tile, new this.#three.Group()));
  }

  /**
   * Splits and merges below a node, puts in the scene those that are drawn, and lists what to load.
   * @param {Node} node @param {Three.Vector3} eye
   * @param {boolean} isReached Whether no ancestor is drawn in its place. @param {Node[]} wanted
   */
  #refine(node, eye, isReached, wanted) {
    const [grid, { lod, x, z }] = [this.#world.description, node.tile];
    const above = Math.max(eye.y - node.top, 0);
    node.distance = Math.hypot(distanceToTile(grid, node.tile, eye), above);

    const reach = this.#options.detail * tileSide(grid, lod - 1);
    if (node.distance > reach * SLACK) node.children.splice(0).forEach((child) => child.dispose());
    else if (node.distance < reach && lod > 0 && node.isLoaded && node.children.length === 0)
      node.children = [0, 1, 2, 3].map((k) => {
        const tile = { lod: lod - 1, x: 2 * x + (k % 2), z: 2 * z + (k >> 1) };
        return new Node(tile, new this.#three.Group());
      });

    const isCovered = node.children.length > 0 && node.children.every((child) => child.isLoaded);
    if (!isReached || isCovered) node.group.removeFromParent();
    else if (!node.group.parent) this.object.add(node.group);
    // An edited ancestor waits until it is seen again.
    if (node.isLoading || (node.isStale && !isCovered)) wanted.push(node);
    for (const child of node.children) this.#refine(child, eye, isReached && isCovered, wanted);
  }

  /** What is nearest for its size is loaded first. @param {Node} node */
  #rank({ distance, tile }) {
    return distance / 2 ** tile.lod - tile.lod;
  }

  /** @param {Node} node */
  #startLoading(node) {
    const changes = node.changes;
    [node.changes, node.isLoading] = [[], true];
    const load = this.#loadNode(node, changes)
      .catch((error) => {
        if (node.disposal.signal.aborted) return;
        [node.changes, node.retryAt] = [null, performance.now() + RETRY_MS];
        this.#options.onError(error);
        return error;
      })
      .finally(() => {
        node.isLoading = false;
        this.#loads.delete(load);
      });
    this.#loads.add(load);
  }

  #pause = async () => {
    if (this.#world.workers || this.#world.mode === 'fetching') return;
    while (performance.now() > this.#turnEnds) {
      await nextTurn();
      this.#turnEnds = performance.now() + TURN_MS;
    }
  };

  /** @param {Node} node @param {Change[] | null} changes */
  async #loadNode(node, changes) {
    const [THREE, world, { tile }, { signal }] = [this.#three, this.#world, node, node.disposal];
    const { material, water, model, mesh: parameters = {} } = this.#options;
    const side = tileSide(world.description, tile.lod);
    const hasCaves = this.#hasCaves(tile);

    const options = { product: 'mesh.bin', parameters, hasCaves, pause: this.#pause, signal };
    const pieces = await loadPieces(world, tile, options, node.pieces, changes);
    await this.#pause();
    const levels = water && (await world.get(`${tilePath(tile)}/water.f32`, { signal }));
    await this.#pause();
    const objects = this.#hasObjects(tile) ? await world.objects(tile, { signal }) : [];
    signal.throwIfAborted();

    /** @type {Vec3} */
    const corner = [tile.x * side, 0, tile.z * side];
    const cover = [
      ...(levels ? waterMeshes(THREE, decodeFloats(levels), corner, side, water) : []),
      ...(model ? objectMeshes(THREE, objects, corner, model) : []),
    ];
    /** @type {Map<Piece, Three.Mesh>} */
    const ground = new Map();
    for (const piece of pieces.values())
      ground.set(piece, node.ground.get(piece) ?? groundMesh(THREE, piece.bytes, material));

    node.cover.forEach(disposeMesh);
    for (const [piece, mesh] of node.ground) if (!ground.has(piece)) disposeMesh(mesh);
    for (const mesh of [...ground.values(), ...cover]) node.group.add(mesh);
    Object.assign(node, { pieces, ground, cover, top: topOf(ground.values()), isLoaded: true });
  }
}
