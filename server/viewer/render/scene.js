// One open world: what is loaded around the camera, and the passes that draw it.
import { clamp, direction, subtract, wrap } from '../math.js';
import { NEEDED_SHARE } from '../stream/tile-stream.js';
import { Clipmap, ringReach } from './clipmap.js';
import { Daylight } from './daylight.js';
import { EYE_METRES, Footing } from './footing.js';
import { withEnabled } from './gl.js';
import { Materials } from './materials.js';
import { MeshTiles } from './mesh-tiles.js';
import { ObjectRenderer } from './object-renderer.js';
import { OBJECT_LODS, Objects } from './objects.js';
import { MAX_LODS, Terrain } from './terrain.js';
import { View } from './view.js';
import { CHUNK_CELLS, GROUP_CELLS, Volume, mayHaveVolume } from './volume.js';

/** @typedef {import('./gl.js').Uniforms} Uniforms */
/** @typedef {import('./quadtree.js').Piece} Piece */
/** @typedef {{position: import('../math.js').Vec3, radius: number}} Cursor */
/**
 * @typedef {object} Start Where the camera and the sun begin. What is null follows from the spawn.
 * @property {import('./view.js').Pose | null} pose
 * @property {boolean} aboveGround Whether the pose's y counts from the ground.
 * @property {number[] | null} sun
 */
/**
 * @typedef {object} Options
 * @property {string} move
 * @property {number} distance In kilometres.
 * @property {string} detail
 * @property {string} ground
 * @property {boolean} wireframe
 * @property {boolean} borders
 */

const CEILING_METRES = 20000;
const SPAWN_ALTITUDE = 60;
/** The default sun stands to one side of the view from the spawn, which shows relief best. */
const SUN_FROM_VIEW = -105;
const SUN_ELEVATION = 27;
/** How many samples of each lod are loaded on every side of the camera. */
const REACH_BY_DETAIL = new Map([['low', 64], ['medium', 256], ['high', 512]]);
const MIN_REACH = 64;
/** Chunks are heavy, so they get this share of that reach. */
const VOLUME_SHARE = 5 / 16;
const GRASS_TUFTS_PER_SIDE = 160;
const GRASS_METRES = 24;
/** The ripples repeat after this long, which keeps the shaders' clock precise. */
const CLOCK_SECONDS = 1000;

export class Scene {
  showsWater = false;
  /** @type {Cursor | null} */
  #cursor = null;
  /** Counts the changes that are not tiles coming or going. */
  #touches = 0;
  #finestLod = 0;
  #drawnVersion = -1;
  #updatedVersion = -1;

  /**
   * @param {import('./gl.js').GL} gl
   * @param {import('./programs.js').Programs} programs
   * @param {import('../stream/api.js').World} world
   * @param {Start} start
   * @param {Options} options
   */
  constructor(gl, programs, world, start, options) {
    this.gl = gl;
    this.programs = programs;
    this.world = world;
    this.options = options;

    const [x, y, z] = world.spawn;
    const heading = (Math.atan2(world.spawn_facing[0], -world.spawn_facing[1]) * 180) / Math.PI;
    /** @type {import('./view.js').Pose} */
    this.pose = start.pose ?? { position: [x, y + SPAWN_ALTITUDE, z], heading, pitch: -5 };
    /** Its heading and elevation, in degrees. */
    this.sunAngles = start.sun ?? [wrap(heading + SUN_FROM_VIEW, 360), SUN_ELEVATION];

    // Small tiles get a shorter reach, or they would take thousands of requests.
    const wantedReach = REACH_BY_DETAIL.get(options.detail) ?? 256;
    const reach = clamp(2 * world.tile_size, MIN_REACH, wantedReach);
    const halfCells = Math.max(reach / 2, MIN_REACH);
    this.ringReach = ringReach(halfCells);
    const finestMetres = this.ringReach * world.spacing;
    const wantedMetres = 1000 * options.distance;
    const lodsToHorizon = Math.ceil(Math.log2(wantedMetres / finestMetres)) + 1;
    const lodCount = clamp(lodsToHorizon, 1, Math.min(world.max_lod + 1, MAX_LODS));
    this.viewMetres = Math.min(finestMetres * 2 ** (lodCount - 1), 1.2 * wantedMetres);
    /** The camera stays where every tile in reach exists. */
    this.edgeMetres =
      (2 ** 31 - (2 * reach + 2 * world.tile_size) * 2 ** Math.max(lodCount, 6)) * world.spacing;

    const volumeReach = Math.max(reach * VOLUME_SHARE, CHUNK_CELLS);
    // Chunks are drawn only over the rasters of their lod.
    const underChunks = mayHaveVolume(world) ? volumeReach + GROUP_CELLS : 0;
    const needed = Math.max(reach * NEEDED_SHARE, underChunks);
    const extent = { reach: Math.max(reach, needed), needed, lodCount };
    this.terrain = new Terrain(gl, programs, world, extent);
    this.clipmap = new Clipmap(gl, this.terrain, halfCells);
    this.daylight = new Daylight(gl, programs.daylight, this.terrain, halfCells);
    this.materials = new Materials(gl, world.materials);
    // Objects reach twice as far as the rasters of their lod, so they need one lod fewer.
    this.objects = new Objects(gl, world, 2 * reach, clamp(lodCount - 1, 1, OBJECT_LODS));
    this.objectRenderer = new ObjectRenderer(gl, programs, this.objects);
    this.volume = new Volume(gl, this.terrain, volumeReach);
    this.faceted = options.ground === 'lowpoly';
    this.meshTiles = options.ground === 'clipmap'
      ? null
      : new MeshTiles(gl, this.terrain, halfCells, this.faceted);
    const wantedAltitude = start.aboveGround ? this.pose.position[1] : null;
    this.footing = new Footing(this.terrain, this.volume, this.objects, wantedAltitude);
    this.streams = [this.terrain, this.objects, this.volume, this.meshTiles]
      .flatMap((part) => (part ? [part.stream] : []));
    this.hasGrass = reach > MIN_REACH && !this.faceted;
  }

