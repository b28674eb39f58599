// The areas that a program has loaded, to load again if the world is replaced.
import { hasCode } from './error.js';
import { mapSome } from './tasks.js';

/** @import {Area} from './types.js' */

const CELL_M = 16;
const MAX_AREAS = 16384;
const AREAS_AT_ONCE = 16;

/**
 * A game loads around each player on every tick, so circles whose centres share a cell are merged.
 */
export class Areas {
  /** The most recent last. @type {Map<string, Area>} */
  #byCell = new Map();

  /** @param {Area} area */
  add(area) {
    const cell = `${Math.floor(area.x / CELL_M)}/${Math.floor(area.z / CELL_M)}`;
    const { x, z, radius } = this.#byCell.get(cell) ?? area;
    const enclosing = Math.hypot(area.x - x, area.z - z) + area.radius;
    this.#byCell.delete(cell);
    this.#byCell.set(cell, { x, z, radius: Math.max(radius, enclosing) });
    if (this.#byCell.size > MAX_AREAS) this.#byCell.delete(this.#byCell.keys().next().value ?? '');
  }

  /**
   * @param {Pick<import('./world.js').Source, 'load'>} source
   * @param {(area: Area) => boolean} [isWanted]
   */
  async loadInto(source, isWanted = () => true) {
    await mapSome([...this.#byCell.values()].filter(isWanted), AREAS_AT_ONCE, (area) =>
      source.load(area).catch((error) => {
        // On a finer grid it may be too large, or beyond the edge. The next `load` of it says so.
        if (!hasCode(error, 'invalid') && !hasCode(error, 'too_costly')) throw error;
      }),
    );
  }
}
