// Meshes around the camera, as a quadtree whose nodes fade in and out.
//
// Nodes load in fours, and only all four replace the coarser node that they divide. So lods change
// on the faces of the coarser meshes, where their skirts close the seam.
//
// A fade has FADE_STEPS steps, and each pixel changes over at one of them (fade.glsl). Every step
// is a whole tree, so no pixel sees a gap.
import { clamp } from '../math.js';
import { NEEDED_SHARE, TileStream } from '../stream/tile-stream.js';

/** @typedef {import('../stream/api.js').TileAddress} TileAddress */
/** @typedef {import('./glb.js').Glb} Glb */
/**
 * @typedef {TileAddress & {meshes: Glb[], steps: number[]}} Piece A node to draw, in the pixels
 *   whose step is from the first of `steps` to before the second.
 */

const FADE_STEPS = 64;
const FADE_SECONDS = 0.5;

/** The four nodes of a group, which has the x and z of their parent. @param {TileAddress} group */
export const quarters = ({ lod, x, z }) =>
  [0, 1, 2, 3].map((part) => ({ lod, x: 2 * x + (part & 1), z: 2 * z + (part >> 1) }));

/** @template {{meshes: Glb[]}} Node */
export class Quadtree {
  /** Whether the last update moved a fade along. */
  fading = false;
  /** How far each group has faded in, from 0 to 1. @type {WeakMap<TileAddress, number>} */
  #shown = new WeakMap();

  /**
   * @param {object} source
   * @param {(node: TileAddress, signal: AbortSignal) => Promise<ArrayBuffer[]>} source.download
   * @param {(node: TileAddress, files: ArrayBuffer[]) => Node} source.install
   * @param {number} nodeSize @param {number} needed How far to load. Both are in samples of each lod.
   * @param {number} lodCount
   */
  constructor(source, nodeSize, needed, lodCount) {
    /** @type {import('../stream/tile-stream.js').Source<ArrayBuffer[][], Node[]>} */
    const groups = {
      download: (group, signal) =>
        Promise.all(quarters(group).map((node) => source.download(node, signal))),
      install: (group, files) =>
        quarters(group).map((node, part) => source.install(node, files[part])),
      release(nodes) {
        for (const mesh of nodes.flatMap(({ meshes }) => meshes)) mesh.dispose();
      },
    };
    // A group keeps its slot for a while after it was needed, and fades out meanwhile.
    this.stream = new TileStream(groups, 2 * nodeSize, needed / NEEDED_SHARE, lodCount, needed);
  }

  /**
   * @param {number[]} eye In lod-0 samples.
   * @param {number} finestLod Finer ones are not needed from here.
   * @param {number} seconds Since the last call.
   * @param {(group: TileAddress) => boolean} [canDraw]
   */
  update(eye, finestLod, seconds, canDraw = () => true) {
    const { stream } = this;
    stream.update(eye, finestLod);
    this.fading = false;
    const coarsest = stream.slots.length - 1;
    for (let lod = coarsest; lod >= 0; lod--) {
      for (const group of stream.loaded(lod)) {
        const before = this.#shown.get(group) ?? 0;
        const hasParent = lod === coarsest || this.#stepsOf(lod + 1, group.x >> 1, group.z >> 1) > 0;
        const inReach = stream.distanceTo(group) <= stream.reach * 2 ** lod;
        const possible = hasParent && inReach && canDraw(group);
        const target = Number(possible && lod >= finestLod && stream.needs(group));
        const change = seconds / FADE_SECONDS;
        this.#shown.set(group, possible ? clamp(target, before - change, before + change) : 0);
        this.fading ||= before !== target;
      }
    }
  }

  /** A node that has arrived. @param {number} lod @param {number} x @param {number} z */
  find(lod, x, z) {
    return this.stream.find(lod, x >> 1, z >> 1)?.[2 * (z & 1) + (x & 1)];
  }

  /** The nodes that cover the ground once at each step, the finest first. */
  select() {
    /** @type {(group: TileAddress, limit: number) => Piece[]} */
    const divide = (group, limit) => {
      const end = Math.min(this.#stepsOf(group.lod, group.x, group.z), limit);
      if (!end) return [];
      return quarters(group).flatMap(({ lod, x, z }) => {
        const start = Math.min(this.#stepsOf(lod - 1, x, z), end);
        const { meshes } = /** @type {Node} */ (this.find(lod, x, z));
        const own = start < end ? [{ lod, x, z, meshes, steps: [start, end] }] : [];
        return [...own, ...divide({ lod: lod - 1, x, z }, end)];
      });
    };
    const roots = this.stream.loaded(this.stream.slots.length - 1);
    return roots.flatMap((root) => divide(root, FADE_STEPS)).sort((a, b) => a.lod - b.lod);
  }

  /** How many steps a group has faded in. @param {number} lod @param {number} x @param {number} z */
  #stepsOf(lod, x, z) {
    const group = lod < 0 ? undefined : this.stream.tileAt(lod, x, z);
    return Math.ceil(FADE_STEPS * ((group && this.#shown.get(group)) ?? 0));
  }
}
