// Keeps the camera in the open: above the ground and the water, and between a cave's walls.
import { clamp } from '../math.js';

/** @typedef {import('../math.js').Vec3} Vec3 */
/** @typedef {{floor: number, roof: number}} Gap Heights between which there is air. */

export const EYE_METRES = 1.7;
const HEADROOM_METRES = 0.5;
/** How far ahead a wall stops the camera, so that the near plane does not cut into it. */
const SHOULDER_METRES = 0.7;
const MIN_FALL_SPEED = 12;
/** From high up, a fall covers its remaining height this many times a second. */
const FALL_RATE = 4;

export class Footing {
  /** The camera's height above the ground or water. */
  altitude = 0;
  /** Whether there is rock overhead. */
  roofed = false;
  falling = false;
  /** Where the camera last was, if a wall may stop it. @type {Vec3 | null} */
  #last = null;

  /**
   * @param {import('./terrain.js').Terrain} terrain
   * @param {import('./volume.js').Volume} volume
   * @param {number | null} wantedAltitude To hold until the ground there is known.
   */
  constructor(terrain, volume, wantedAltitude) {
    this.terrain = terrain;
    this.volume = volume;
    this.wantedAltitude = wantedAltitude;
  }

  /** The next move is a jump, which no wall stops. @param {number} altitude Where it ends. */
  jump(altitude) {
    this.wantedAltitude = altitude;
    this.#last = null;
  }

  /**
   * Corrects a position. Returns whether any ground is known there.
   * @param {Vec3} position
   * @param {{walking: boolean, seconds: number, lodFor: (altitude: number) => number}} motion
   */
  settle(position, { walking, seconds, lodFor }) {
    if (this.#last) this.#stopAtWalls(position, this.#last);
    this.#last = null;
    this.falling = this.roofed = false;
    const surface = this.terrain.surfaceAt(position[0], position[2]);
    if (!surface) return false;
    if (this.wantedAltitude !== null) position[1] = surface.height + this.wantedAltitude;
    this.altitude = Math.max(position[1] - surface.height, EYE_METRES);
    // Coarse ground can stand well above the true one, so it must not push the camera.
    if (surface.lod > lodFor(this.altitude)) return true;
    this.wantedAltitude = null;

    const gap = this.#gapAt(position);
    if (!gap && position[1] < surface.height + EYE_METRES) return true; // It may be in a cave.
    const { floor, roof } = gap ?? { floor: surface.height, roof: Infinity };
    const standing = Math.min(floor + EYE_METRES, roof - HEADROOM_METRES);
    if (walking) position[1] -= seconds * Math.max(MIN_FALL_SPEED, FALL_RATE * this.altitude);
    position[1] = clamp(position[1], standing, roof - HEADROOM_METRES);
    this.falling = walking && position[1] > standing;
    this.roofed = roof < Infinity;
    if (this.roofed) this.#last = [...position];
    return true;
  }

  /**
   * The air that a point is in, or else the next above it; null until that is known.
   * @param {Vec3} position @returns {Gap | null}
   */
  #gapAt([x, y, z]) {
    const crossings = this.volume.crossingsAt(x, z);
    const surface = this.terrain.surfaceAt(x, z);
    if (!crossings || !surface) return null;
    const gaps = crossings.flatMap(({ height, isFloor }, index) =>
      (isFloor ? [{ floor: height, roof: crossings[index + 1]?.height ?? Infinity }] : []));
    const gap = gaps.find(({ floor, roof }) => roof > y - HEADROOM_METRES && roof - floor > 1);
    if (!gap) return { floor: surface.height, roof: Infinity };
    return gap.roof < Infinity ? gap : { ...gap, floor: Math.max(gap.floor, surface.water) };
  }

  /** Undoes a move along each axis on which it meets rock, so that it slides along the wall. */
  #stopAtWalls(/** @type {Vec3} */ position, /** @type {Vec3} */ last) {
    const reached = /** @type {Vec3} */ ([...last]);
    for (const axis of [0, 2]) {
      const step = position[axis] - last[axis];
      /** @param {number} metres From where the move began. */
      const isOpen = (metres) => {
        const ahead = /** @type {Vec3} */ ([...reached]);
        ahead[axis] += Math.sign(step) * metres;
        return (this.#gapAt(ahead)?.floor ?? Infinity) < last[1];
      };
      if (step && isOpen(Math.abs(step)) && isOpen(Math.abs(step) + SHOULDER_METRES))
        reached[axis] += step;
      position[axis] = reached[axis];
    }
    const { floor, roof } = this.#gapAt(reached) ?? { floor: -Infinity, roof: Infinity };
    position[1] = clamp(position[1], floor, roof - HEADROOM_METRES);
  }
}
