// What the camera sees in one frame.
//
// The GPU never meets a world coordinate, which a float could not hold. It gets metres from the
// eye, or lod-0 samples from a floating origin that follows the eye.
import { add, cross, direction, dot, radians, scale, subtract, wrap } from '../math.js';

/** @typedef {import('../math.js').Vec3} Vec3 */
/** @typedef {{position: Vec3, heading: number, pitch: number}} Pose Metres and degrees. */

const FIELD_OF_VIEW = 55;
const CLEARANCE_SHARE = 0.7;
const ORIGIN_STEP = 256;
/** Every procedural pattern repeats a whole number of times in this distance. */
const PATTERN_METRES = 32768;
const FINE_PATTERN_METRES = 1024;

export class View {
  /**
   * @param {Pose} pose
   * @param {{spacing: number, aspect: number, near: number, far: number, clearance: number}} lens
   *   The near plane is brought in until its corners are well within `clearance` of the eye.
   */
  constructor({ position, heading, pitch }, { spacing, aspect, near, far, clearance }) {
    this.eye = position;
    this.eyeSample = [position[0] / spacing, position[2] / spacing];
    this.origin = this.eyeSample.map((at) => Math.round(at / ORIGIN_STEP) * ORIGIN_STEP);

    const forward = direction(heading, pitch);
    const right = direction(heading + 90, 0);
    const up = cross(right, forward);
    const tanY = Math.tan(radians(FIELD_OF_VIEW / 2));
    const tanX = tanY * aspect;
    /** The inward normals of the frustum's sides. */
    this.sides = [-1, 1].flatMap((sign) => [
      add(scale(forward, tanX), scale(right, sign)),
      add(scale(forward, tanY), scale(up, sign)),
    ]);

    this.near = Math.min(near, (CLEARANCE_SHARE * clearance) / Math.hypot(1, tanX, tanY));
    const depth = (far + this.near) / (far - this.near);
    const columns = [0, 1, 2].flatMap((axis) => [
      right[axis] / tanX, up[axis] / tanY, forward[axis] * depth, forward[axis],
    ]);
    this.uniforms = {
      uProjection: [...columns, 0, 0, -this.near * (depth + 1), 0],
      uForward: forward,
      uRight: scale(right, tanX),
      uUp: scale(up, tanY),
      uEyeAt: this.eyeSample.map((at, axis) => at - this.origin[axis]),
      uEyeHeight: position[1],
      uEyeInPattern: position.map((metres) => wrap(metres, PATTERN_METRES)),
      uEyeInFinePattern: position.map((metres) => wrap(metres, FINE_PATTERN_METRES)),
      uSpacing: spacing,
    };
  }

  /** The direction through a point of the picture. @param {number[]} point From -1 to 1. */
  rayThrough([x, y]) {
    const { uForward, uRight, uUp } = this.uniforms;
    return add(uForward, add(scale(uRight, x), scale(uUp, y)));
  }

  /** Whether any of a box may be in view. @param {Vec3} min @param {Vec3} max */
  sees(min, max) {
    return this.sides.every((normal) => {
      const corner = normal.map((sign, axis) => (sign > 0 ? max : min)[axis]);
      return dot(normal, subtract(/** @type {Vec3} */ (corner), this.eye)) >= 0;
    });
  }
}
