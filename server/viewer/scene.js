// One open world: what is loaded around the camera, and the passes that draw it.
import { Clipmap, ringReach } from './clipmap.js';
import { Daylight } from './daylight.js';
import { withEnabled } from './gl.js';
import { Materials } from './materials.js';
import { clamp, direction } from './math.js';
import { ObjectRenderer } from './object-renderer.js';
import { Objects } from './objects.js';
import { MAX_LODS, Terrain } from './terrain.js';
import { View } from './view.js';

const VIEW_METRES = 50000;
const EYE_METRES = 1.7;
const CEILING_METRES = 20000;
const SPAWN_ALTITUDE = 60;
/** The default sun stands to one side of the view from the spawn, which shows relief best. */
const SUN_FROM_VIEW = -105;
const SUN_ELEVATION = 27;
/** How many samples of each lod are loaded on every side of the camera. */
const REACH_BY_DETAIL = new Map([['low', 64], ['medium', 256], ['high', 512]]);
const MIN_REACH = 64;
const GRASS_TUFTS_PER_SIDE = 160;
const GRASS_METRES = 24;
/** The ripples repeat after this long, which keeps the shaders' clock precise. */
const CLOCK_SECONDS = 1000;

export class Scene {
  /** The camera's height above the ground or water. */
  altitude = 0;
  showsWater = false;
  /** The height above the ground to hold until the ground there is known. @type {number | null} */
  #wantedAltitude = null;
  #finestLod = 0;
  #drawnVersion = -1;
  #updatedVersion = -1;

  /**
   * @param {import('./gl.js').GL} gl
   * @param {import('./programs.js').Programs} programs
   * @param {import('./api.js').World} world
   * @param {import('./address.js').Address} address
   */
  constructor(gl, programs, world, address) {
    this.gl = gl;
    this.programs = programs;
    this.world = world;

    const [x, y, z] = world.spawn;
    const heading = (Math.atan2(world.spawn_facing[0], -world.spawn_facing[1]) * 180) / Math.PI;
    /** @type {import('./camera.js').Pose} */
    this.pose = address.pose ?? { position: [x, y + SPAWN_ALTITUDE, z], heading, pitch: -5 };
    if (address.aboveGround) this.#wantedAltitude = this.pose.position[1];
    const [sunHeading, sunElevation] = address.sun ?? [heading + SUN_FROM_VIEW, SUN_ELEVATION];
    this.sun = direction(sunHeading, clamp(sunElevation, 2, 89));

    // Small tiles get a shorter reach, or they would take thousands of requests.
    const wantedReach = REACH_BY_DETAIL.get(address.detail ?? '') ?? 256;
    const reach = clamp(2 * world.tile_size, MIN_REACH, wantedReach);
    const halfCells = Math.max(reach / 2, MIN_REACH);
    this.ringReach = ringReach(halfCells);
    const finestMetres = this.ringReach * world.spacing;
    const lodsToHorizon = Math.ceil(Math.log2(VIEW_METRES / finestMetres)) + 1;
    const lodCount = clamp(lodsToHorizon, 1, Math.min(world.max_lod + 1, MAX_LODS));
    this.viewMetres = Math.min(finestMetres * 2 ** (lodCount - 1), 1.2 * VIEW_METRES);
    /** The camera stays where every tile in reach exists. */
    this.edgeMetres =
      (2 ** 31 - (reach + world.tile_size) * 2 ** Math.max(lodCount, 6)) * world.spacing;

    this.terrain = new Terrain(gl, world, reach, lodCount);
    this.clipmap = new Clipmap(gl, this.terrain, halfCells);
    this.daylight = new Daylight(gl, programs.daylight, this.terrain, halfCells);
    this.materials = new Materials(gl, world.materials);
    this.objects = new Objects(gl, world, 2 * reach);
    this.objectRenderer = new ObjectRenderer(gl, programs, this.objects, this.sun);
    this.streams = [this.terrain.stream, this.objects.stream];
    this.hasGrass = reach > MIN_REACH;
  }

