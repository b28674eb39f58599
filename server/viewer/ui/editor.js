// Turns presses on the picture into edits, shows the brush's cursor, and undoes and redoes.
// An edit comes back like anyone else's, through changes.js.
import { ApiError, castRays } from '../stream/api.js';
import { isSilent, pause } from '../stream/connection.js';
import { areBrushesShown, brushInHand, offerBrushes, showBrushes } from './brushes.js';
import { notify } from './messages.js';
import { canvas, closesList, element, input, isTyping, pixelOnPicture } from './page.js';
import { makeEditable } from './saving.js';
import { rayThrough, whyUnseen } from './sight.js';
import { Stroke } from './stroke.js';
import { forgetToken, serverToken, tokenFor } from './tokens.js';

/** @typedef {import('../math.js').Vec3} Vec3 */
/** @typedef {import('./stroke.js').Aim} Aim */

const EDIT_INTERVAL_MS = 120;
const MAX_PATH_POINTS = 100;
const NOT_STORED = 'The server did not answer in time, so that was not kept.';

const nextFrame = () => new Promise(requestAnimationFrame);

/** Both ends, and evenly between them. @param {Aim[]} course */
function thinned(course) {
  const stride = Math.ceil(course.length / MAX_PATH_POINTS);
  return course.filter((_, at) => at % stride === 0 || at === course.length - 1);
}

export class Editor {
  /** The pixel under the pointer, if that shows the picture. @type {number[] | null} */
  #pointer = null;
  /** Those that may yet send an edit. @type {Set<Stroke>} */
  #strokes = new Set();
  /** @type {Stroke | null} */
  #lastStroke = null;
  /** The ray and radius that the cursor stands for, or will once it is cast. */
  #cursorFor = '';
  #castingCursor = false;

