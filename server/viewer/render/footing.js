// Keeps the camera in the open: above the ground and the water, and clear of walls, roofs and trunks.
//
// The eye is a ball. It moves in steps that are shorter than its radius, so that it cannot pass
// through rock, and after each it is pushed out of what it touches, so that it slides along walls.
import { add, clamp, normalize, scale, subtract } from '../math.js';
import { Rock } from './rock.js';
import { offsetFrom } from './triangles.js';

/** @typedef {import('../math.js').Vec3} Vec3 */

export const EYE_METRES = 1.7;
const BALL_METRES = 0.5;
const STEP_METRES = 0.25;
/** A ball that still touches rock after this many pushes is wedged. */
const MAX_PUSHES = 6;
/** Each push goes this much too far, so that a ball in a corner comes free in few of them. */
const SKIN_METRES = 0.002;
/** Only a fast flight moves further in a frame. It is lifted over whatever it meets. */
const LONGEST_SWEEP_METRES = 32;
/** How far around the eye `clearance` looks. */
const LOOKOUT_METRES = 2;
/** The most that a walker rises for each metre of stride, and for each second of standing still. */
const MAX_GRADE = 1.5;
const RISE_SPEED = 3;
const MIN_FALL_SPEED = 12;
/** From high up, a fall covers its remaining height this many times a second. */
const FALL_RATE = 4;

/** The shortest way from any of some triangles to a point, and its length. @param {Vec3} point */
function nearestOf(/** @type {import('./triangles.js').Triangle[]} */ triangles, point) {
  let nearest = { offset: point, metres: Infinity };
  for (const triangle of triangles) {
    const offset = offsetFrom(triangle, point);
    const metres = Math.hypot(...offset);
    if (metres < nearest.metres) nearest = { offset, metres };
  }
  return nearest;
}

export class Footing {
  /** The camera's height above the ground or water. */
  altitude = 0;
  /** Metres to the nearest rock; Infinity if none is close. */
  clearance = Infinity;
  /** Whether there is rock overhead. */
  roofed = false;
  /** Whether a walker is still falling or standing up. */
  settling = false;
  /** Where the camera last was, if a wall may stop it. @type {Vec3 | null} */
  #last = null;

