// The camera, and the mouse, touch and keys that steer it.
import { add, clamp, direction, normalize, scale, wrap } from '../math.js';
import { isTyping } from './page.js';

/** @typedef {import('../math.js').Vec3} Vec3 */
/** @typedef {import('../render/view.js').Pose} Pose */

const DEGREES_PER_PIXEL = 0.15;
const HURRY = 5;
const MIN_SPEED = 8;
const WALKING_SPEED = 4;
const MAX_SPEED = 4000;

/** Right, up and forward, by the key's place on the keyboard. @type {Record<string, Vec3>} */
const KEYS = {
  KeyW: [0, 0, 1], ArrowUp: [0, 0, 1],
  KeyS: [0, 0, -1], ArrowDown: [0, 0, -1],
  KeyD: [1, 0, 0], ArrowRight: [1, 0, 0],
  KeyA: [-1, 0, 0], ArrowLeft: [-1, 0, 0],
  KeyE: [0, 1, 0], Space: [0, 1, 0],
  KeyQ: [0, -1, 0],
};

/**
 * Letters steer wherever the focus is, but in a text. The other keys may belong to a control.
 * @param {KeyboardEvent} event
 */
function steers(event) {
  const { code, target, ctrlKey, metaKey, altKey } = event;
  if (!(code in KEYS) || ctrlKey || metaKey || altKey || isTyping(event)) return false;
  const owners = code === 'Space' ? 'select, input, button, summary' : 'select, [type=range]';
  return code.startsWith('Key') || !(target instanceof Element && target.matches(owners));
}

export class Controls {
  /** @type {Set<string>} */
  #keys = new Set();
  /** @type {Map<number, PointerEvent>} */
  #pointers = new Map();
  #hurrying = false;
  #dragged = [0, 0];
  /** Seconds of forward flight that the wheel has asked for. */
  #wheeled = 0;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {HTMLElement} pad Buttons that stand for keys on a touch screen.
   * @param {() => boolean} isBrushInHand Then the main button, or one finger, does not look around.
   */
  constructor(canvas, pad, isBrushInHand) {
    this.isBrushInHand = isBrushInHand;
    for (const button of pad.querySelectorAll('button')) {
      const code = String(button.dataset.key);
      button.addEventListener('pointerdown', () => this.#keys.add(code));
      button.addEventListener('pointerleave', () => this.#keys.delete(code));
      button.addEventListener('pointerup', () => this.#keys.delete(code));
    }
    for (const part of [canvas, pad])
      part.addEventListener('contextmenu', (event) => event.preventDefault());
    addEventListener('keydown', (event) => {
      this.#hurrying = event.shiftKey;
      if (!steers(event)) return;
      event.preventDefault();
      this.#keys.add(event.code);
    });
    addEventListener('keyup', (event) => {
      this.#hurrying = event.shiftKey;
      this.#keys.delete(event.code);
    });
    addEventListener('blur', () => this.#keys.clear());
    canvas.addEventListener('pointerdown', (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#pointers.set(event.pointerId, event);
    });
    canvas.addEventListener('pointermove', (event) => this.#drag(event));
    canvas.addEventListener('lostpointercapture', (event) => {
      this.#pointers.delete(event.pointerId);
    });
    canvas.addEventListener('wheel', (event) => {
      event.preventDefault();
      this.#wheeled -= clamp(event.deltaY, -100, 100) / 400;
    }, { passive: false });
  }

  /**
   * Applies the input since the last call. Flight is faster the higher one is.
   * @param {Pose} pose @param {number} seconds @param {number} altitude Above the ground.
   * @param {boolean} walking
   * @returns {boolean} Whether there was any.
   */
  steer(pose, seconds, altitude, walking) {
    /** @type {Vec3} */
    let wish = [0, 0, 0];
    // One finger more than it takes to look around moves forward.
    if (this.#pointers.size > (this.isBrushInHand() ? 2 : 1)) wish[2] = 1;
    for (const code of this.#keys) wish = add(wish, KEYS[code]);
    const travel = add(scale(normalize(wish), seconds), [0, 0, this.#wheeled]);
    const [turn, tilt] = this.#dragged;
    this.#dragged = [0, 0];
    this.#wheeled = 0;
    if (![turn, tilt, ...travel].some(Boolean)) return false;

    pose.heading = wrap(pose.heading + turn * DEGREES_PER_PIXEL, 360);
    pose.pitch = clamp(pose.pitch - tilt * DEGREES_PER_PIXEL, -90, 90);
    const speed = walking ? WALKING_SPEED : clamp(altitude, MIN_SPEED, MAX_SPEED);
    const [right, up, forward] = scale(travel, speed * (this.#hurrying ? HURRY : 1));
    pose.position = [
      scale(direction(pose.heading + 90, 0), right),
      scale([0, 1, 0], walking ? 0 : up),
      scale(direction(pose.heading, walking ? 0 : pose.pitch), forward),
    ].reduce(add, pose.position);
    return true;
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    const last = this.#pointers.get(event.pointerId);
    if (!last) return;
    this.#pointers.set(event.pointerId, event);
    if (this.isBrushInHand() && this.#pointers.size === 1 && event.buttons === 1) return;
    this.#dragged[0] += (event.clientX - last.clientX) / this.#pointers.size;
    this.#dragged[1] += (event.clientY - last.clientY) / this.#pointers.size;
  }
}
