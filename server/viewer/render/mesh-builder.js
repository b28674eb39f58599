// The shapes that models are made of.
import { add, cross, normalize, scale, subtract } from '../math.js';

/** @typedef {import('../math.js').Vec3} Vec3 */

/** Position, normal, colour, and a point in the foliage textures. */
export const VERTEX_FLOATS = 12;
/** @type {Vec3} */
const SOLID = [0, 0, -1];

export class MeshBuilder {
  /** @type {number[]} */
  vertices = [];
  /** @type {number[]} */
  indices = [];

  /** A convex polygon, wound anticlockwise. @param {Vec3[]} corners @param {Vec3} color */
  face(corners, color) {
    const [a, b, c] = corners;
    const normal = normalize(cross(subtract(b, a), subtract(c, a)));
    const first = this.vertices.length / VERTEX_FLOATS;
    for (const corner of corners) this.vertices.push(...corner, ...normal, ...color, ...SOLID);
    for (let i = 2; i < corners.length; i++) this.indices.push(first, first + i - 1, first + i);
  }

  /**
   * A round limb along a path.
   * @param {Vec3[]} path
   * @param {(along: number) => number} radius `along` runs from 0 to 1.
   * @param {(ring: number, side: number) => Vec3} color
   */
  tube(path, radius, color, sides = 6) {
    const last = path.length - 1;
    this.#grid(path.length, sides + 1, (ring, side) => {
      const axis = normalize(subtract(path[Math.min(ring + 1, last)], path[Math.max(ring - 1, 0)]));
      const u = normalize(cross(axis, [0.31, 0.01, 0.95]));
      const angle = (2 * Math.PI * side) / sides;
      const normal = add(scale(u, Math.cos(angle)), scale(cross(axis, u), Math.sin(angle)));
      const position = add(path[ring], scale(normal, radius(ring / last)));
      return [...position, ...normal, ...color(ring, side % sides), ...SOLID];
    });
  }

  /**
   * A strip of foliage along a path. It is lit as part of a round crown, and darker inside it.
   * @param {Vec3[]} path
   * @param {Vec3} across From the path to one edge.
   * @param {{leaf: number, color: Vec3, center: Vec3, radius: number}} crown
   */
  spray(path, across, { leaf, color, center, radius }) {
    this.#grid(path.length, 2, (row, column) => {
      const position = add(path[row], scale(across, 2 * column - 1));
      const outward = scale(subtract(position, center), 1 / radius);
      const exposure = Math.min(0.35 + 0.65 * Math.hypot(...outward) + 0.2 * outward[1], 1.15);
      const normal = normalize(add(outward, [0, 0.45, 0]));
      const along = row / (path.length - 1);
      return [...position, ...normal, ...scale(color, exposure), column, along, leaf];
    });
  }

  /**
   * @param {number} rows @param {number} columns
   * @param {(row: number, column: number) => number[]} vertex
   */
  #grid(rows, columns, vertex) {
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) {
        const at = this.vertices.length / VERTEX_FLOATS;
        const above = at - columns;
        this.vertices.push(...vertex(row, column));
        if (row && column) this.indices.push(above - 1, above, at - 1, at - 1, above, at);
      }
    }
  }
}