  /**
   * @param {import('../render/scene.js').Scene} scene
   * @param {import('../stream/history.js').History} history
   * @param {AbortSignal} signal Ends it.
   */
  constructor(scene, history, signal) {
    this.scene = scene;
    this.history = history;
    this.signal = signal;
    const dropStrokes = () => this.dropStrokes();
    offerBrushes(scene.world, dropStrokes, signal);
    signal.addEventListener('abort', dropStrokes);
    addEventListener('blur', dropStrokes, { signal });
    addEventListener('keydown', (event) => this.#key(event), { signal });
    canvas.addEventListener('pointerdown', (event) => this.#press(event), { signal });
    canvas.addEventListener('pointermove', (event) => this.#move(event), { signal });
    canvas.addEventListener('pointerup', (event) => this.#strokeOf(event)?.release(), { signal });
    // This follows a release at once, so a stroke that is still down was cut off.
    canvas.addEventListener('lostpointercapture', (event) => {
      this.#strokeOf(event)?.drop();
    }, { signal });
    canvas.addEventListener('pointerleave', () => (this.#pointer = null), { signal });
    for (const list of /** @type {const} */ (['undo', 'redo']))
      element(list).addEventListener('click', () => this.#revert(list), { signal });
  }

  /** Called each frame. */
  update() {
    if (this.#isCutOff) this.dropStrokes();
    for (const stroke of this.#strokes) stroke.update();
    this.#showCursor();
    this.#showLine();
    for (const [list, steps] of Object.entries(this.history.steps)) {
      input(list).disabled = !steps.length;
      input(list).title = steps.length ? String(input(list).dataset.keys) : `Nothing to ${list}`;
    }
    input('invite').disabled = !serverToken();
    input('invite').title = serverToken() ? '' : "Inviting needs the server's token";
  }

  /** The ground under the cursor may have moved. */
  refresh() {
    this.#cursorFor = '';
  }

  dropStrokes() {
    for (const stroke of this.#strokes) stroke.drop();
    this.#lastStroke = null;
  }

  get #isCutOff() {
    return isSilent() || this.history.state === 'stalled';
  }

  /** @param {PointerEvent} event */
  #strokeOf({ pointerId }) {
    return [...this.#strokes].find((stroke) => stroke.isDown && stroke.pointerId === pointerId);
  }

  /** @param {number[]} pixel @returns {Aim} */
  #aimAt(pixel) {
    const [x, y] = pixel;
    const point = [(2 * x) / canvas.clientWidth - 1, 1 - (2 * y) / canvas.clientHeight];
    return { pixel, ray: rayThrough(this.scene, point) };
  }

  /** @param {PointerEvent} event */
  #press(event) {
    // A second finger is there to look around.
    for (const stroke of this.#strokes) if (stroke.isDown) stroke.drop();
    const brush = brushInHand(this.scene.world);
    if (!brush || !event.isPrimary || event.button !== 0 || this.#isCutOff) return;
    if (closesList(event)) return;
    this.#pointer = [event.offsetX, event.offsetY];
    const stroke = new Stroke(brush, event, this.#aimAt(this.#pointer));
    if (this.#lastStroke && stroke.doubles(this.#lastStroke)) return;
    this.#lastStroke = stroke;
    this.#run(stroke);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    if (!event.isPrimary) return;
    this.#pointer = pixelOnPicture(event);
    // A second button, too, is there to look around.
    if (event.buttons > 1) this.#strokeOf(event)?.drop();
    else if (this.#pointer) this.#strokeOf(event)?.moveTo(this.#aimAt(this.#pointer));
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (!areBrushesShown() || isTyping(event)) return;
    const key = event.key.toLowerCase();
    if (key === 'escape') this.dropStrokes();
    if (!(event.ctrlKey || event.metaKey) || event.altKey || !['z', 'y'].includes(key)) return;
    event.preventDefault();
    this.#revert(key === 'y' || event.shiftKey ? 'redo' : 'undo');
  }

  /** @param {Stroke} stroke */
  async #run(stroke) {
    this.#strokes.add(stroke);
    const { gesture } = stroke.brush;
    while (gesture === 'line' ? stroke.isDown : stroke.state === 'tentative') await nextFrame();
    try {
      if (stroke.state === 'dropped') return;
      if (gesture === 'drag') await this.#drag(stroke);
      else if (gesture === 'click') await this.#edit(stroke, [stroke.course[0]]);
      else if (stroke.course.length > 1) await this.#edit(stroke, thinned(stroke.course));
      else notify('Drag along the course of the path.');
    } catch (error) {
      // Being dropped by the user needs no message.
      if (stroke.state !== 'dropped' || error instanceof ApiError) this.#fail(error);
    } finally {
      this.#strokes.delete(stroke);
    }
  }

  /** @param {Stroke} stroke */
  async #drag(stroke) {
    /** @type {Vec3 | undefined} */
    let anchor;
    for (let aim = stroke.course[0]; ;) {
      const interval = pause(EDIT_INTERVAL_MS);
      const point = await this.#edit(stroke, [aim], anchor);
      anchor ??= point;
      await interval;
      while (stroke.state === 'held' && !this.#pointer) await nextFrame();
      if (stroke.state !== 'held' || !this.#pointer) return;
      aim = this.#aimAt(this.#pointer);
    }
  }

  /**
   * Makes one edit, if all of its ground can be seen, and returns where.
   * @param {Stroke} stroke @param {Aim[]} aims @param {Vec3} [anchor]
   */
  async #edit(stroke, aims, anchor) {
    const { scene } = this;
    const hits = await castRays(scene.world, aims.map(({ ray }) => ray), this.signal);
    const unseen = hits.map((hit) => whyUnseen(scene, stroke.brush, hit)).find(Boolean);
    if (unseen) return void notify(unseen);
    const points = hits.flatMap((hit) => (hit ? [hit.position] : []));
    const edit = stroke.brush.edit(points, anchor ?? points[0]);
    const { unchanged } = await this.history.add(edit, stroke.step, () => {
      if (!stroke.isMeant) throw new Error(NOT_STORED);
    });
    notify(unchanged.length && stroke.step.length === 1 ? 'That changed nothing.' : '');
    return points[0];
  }

  /** @param {'undo' | 'redo'} list */
  async #revert(list) {
    if (this.#isCutOff) return;
    this.dropStrokes();
    try {
      const reply = await this.history.revert(list);
      const skipped = reply?.skipped?.length ? 'Some later edits no longer apply.' : '';
      notify(reply ? skipped : `Nothing to ${list}.`);
    } catch (error) {
      this.#fail(error);
    }
  }

  /** @param {any} error */
  async #fail(error) {
    if (this.signal.aborted) return;
    this.dropStrokes();
    if (error.status !== 401) return notify(error.inDoubt ? NOT_STORED : error.message);
    if (!areBrushesShown()) return;
    const { name } = this.scene.world;
    showBrushes(false);
    forgetToken(tokenFor(name), name);
    const unlocked = await makeEditable(name, 'The token that this browser had has ended.');
    if (unlocked && !this.signal.aborted) showBrushes(true);
  }

  /** One request at a time follows the pointer. It shows only where a stroke would be stored. */
  async #showCursor() {
    const { scene } = this;
    const brush = brushInHand(scene.world);
    const aim = brush && this.#pointer && !this.#isCutOff ? this.#aimAt(this.#pointer) : null;
    const wanted = JSON.stringify(aim && [aim.ray, brush, scene.missingCount === 0]);
    if (this.#castingCursor || wanted === this.#cursorFor) return;
    [this.#castingCursor, this.#cursorFor] = [true, wanted];
    const [hit] = aim ? await castRays(scene.world, [aim.ray], this.signal).catch(() => []) : [];
    const seen = brush && hit && !whyUnseen(scene, brush, hit);
    scene.showCursor(seen ? { position: hit.position, radius: brush.radius } : null);
    this.#castingCursor = false;
  }

  #showLine() {
    const line = [...this.#strokes].find(({ brush, state }) =>
      brush.gesture === 'line' && state !== 'dropped');
    const points = line?.course.map(({ pixel }) => pixel).join(' ') ?? '';
    const drawn = element('line');
    if (drawn.getAttribute('points') !== points) drawn.setAttribute('points', points);
  }
}
