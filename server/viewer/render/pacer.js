// Decides when a frame that the user did not cause is worth drawing. Arriving tiles and rippling
// water get a share of the time, so that a slow GPU is left mostly idle.

const MIN_INTERVAL_MS = 40;
const REST_PER_FRAME = 3;
/** Where frames take longer than this, the water stands still. */
const MAX_ANIMATED_FRAME_MS = 70;

export class Pacer {
  /** Signals when the GPU has finished the last frame. @type {WebGLSync | null} */
  #fence = null;
  #startedAt = -Infinity;
  #frameMs = 0;

  /** @param {import('./gl.js').GL} gl */
  constructor(gl) {
    this.gl = gl;
  }

  frameSent() {
    const { gl } = this;
    gl.deleteSync(this.#fence);
    this.#fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl.flush();
    this.#startedAt = performance.now();
  }

  /** Looks whether the last frame is done. */
  poll() {
    const { gl } = this;
    if (!this.#fence || gl.getSyncParameter(this.#fence, gl.SYNC_STATUS) !== gl.SIGNALED) return;
    gl.deleteSync(this.#fence);
    this.#fence = null;
    this.#frameMs = performance.now() - this.#startedAt;
  }

  get idle() {
    return !this.#fence;
  }

  get swamped() {
    return !this.idle && this.#frameMs >= MAX_ANIMATED_FRAME_MS;
  }

  get rested() {
    const fast = this.#frameMs < MAX_ANIMATED_FRAME_MS;
    const interval = fast ? MIN_INTERVAL_MS : this.#frameMs * (1 + REST_PER_FRAME);
    return this.idle && performance.now() - this.#startedAt >= interval;
  }

  get canAnimate() {
    return this.rested && this.#frameMs < MAX_ANIMATED_FRAME_MS;
  }
}
