// A sheet of triangles over the wet samples of a tile's water.f32.

/** @typedef {{j: number, west: number, east: number}} Run Cells of row j, between two samples. */

class Levels {
  /** @param {Float32Array} samples @param {number} size Cells a side. */
  constructor(samples, size) {
    this.samples = samples;
    this.size = size;
  }

  /** NaN where it is dry. @param {number} i @param {number} j */
  sample(i, j) {
    const { samples, size } = this;
    return i < 0 || j < 0 || i > size || j > size ? NaN : samples[j * (size + 1) + i];
  }

  /**
   * The sheet runs on under the bank, so that the ground draws the shore.
   * @param {number} i @param {number} j
   */
  at(i, j) {
    if (!Number.isNaN(this.sample(i, j))) return this.sample(i, j);
    let lowest = Infinity;
    for (let dj = -1; dj <= 1; dj++)
      for (let di = -1; di <= 1; di++)
        if (this.sample(i + di, j + dj) < lowest) lowest = this.sample(i + di, j + dj);
    return lowest;
  }

  /** @param {number} i @param {number} j */
  isWetCell(i, j) {
    for (let k = 0; k < 4 && i < this.size; k++)
      if (!Number.isNaN(this.sample(i + (k % 2), j + (k >> 1)))) return true;
    return false;
  }

  /** @param {number} i @param {number} j @param {number} level */
  isCellAt(i, j, level) {
    for (let k = 0; k < 4; k++) if (this.at(i + (k % 2), j + (k >> 1)) !== level) return false;
    return true;
  }

  /**
   * Each wet cell. Level ones, as most of a sea or a lake is, are joined.
   * @returns {Generator<Run>}
   */
  *runs() {
    for (let j = 0; j < this.size; j++)
      for (let west = 0, east = 1; west < this.size; west = east++) {
        if (!this.isWetCell(west, j)) continue;
        const level = this.at(west, j);
        if (this.isCellAt(west, j, level))
          while (this.isWetCell(east, j) && this.isCellAt(east, j, level)) east++;
        yield { j, west, east };
      }
  }
}

/**
 * Null if the tile is dry. Positions are from the tile's corner.
 * @param {Float32Array} samples @param {number} size Cells a side. @param {number} spacing
 */
export function waterMesh(samples, size, spacing) {
  const levels = new Levels(samples, size);
  const runs = [...levels.runs()];
  if (runs.length === 0) return null;

  // A vertex in the middle of another triangle's edge shows as a pinhole. So a run also uses the
  // corners of the runs beside it, and every sample of the tile's edge.
  const stride = size + 1;
  const vertexAt = new Int32Array(stride * stride).fill(-1);
  const positions = [];
  for (const { j, west, east } of runs)
    for (const row of [j, j + 1])
      for (let i = west; i <= east; i += row % size ? east - west : 1)
        if (vertexAt[row * stride + i] < 0)
          vertexAt[row * stride + i] =
            positions.push(i * spacing, levels.at(i, row), row * spacing) / 3 - 1;

  const indices = [];
  for (const { j, west, east } of runs) {
    let [north, south] = [vertexAt[j * stride + west], vertexAt[(j + 1) * stride + west]];
    for (let at = j * stride + west + 1; at <= j * stride + east; at++) {
      if (vertexAt[at] >= 0) indices.push(north, south, (north = vertexAt[at]));
      if (vertexAt[at + stride] >= 0) indices.push(north, south, (south = vertexAt[at + stride]));
    }
  }
  return { positions: Float32Array.from(positions), indices: Uint32Array.from(indices) };
}
