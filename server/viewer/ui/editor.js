// The brushes: a cursor on the ground under the pointer, and strokes while it is held down.
// A stroke comes back like anyone else's, through changes.js.
import { castRay, postEdit } from '../stream/api.js';
import { canvas, element, input } from './panel.js';
import { forgetRefusedToken, makeEditable, token } from './saving.js';

/** @typedef {import('../stream/api.js').Hit} Hit */

/** The server's limits, in samples. */
const MAX_RADIUS = { surface: 256, volume: 48 };
/** At full strength, a stroke moves the surface by this share of its radius. */
const SCULPT_SHARE = { surface: 0.25, volume: 1 };
const STROKE_INTERVAL_MS = 120;
const REACH_SAMPLES = 4000;

const form = element('brushes');
const target = () => /** @type {'surface' | 'volume'} */ (input('target').value);

/** Whether a press on the picture is a stroke, and so does not turn the camera. */
export const isBrushInHand = () => !form.hidden && input('brush').value !== '';

/** @param {boolean} shown */
export function showBrushes(shown) {
  form.hidden = !shown;
  element('edit').ariaExpanded = String(shown);
}

export class Editor {
  /** Where the pointer is, from -1 to 1 rightwards and upwards. @type {number[] | null} */
  #pointer = null;
  /** Where the last press was, until it has made a stroke. @type {number[] | null} */
  #press = null;
  #held = false;
  /** The first hit of a drag, which sets the plane to flatten to. @type {Hit | null} */
  #anchor = null;
  #busy = false;
  #outdated = false;

  /** @param {import('../render/scene.js').Scene} scene @param {AbortSignal} signal Ends it. */
  constructor(scene, signal) {
    this.scene = scene;
    this.signal = signal;
    element('material').replaceChildren(
      ...scene.world.materials.map(({ name }, index) => new Option(name, String(index))));
    this.#showSettings();

    form.addEventListener('input', () => this.#showSettings(), { signal });
    canvas.addEventListener('pointermove', (event) => this.#point(event), { signal });
    canvas.addEventListener('pointerdown', (event) => {
      this.#held = event.isPrimary && event.button === 0 && isBrushInHand();
      this.#anchor = null;
      this.#point(event);
      if (this.#held) this.#press = this.#pointer;
    }, { signal });
    canvas.addEventListener('lostpointercapture', () => (this.#held = false), { signal });
    canvas.addEventListener('pointerleave', () => {
      this.#pointer = null;
      this.#outdated = true;
    }, { signal });
  }

  /** Called each frame. One request at a time follows the pointer. @param {boolean} viewMoved */
  async update(viewMoved) {
    this.#outdated ||= viewMoved;
    if (this.#busy || !(this.#outdated || this.#held || this.#press)) return;
    const [pointer, pressed] = [this.#press ?? this.#pointer, this.#held || this.#press];
    [this.#busy, this.#outdated, this.#press] = [true, false, null];
    try {
      const hit = pointer && isBrushInHand() ? await this.#hitUnder(pointer) : null;
      this.scene.showCursor(hit && { position: hit.position, radius: this.#radius });
      if (hit && pressed) await this.#stroke(hit);
    } catch (error) {
      if (!this.signal.aborted) this.#fail(/** @type {Error} */ (error));
    }
    this.#busy = false;
  }

  get #radius() {
    return input('radius').valueAsNumber * this.scene.world.spacing;
  }

  #showSettings() {
    input('radius').max = String(MAX_RADIUS[target()]);
    element('radius-shown').textContent = `${+this.#radius.toFixed(2)} m`;
    element('strength-shown').textContent = `${Math.round(100 * input('strength').valueAsNumber)}%`;
    element('material-row').hidden = input('brush').value !== 'paint';
    this.#outdated = true;
  }

  /** @param {PointerEvent} event */
  #point({ offsetX, offsetY, isPrimary }) {
    if (!isPrimary) return;
    const { clientWidth, clientHeight } = canvas;
    this.#pointer = [(2 * offsetX) / clientWidth - 1, 1 - (2 * offsetY) / clientHeight];
    this.#outdated = true;
  }

  /** @param {number[]} pointer */
  #hitUnder(pointer) {
    const { world, view } = this.scene;
    const ray = {
      origin: view.eye,
      direction: view.rayThrough(pointer),
      max_distance: Math.min(REACH_SAMPLES * world.spacing, 1e5),
    };
    return castRay(world, ray, this.signal);
  }

  /** @param {Hit} hit */
  async #stroke(hit) {
    const edit = this.#editAt(hit, (this.#anchor ??= hit));
    const pause = new Promise((resume) => setTimeout(resume, STROKE_INTERVAL_MS));
    await postEdit(this.scene.world, edit, token.value);
    element('brush-problem').textContent = '';
    this.#outdated = true;
    await pause;
  }

  /** @param {Hit} hit @param {Hit} anchor */
  #editAt({ position }, anchor) {
    const brush = input('brush').value;
    const strength = input('strength').valueAsNumber;
    const radius = this.#radius;
    const falloff = input('falloff').value;
    const edit = { brush, target: target(), center: position, radius, strength, falloff };
    if (brush === 'paint') return { ...edit, material: input('material').value };
    if (brush === 'smooth') return edit;
    if (brush === 'flatten')
      return { ...edit, center: [position[0], anchor.position[1], position[2]] };
    const metres = strength * radius * SCULPT_SHARE[target()];
    return { ...edit, brush: 'sculpt', strength: brush === 'raise' ? metres : -metres };
  }

  /** @param {Error} error */
  async #fail(error) {
    this.#held = false;
    if (!forgetRefusedToken(error)) element('brush-problem').textContent = error.message;
    else showBrushes((await makeEditable(this.scene.world, error.message)) !== null);
  }
}