  get #version() {
    return this.terrain.stream.version + this.objects.stream.version;
  }

  /** Whether tiles have come or gone since the last frame. */
  get changed() {
    return this.#drawnVersion !== this.#version;
  }

  /** Whether the last frame showed everything in reach. */
  get settled() {
    return !this.changed && !this.missingCount && this.#updatedVersion === this.#version;
  }

  /** Whether the camera's height is final. */
  get placed() {
    return this.#wantedAltitude === null;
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

  /** Keeps the camera in the world and above its ground, and loads what it needs there. */
  update() {
    const { world, terrain } = this;
    const { position } = this.pose;
    for (const axis of [0, 2])
      position[axis] = clamp(position[axis], -this.edgeMetres, this.edgeMetres);
    position[1] = Math.min(position[1], world.range[1] + CEILING_METRES);

    const surface = terrain.surfaceAt(position[0], position[2]);
    if (surface) {
      if (this.#wantedAltitude !== null) position[1] = surface.height + this.#wantedAltitude;
      this.altitude = Math.max(position[1] - surface.height, EYE_METRES);
      // A ring that lies wholly nearer than the ground is not worth drawing.
      const ringsBelow = Math.ceil(Math.log2(this.altitude / (this.ringReach * world.spacing)));
      this.#finestLod = clamp(ringsBelow, 0, terrain.lodCount - 1);
      // Coarse ground can stand well above the true one, so it must not push the camera.
      if (surface.lod <= this.#finestLod) {
        position[1] = surface.height + this.altitude;
        this.#wantedAltitude = null;
      }
    }

    const eye = [position[0] / world.spacing, position[2] / world.spacing];
    terrain.stream.update(eye, surface ? this.#finestLod - 1 : terrain.lodCount - 1);
    this.objects.update(eye, surface ? this.altitude : Infinity);
    this.#updatedVersion = this.#version;
  }

  /** @param {number} seconds The clock that moves the water. */
  draw(seconds) {
    const { gl, programs, world, clipmap, objectRenderer } = this;
    const view = new View(this.pose, {
      spacing: world.spacing,
      aspect: gl.drawingBufferWidth / gl.drawingBufferHeight,
      near: clamp(this.altitude / 20, 0.4, 100),
      far: 2 * this.viewMetres + this.altitude,
    });
    const uniforms = {
      ...view.uniforms,
      ...this.terrain.uniforms(view.origin),
      ...this.materials.uniforms,
      uSun: this.sun,
      uAltitude: this.altitude / world.spacing,
      uRingReach: this.ringReach,
      uViewMetres: this.viewMetres,
      uHazeFloor: Math.max(world.sea_level ?? -Infinity, world.range[0]),
      uSeconds: seconds % CLOCK_SECONDS,
    };
    Object.assign(uniforms, this.daylight.update(view, this.#finestLod, uniforms));
    Object.assign(uniforms, objectRenderer.updateShade(view, uniforms));
    const blocks = clipmap.select(view, this.#finestLod);

    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.depthFunc(gl.LEQUAL);
    withEnabled(gl, [gl.DEPTH_TEST], () => {
      programs.ground.use(uniforms);
      withEnabled(gl, [gl.CULL_FACE], () => clipmap.draw(blocks.ground));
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
    const { terrain, clipmap, daylight, materials, objects, objectRenderer } = this;
    for (const part of [terrain, clipmap, daylight, materials, objects, objectRenderer])
      part.dispose();
  }

  /** @param {import('./gl.js').Uniforms} uniforms */
  #drawGrass(uniforms) {
    if (!this.hasGrass || this.altitude > GRASS_METRES) return;
    const { gl } = this;
    this.programs.grass.use({ ...uniforms, uTuftsPerSide: GRASS_TUFTS_PER_SIDE });
    const bladesPerTuft = 5;
    gl.drawArraysInstanced(gl.TRIANGLES, 0, 3 * GRASS_TUFTS_PER_SIDE ** 2, bladesPerTuft);
  }
}