  get #version() {
    return this.streams.reduce((sum, stream) => sum + stream.version, this.#touches);
  }

  get sun() {
    return direction(this.sunAngles[0], clamp(this.sunAngles[1], 2, 89));
  }

  get walking() {
    return this.options.move === 'walk';
  }

  get view() {
    const { gl, footing } = this;
    return new View(this.pose, {
      spacing: this.world.spacing,
      aspect: gl.drawingBufferWidth / gl.drawingBufferHeight,
      near: clamp(footing.altitude / 20, 0.4, 100),
      clearance: footing.clearance,
      far: 2 * this.viewMetres + footing.altitude,
    });
  }

  /** Whether the last frame is out of date. */
  get changed() {
    return this.#drawnVersion !== this.#version;
  }

  /** Whether the last frame showed everything in reach. */
  get settled() {
    return !this.changed && !this.missingCount && this.#updatedVersion === this.#version;
  }

  /** Whether the camera's height is final. */
  get placed() {
    return this.footing.wantedAltitude === null;
  }

  get missingCount() {
    return this.streams.reduce((sum, stream) => sum + stream.missing.length, 0);
  }

  get loadedCount() {
    return this.streams.reduce((sum, stream) => sum + stream.loadedCount, 0);
  }

  get error() {
    return this.streams.find((stream) => stream.error && stream.missing.length)?.error;
  }

  /** Asks for another update and frame. */
  touch() {
    this.#touches++;
  }

  /** @param {Options} options Only those that change nothing of what is loaded may differ. */
  setOptions(options) {
    this.options = options;
    this.touch();
  }

  /** @param {number[]} angles */
  setSun(angles) {
    this.sunAngles = angles;
    this.touch();
  }

