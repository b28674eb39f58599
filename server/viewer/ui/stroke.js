// One press with a brush, from the pointer going down until its last edit is sent.
//
//   tentative -> held -> released
//        \________\________\_______ dropped
//
// A finger is `tentative` until it is plain that no second one is coming to look around. A stroke
// that is `dropped` sends nothing more. Its brush is the one of the moment of the press.

/** @typedef {{pixel: number[], ray: object}} Aim A place on the picture, and the ray through it. */

/** A finger is alone once it has rested this long, or has been moving for half of that. */
const LONE_FINGER_MS = 600;
/** A shorter move is a tremor. */
const STEP_PIXELS = 10;
/** A click is over before the server can say where it fell, so it counts this much longer. */
const GRACE_MS = 3000;
const DOUBLE_CLICK_MS = 500;

/** @type {(a: Aim, b: Aim) => boolean} */
const areApart = ({ pixel: a }, { pixel: b }) => Math.hypot(a[0] - b[0], a[1] - b[1]) >= STEP_PIXELS;

export class Stroke {
  /** @type {'tentative' | 'held' | 'released' | 'dropped'} */
  state;
  /** Its revisions, which are undone together. @type {import('../stream/history.js').Step} */
  step = [];
  #pressedAt = performance.now();
  #releasedAt = Infinity;

  /** @param {import('./brushes.js').Brush} brush @param {PointerEvent} press @param {Aim} aim */
  constructor(brush, { pointerId, pointerType }, aim) {
    this.brush = brush;
    this.pointerId = pointerId;
    this.state = pointerType === 'touch' ? 'tentative' : 'held';
    /** Where the pointer has been, in steps. */
    this.course = [aim];
  }

  get isDown() {
    return this.state === 'tentative' || this.state === 'held';
  }

  /** Whether an edit that is sent now would still be the user's own doing. */
  get isMeant() {
    return this.state === 'held' ||
      (this.state === 'released' && performance.now() - this.#releasedAt < GRACE_MS);
  }

  /** Whether this is the second half of a double click. @param {Stroke} last */
  doubles(last) {
    return this.brush.gesture === 'click' && !areApart(this.course[0], last.course[0]) &&
      this.#pressedAt - last.#pressedAt < DOUBLE_CLICK_MS;
  }

  /** Lets time pass. */
  update() {
    const patience = this.course.length > 1 ? LONE_FINGER_MS / 2 : LONE_FINGER_MS;
    if (this.state === 'tentative' && performance.now() - this.#pressedAt > patience)
      this.state = 'held';
  }

  /** @param {Aim} aim */
  moveTo(aim) {
    if (areApart(aim, this.course[this.course.length - 1])) this.course.push(aim);
  }

  release() {
    if (!this.isDown) return;
    this.state = 'released';
    this.#releasedAt = performance.now();
  }

  drop() {
    this.state = 'dropped';
  }
}