  /**
   * @param {import('./terrain.js').Terrain} terrain
   * @param {import('./volume.js').Volume} volume
   * @param {import('./objects.js').Objects} objects
   * @param {number | null} wantedAltitude To hold until the ground there is known.
   */
  constructor(terrain, volume, objects, wantedAltitude) {
    this.terrain = terrain;
    this.rock = new Rock(terrain, volume);
    this.objects = objects;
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
    const fall = walking ? seconds * Math.max(MIN_FALL_SPEED, FALL_RATE * this.altitude) : 0;
    const last = this.#canSweepTo(position) ? this.#last : null;
    this.#last = null;
    this.settling = this.roofed = false;
    this.clearance = Infinity;
    let surface = this.terrain.surfaceAt(position[0], position[2]);
    if (!surface && !last) return false;

    if (surface && !last) {
      if (this.wantedAltitude !== null) position[1] = surface.height + this.wantedAltitude;
      this.altitude = Math.max(position[1] - surface.height, EYE_METRES);
      // Coarse ground can stand well above the true one, so it must not push the camera.
      if (surface.lod > lodFor(this.altitude)) return true;
      this.wantedAltitude = null;
    }
    const start = last ?? this.#intoOpen(position);
    if (start) {
      const goal = this.objects.clearOfTrunks(last ? position : start);
      const eye = walking ? this.#walk(start, goal, seconds, fall) : this.#sweep(start, goal, Infinity);
      Object.assign(position, (this.#last = eye));
      this.roofed = (this.#gapAt(eye)?.roof ?? Infinity) < Infinity;
      this.clearance = this.#clearanceAt(eye, LOOKOUT_METRES);
      surface = this.terrain.surfaceAt(eye[0], eye[2]);
    } else if (surface && position[1] >= surface.height + EYE_METRES) {
      // Only coarse ground is known. Below it there may be a cave, so there the camera waits.
      position[1] = Math.max(position[1] - fall, surface.height + EYE_METRES);
      this.settling = walking && position[1] > surface.height + EYE_METRES;
    }
    if (surface) this.altitude = Math.max(position[1] - surface.height, EYE_METRES);
    return true;
  }

  /** Whether the camera gets there from where it was, rather than appears there. @param {Vec3} goal */
  #canSweepTo(goal) {
    const last = this.#last;
    // An edit may have buried the last place.
    if (!last || !this.#gapAt(last) || this.#clearanceAt(last, BALL_METRES) < STEP_METRES) return false;
    if (this.roofed) return true;
    return Math.hypot(...subtract(goal, last)) < LONGEST_SWEEP_METRES && Boolean(this.#gapAt(goal));
  }

  /**
   * The nearest place for the eye in the air that a point is in, or else in the next above it.
   * @param {Vec3} point @returns {Vec3 | null} Null until that is known.
   */
  #intoOpen([x, y, z]) {
    for (const { floor, roof } of this.#gapsOver(x, z) ?? []) {
      if (roof < y - BALL_METRES || roof - floor < 2 * BALL_METRES) continue;
      const height = Math.min(Math.max(y, floor + EYE_METRES), roof - BALL_METRES);
      const eye = this.#pushedOut([x, height, z], false);
      if (eye) return eye;
      // In a crevice, it rises until there is room.
      for (let above = height; above < Math.min(roof, height + LONGEST_SWEEP_METRES); above++)
        if (this.rock.near([x, above, z], BALL_METRES)?.length === 0) return [x, above, z];
    }
    return null;
  }

  /**
   * Strides towards a goal, and then stands up or falls.
   * @param {Vec3} start @param {Vec3} goal @param {number} seconds @param {number} fall At most.
   */
  #walk(start, goal, seconds, fall) {
    const strides = goal[0] !== start[0] || goal[2] !== start[2];
    const eye = this.#sweep(start, [goal[0], start[1], goal[2]], MAX_GRADE);
    const change = this.#standingAt(eye) - eye[1];
    const allowed = clamp(change, -fall, strides ? 0 : RISE_SPEED * seconds);
    const end = this.#sweep(eye, add(eye, [0, allowed, 0]), 0);
    // One who is wedged above the floor has come to rest too.
    this.settling = change !== allowed && Math.hypot(...subtract(end, start)) > SKIN_METRES;
    return end;
  }

  /**
   * Slides the ball towards a goal, for as far as there is room and the rock is known.
   * @param {Vec3} start @param {Vec3} goal
   * @param {number} grade How steeply the ground may lift it. Only flight has no limit.
   */
  #sweep(start, goal, grade) {
    const move = subtract(goal, start);
    const steps = Math.max(Math.ceil(Math.hypot(...move) / STEP_METRES), 1);
    const step = scale(move, 1 / steps);
    const flying = grade === Infinity;
    const maxLift = flying ? Infinity : grade * Math.hypot(step[0], step[2]);
    let eye = start;
    for (let taken = 0; taken < steps; taken++) {
      let next = this.#pushedOut(add(eye, step), !flying);
      if (!next) break;
      let lift = Math.min(this.#standingAt(next) - next[1], maxLift);
      for (; lift > 0; lift -= STEP_METRES)
        next = this.#pushedOut(add(next, [0, Math.min(lift, STEP_METRES), 0]), !flying) ?? next;
      eye = next;
    }
    return eye;
  }

  /**
   * The nearest place at which the ball touches no rock, or null.
   * @param {Vec3} eye @param {boolean} onFoot Then walls push only sideways, and so lift nobody.
   */
  #pushedOut(eye, onFoot) {
    for (let pushes = 0; pushes <= MAX_PUSHES; pushes++) {
      const triangles = this.rock.near(eye, BALL_METRES);
      if (!triangles) break;
      const { offset, metres } = nearestOf(triangles, eye);
      if (metres >= BALL_METRES) return eye;
      const away = normalize(offset);
      const isWall = onFoot && away[1] > 0 && away[1] < Math.SQRT1_2;
      const push = isWall ? scale([away[0], 0, away[2]], 1 / (1 - away[1] ** 2)) : away;
      eye = add(eye, scale(push, BALL_METRES + SKIN_METRES - metres));
    }
    return null;
  }

  /** The height of the eye of someone who stands on the floor under a point. @param {Vec3} point */
  #standingAt(point) {
    const gap = this.#gapAt(point);
    return gap ? Math.min(gap.floor + EYE_METRES, gap.roof - BALL_METRES) : point[1];
  }

  /** The air that a point is in, or the water under it. @param {Vec3} point */
  #gapAt([x, y, z]) {
    return this.#gapsOver(x, z)?.find(({ bed, roof }) => bed <= y && y <= roof);
  }

  /**
   * The gaps in the rock over a point, from the lowest. Under the sky, water is their floor.
   * @param {number} x @param {number} z
   */
  #gapsOver(x, z) {
    const water = this.terrain.surfaceAt(x, z)?.water ?? -Infinity;
    return this.rock.crossingsAt(x, z)?.flatMap(({ height, isFloor }, index, crossings) => {
      const roof = crossings[index + 1]?.height ?? Infinity;
      const floor = roof < Infinity ? height : Math.max(height, water);
      return isFloor ? [{ bed: height, floor, roof }] : [];
    });
  }

  /** @param {Vec3} point @param {number} lookout Rock further away may be overlooked. */
  #clearanceAt(point, lookout) {
    return nearestOf(this.rock.near(point, lookout) ?? [], point).metres;
  }
}