  /** @param {Cursor | null} cursor */
  showCursor(cursor) {
    if (cursor || this.#cursor) this.touch();
    this.#cursor = cursor;
  }

  /** Moves the camera, keeping its height above the ground. @param {number} x @param {number} z */
  jumpTo(x, z) {
    this.pose.position = [x, this.pose.position[1], z];
    this.footing.jump(this.walking ? EYE_METRES : Math.max(this.footing.altitude, SPAWN_ALTITUDE));
    this.touch();
  }

  /** Loads again what an edit has reached. @param {import('../stream/api.js').Change} change */
  refresh({ target, bounds }) {
    const [min, max] = [bounds.min, bounds.max]
      .map(([x, , z]) => [x / this.world.spacing, z / this.world.spacing]);
    this.volume.forgetLists();
    const reached = target === 'surface' ? this.streams : [this.objects.stream, this.volume.stream];
    for (const stream of reached) stream.refresh(min, max);
    this.touch();
  }

  /**
   * Keeps the camera in the world and out of its ground, and loads what it needs there.
   * @param {number} seconds Since the last frame.
   */
  update(seconds) {
    const { world, terrain, footing, volume } = this;
    const { position } = this.pose;
    for (const axis of [0, 2])
      position[axis] = clamp(position[axis], -this.edgeMetres, this.edgeMetres);
    position[1] = Math.min(position[1], world.range[1] + CEILING_METRES);

    // A ring that lies wholly nearer than the ground is not worth drawing.
    const lodFor = (/** @type {number} */ altitude) => clamp(
      Math.ceil(Math.log2(altitude / (this.ringReach * world.spacing))), 0, terrain.lodCount - 1);
    const known = footing.settle(position, { walking: this.walking, seconds, lodFor });
    if (known) this.#finestLod = lodFor(footing.altitude);

    const eye = [position[0] / world.spacing, position[2] / world.spacing];
    const coarsest = terrain.lodCount - 1;
    terrain.stream.update(eye, known ? this.#finestLod - 1 : coarsest, seconds);
    this.meshTiles?.tree.update(eye, known ? this.#finestLod : coarsest, seconds);
    volume.update(eye, known ? this.#finestLod : Infinity, seconds);
    this.objects.update(eye, known ? footing.altitude : Infinity, seconds);
    this.#updatedVersion = this.#version;
    const fading = volume.tree.fading || this.meshTiles?.tree.fading;
    if (footing.settling || fading || this.streams.some((stream) => stream.spreading)) this.touch();
  }

  /** @param {number} seconds The clock that moves the water. */
  draw(seconds) {
    const { gl, programs, world, clipmap, objectRenderer, footing, view } = this;
    const chunks = this.volume.select(view);
    const cursor = this.#cursor;
    const uniforms = {
      ...view.uniforms,
      ...this.terrain.uniforms(view.origin),
      ...this.materials.uniforms,
      ...chunks.uniforms,
      uCursor: cursor ? [...subtract(cursor.position, view.eye), cursor.radius] : [0, 0, 0, 0],
      uRoofed: Number(footing.roofed),
      uEarthBelow: this.#earthBelow(chunks.pieces.length > 0),
      uSun: this.sun,
      uAltitude: footing.altitude / world.spacing,
      uRingReach: this.ringReach,
      uViewMetres: this.viewMetres,
      uHazeFloor: Math.max(world.sea_level ?? -Infinity, world.range[0]),
      uSeconds: seconds % CLOCK_SECONDS,
    };
    Object.assign(uniforms, this.daylight.update(view, this.#finestLod, uniforms));
    const casters = chunks.pieces.filter(({ lod }) => lod === 0).flatMap(({ meshes }) => meshes);
    const version = `${this.volume.stream.lodVersions[0]} ${casters.length}`;
    const rock = { chunks: casters, version };
    Object.assign(uniforms, objectRenderer.updateShade(view, uniforms, rock));
    const blocks = clipmap.select(view, this.#finestLod);

    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.depthFunc(gl.LEQUAL);
    withEnabled(gl, [gl.DEPTH_TEST], () => {
      withEnabled(gl, [gl.CULL_FACE], () => this.#drawMeshes(chunks.pieces, true, view, uniforms));
      // Beside chunks, the ground's underside can be seen.
      withEnabled(gl, chunks.pieces.length ? [] : [gl.CULL_FACE], () => {
        const tiles = this.meshTiles?.tree.select();
        if (tiles) return this.#drawMeshes(tiles, false, view, uniforms);
        programs.ground.use(uniforms);
        clipmap.draw(blocks.ground);
      });
      this.#drawGrass(uniforms);
      objectRenderer.draw(view, uniforms);
      programs.sky.use(uniforms);
      gl.drawArrays(gl.TRIANGLES, 0, 3);
      programs.water.use(uniforms);
      gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
      withEnabled(gl, [gl.BLEND, gl.CULL_FACE], () => clipmap.draw(blocks.water));
    });
    this.showsWater = blocks.water.length > 0;
    this.#drawnVersion = this.#version;
  }

  dispose() {
    const { terrain, clipmap, daylight, materials, objects, objectRenderer, volume } = this;
    for (const part of [terrain, clipmap, daylight, materials, objects, objectRenderer, volume])
      part.dispose();
    this.meshTiles?.dispose();
  }

  /** The slope below which a ray meets ground well within view. @param {boolean} hasChunks */
  #earthBelow(hasChunks) {
    if (!hasChunks) return -1e9;
    return (this.world.range[0] - this.pose.position[1]) / (0.9 * this.viewMetres);
  }

  /**
   * @param {Piece[]} pieces @param {boolean} areChunks
   * @param {View} view @param {Uniforms} uniforms
   */
  #drawMeshes(pieces, areChunks, view, uniforms) {
    const { programs: { glb }, world, options, meshTiles } = this;
    const seen = pieces.flatMap(({ meshes, lod, steps }) =>
      meshes.filter(({ min, max }) => view.sees(min, max)).map((mesh) => ({ mesh, lod, steps })));
    if (!seen.length) return;
    const side = (areChunks ? CHUNK_CELLS : world.tile_size) * world.spacing;
    glb.use({
      ...uniforms,
      uIsChunk: Number(areChunks),
      uJoinsClipmap: Number(!meshTiles),
      uFaceted: Number(this.faceted),
      uBorderMetres: meshTiles && options.borders ? side : 0,
    });
    for (const asLines of meshTiles && options.wireframe ? [false, true] : [false]) {
      for (const { mesh, lod, steps } of seen) {
        glb.set({ uLod: lod, uSteps: steps, uAsLines: Number(asLines) });
        mesh.draw(glb, view.eye, asLines);
      }
    }
  }

  /** @param {Uniforms} uniforms */
  #drawGrass(uniforms) {
    if (!this.hasGrass || this.footing.altitude > GRASS_METRES) return;
    const { gl } = this;
    this.programs.grass.use({ ...uniforms, uTuftsPerSide: GRASS_TUFTS_PER_SIDE });
    const bladesPerTuft = 5;
    gl.drawArraysInstanced(gl.TRIANGLES, 0, 3 * GRASS_TUFTS_PER_SIDE ** 2, bladesPerTuft);
  }
}
