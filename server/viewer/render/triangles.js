// What collision asks of triangles. Their fronts are anticlockwise, and face the air.
import { add, clamp, cross, dot, scale, subtract } from '../math.js';

/** @typedef {import('../math.js').Vec3} Vec3 */
/** @typedef {Vec3[]} Triangle */

const GRID_SIDE = 16;

/** Whether its bounds do. @type {(t: Triangle, middle: Vec3, halfSide: number) => boolean} */
export const touchesCube = ([a, b, c], middle, halfSide) => middle.every((at, axis) =>
  Math.min(a[axis], b[axis], c[axis]) <= at + halfSide &&
  Math.max(a[axis], b[axis], c[axis]) >= at - halfSide);

/** The shortest way from a triangle to a point. @type {(t: Triangle, point: Vec3) => Vec3} */
export function offsetFrom(corners, point) {
  const normal = cross(subtract(corners[1], corners[0]), subtract(corners[2], corners[0]));
  /** @type {Vec3 | null} */
  let shortest = null;
  for (let side = 0; side < 3; side++) {
    const edge = subtract(corners[(side + 1) % 3], corners[side]);
    const toPoint = subtract(point, corners[side]);
    if (dot(cross(edge, toPoint), normal) > 0) continue; // It is on the inner side of this edge.
    const along = clamp(dot(toPoint, edge) / dot(edge, edge) || 0, 0, 1);
    const offset = add(toPoint, scale(edge, -along));
    if (!shortest || dot(offset, offset) < dot(shortest, shortest)) shortest = offset;
  }
  return shortest ?? scale(normal, dot(subtract(point, corners[0]), normal) / dot(normal, normal));
}

/**
 * Where a vertical line passes through a triangle, if it does.
 * @param {Triangle} triangle @param {number} x @param {number} z
 */
export function crossing([a, b, c], x, z) {
  /** Twice the area, seen from above, between the line and an edge. @param {Vec3} p @param {Vec3} q */
  const areaTo = (p, q) => (q[0] - x) * (p[2] - z) - (p[0] - x) * (q[2] - z);
  const [areaA, areaB, areaC] = [areaTo(b, c), areaTo(c, a), areaTo(a, b)];
  const area = areaA + areaB + areaC;
  if (Math.abs(area) < 1e-12 || Math.min(areaA / area, areaB / area, areaC / area) < 0) return null;
  return { height: (areaA * a[1] + areaB * b[1] + areaC * c[1]) / area, isFloor: area > 0 };
}

/** The triangles over a square of the map, sorted into smaller squares. */
export class TriangleGrid {
  /** @type {Triangle[][]} */
  #cells = Array.from({ length: GRID_SIDE ** 2 }, () => []);

  /** @param {Triangle[]} triangles @param {number[]} corner x and z. @param {number} side */
  constructor(triangles, corner, side) {
    this.corner = corner;
    this.side = side;
    for (const triangle of triangles) {
      const [xs, zs] = [0, 2].map((axis) => triangle.map((point) => point[axis]));
      const [min, max] = [Math.min, Math.max].map((end) => [end(...xs), end(...zs)]);
      for (const cell of this.#cellsIn(min, max)) cell.push(triangle);
    }
  }

  /**
   * Those that may lie over a rectangle, some of them more than once.
   * @param {number[]} min @param {number[]} max
   */
  over(min, max) {
    return this.#cellsIn(min, max).flat();
  }

  /** @param {number[]} min @param {number[]} max */
  #cellsIn(min, max) {
    const [[west, north], [east, south]] = [min, max].map((point) => point.map((at, axis) =>
      clamp(Math.floor(((at - this.corner[axis]) / this.side) * GRID_SIDE), 0, GRID_SIDE - 1)));
    const cells = [];
    for (let row = north; row <= south; row++)
      cells.push(...this.#cells.slice(row * GRID_SIDE + west, row * GRID_SIDE + east + 1));
    return cells;
  }
}
