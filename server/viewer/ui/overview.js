// The small map of the land around the camera. A click on it jumps there.
import { clamp, mix, radians } from '../math.js';
import { getBytes, regionUrl } from '../stream/api.js';
import { pause } from '../stream/connection.js';
import { RETRY_MS } from '../stream/tile-stream.js';
import { element } from './page.js';

/** @typedef {import('../render/scene.js').Scene} Scene */
/** @typedef {import('../math.js').Vec3} Vec3 */

const SIDE = 160;
/** The map is about this share of the view distance across. */
const SHARE_OF_VIEW = 1 / 3;
const WATER = [44, 104, 150];
/** A drag edits far more often than the map needs to follow. */
const RELOAD_INTERVAL_MS = 500;

const canvas = /** @type {HTMLCanvasElement} */ (element('overview'));
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));

/**
 * The ground's colours, with water, and lit from the north-west.
 * @param {ArrayBuffer[]} files Colours, heights and water. @param {number} cellMetres
 */
async function paint([colors, ...rasters], cellMetres) {
  const [heights, water] = rasters.map((bytes) => new Float32Array(bytes));
  const sheet = /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(SIDE, SIDE).getContext('2d'));
  sheet.drawImage(await createImageBitmap(new Blob([colors])), 0, 0);
  const image = sheet.getImageData(0, 0, SIDE, SIDE);
  heights.forEach((height, at) => {
    const rise = at % SIDE && at > SIDE ? (height - heights[at - SIDE - 1]) / cellMetres : 0;
    const light = 1 + 0.5 * Math.tanh(1.5 * rise);
    const wet = water[at] > height ? clamp(0.7 + (water[at] - height) / 60, 0, 0.95) : 0;
    WATER.forEach((level, channel) => {
      image.data[4 * at + channel] = mix(image.data[4 * at + channel] * light, level, wet);
    });
  });
  return image;
}

export class Overview {
  /** `corner` is in samples. @type {{image: ImageData, corner: number[]} | null} */
  #map = null;
  #loading = false;
  /** Whether an edit has reached the map since it was last requested. */
  #edited = false;
  /** @type {Vec3[]} */
  #pins = [];
  #drawnPose = '';

  /** @param {Scene} scene @param {AbortSignal} signal Ends it. */
  constructor(scene, signal) {
    const { world } = scene;
    this.scene = scene;
    this.signal = signal;
    const wantedCells = (scene.viewMetres * SHARE_OF_VIEW) / SIDE / world.spacing;
    this.lod = clamp(Math.round(Math.log2(wantedCells)), 0, world.max_lod);
    this.cellMetres = world.spacing * 2 ** this.lod;
    signal.addEventListener('abort', () => context.clearRect(0, 0, SIDE, SIDE));
    canvas.addEventListener('click', ({ offsetX, offsetY }) => {
      if (!this.#map) return;
      const { corner } = this.#map;
      const [x, z] = [offsetX, offsetY].map(
        (pixels, axis) => (corner[axis] + (pixels / canvas.clientWidth) * SIDE) * this.cellMetres);
      scene.jumpTo(x, z);
    }, { signal });
  }

  /**
   * Loads the map again if an edit shows on it.
   * @param {import('../stream/api.js').Change} change
   */
  refresh({ target, bounds }) {
    const [min, max] = [bounds.min, bounds.max].map((corner) => this.#onMap(corner));
    const reached = [0, 1].every((axis) => max[axis] >= 0 && min[axis] <= SIDE);
    this.#edited ||= target === 'surface' && (reached || this.#loading);
  }

  /** @param {Vec3[]} places */
  pin(places) {
    this.#pins = places;
    this.#drawnPose = '';
  }

  /** Moves the marker, and the map when the marker nears its edge. */
  update() {
    if (!canvas.clientWidth) return;
    const { position, heading } = this.scene.pose;
    const map = this.#map;
    const marker = this.#onMap(position);
    const strayed = marker.some((at) => Math.abs(at - SIDE / 2) > SIDE / 3);
    if (!this.#loading && (strayed || this.#edited)) {
      const around = [0, 2].map((axis) => Math.round(position[axis] / this.cellMetres - SIDE / 2));
      this.#load(map && !strayed ? map.corner : around);
    }

    const pose = `${marker} ${heading}`;
    if (!map || pose === this.#drawnPose) return;
    this.#drawnPose = pose;
    context.putImageData(map.image, 0, 0);
    context.fillStyle = '#ffd23f';
    for (const [x, y] of this.#pins.map((place) => this.#onMap(place))) {
      context.beginPath();
      context.arc(x, y, 3.5, 0, 2 * Math.PI);
      context.fill();
      context.stroke();
    }
    context.translate(marker[0], marker[1]);
    context.rotate(radians(heading));
    const arrow = new Path2D('M0-8 5 6 0 3-5 6Z');
    context.fillStyle = '#fff';
    context.fill(arrow);
    context.stroke(arrow);
    context.resetTransform();
  }

  /** In its pixels, and infinitely far off until there is a map. @param {Vec3} position */
  #onMap([x, , z]) {
    return [x, z].map((at, axis) => at / this.cellMetres - (this.#map?.corner[axis] ?? Infinity));
  }

  /** @param {number[]} corner */
  async #load(corner) {
    [this.#loading, this.#edited] = [true, false];
    const area = { lod: this.lod, x: corner[0], z: corner[1], width: SIDE, height: SIDE };
    try {
      const files = await Promise.all(['color.png', 'height.f32', 'water.f32'].map(
        (product) => getBytes(regionUrl(this.scene.world, area, product), this.signal)));
      this.#map = { image: await paint(files, this.cellMetres), corner };
      this.#drawnPose = '';
      await pause(RELOAD_INTERVAL_MS);
    } catch {
      // The tiles report a server in trouble, so the map only waits.
      this.#edited = true;
      await pause(RETRY_MS);
    }
    this.#loading = false;
  }
}
