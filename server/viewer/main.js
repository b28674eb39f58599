// Visits the world that the URL names, and draws it when something changes.
import { Pacer } from './render/pacer.js';
import { loadPrograms } from './render/programs.js';
import { Scene } from './render/scene.js';
import { NOT_ANSWERING, isSilent } from './stream/connection.js';
import {
  loadAddress, pushWorld, readAddress, readOptions, rememberView, setCamera, setField, writeAddress,
} from './ui/address.js';
import { areBrushesShown, showBrushes, toolInHand } from './ui/brushes.js';
import { Controls } from './ui/camera.js';
import { onWorldChosen } from './ui/chooser.js';
import { showHelp } from './ui/help.js';
import { notify, showState } from './ui/messages.js';
import { onOptionChanged } from './ui/options.js';
import { canvas, element, isTextField } from './ui/page.js';
import { invite, makeEditable, signIn } from './ui/saving.js';
import { Visit } from './visit.js';

/** @typedef {import('./stage.js').Stage} Stage */

const MAX_PIXEL_RATIO = 1.5;
const MAX_STEP_SECONDS = 0.25;
/** Browsers limit how often the URL may be rewritten. */
const ADDRESS_INTERVAL_MS = 500;
/** The options that change what is loaded. */
const RELOADING_OPTIONS = ['distance', 'detail', 'ground'];

const reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');

/** Gives the canvas a pixel for each on screen. Returns whether that changed it. */
function fitCanvas() {
  const ratio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
  const width = Math.max(Math.round(canvas.clientWidth * ratio), 1);
  const height = Math.max(Math.round(canvas.clientHeight * ratio), 1);
  if (canvas.width === width && canvas.height === height) return false;
  Object.assign(canvas, { width, height });
  return true;
}

class Viewer {
  /** @type {Visit | null} */
  #visit = null;
  /** @type {import('./render/programs.js').Programs | undefined} */
  #programs;
  #controls = new Controls(canvas, element('pad'), () => Boolean(toolInHand()));
  #lastTick = 0;
  /** Whether the last frame only moved the water. */
  #rippling = false;

  /** @param {import('./render/gl.js').GL} gl */
  constructor(gl) {
    this.gl = gl;
    this.pacer = new Pacer(gl);
  }

  async prepare() {
    this.#programs ??= await loadPrograms(this.gl);
  }

  /** @type {import('./visit.js').Studio['makeScene']} */
  makeScene(world, start) {
    const programs = /** @type {import('./render/programs.js').Programs} */ (this.#programs);
    return new Scene(this.gl, programs, world, start, readOptions(world));
  }

  clear() {
    this.gl.clear(this.gl.COLOR_BUFFER_BIT);
  }

  /** Nothing of one visit is left for the next: no brush in hand, and no message. */
  leave() {
    this.#visit?.leave();
    this.#visit = null;
    showBrushes(false);
    notify('');
  }

  /** Goes to what the URL names. */
  open() {
    const history = this.#visit?.history;
    this.leave();
    loadAddress();
    showState('loading');
    this.#visit = new Visit(this, history);
  }

  /** @param {string} world @param {boolean} atSpawn */
  goTo(world, atSpawn) {
    this.recordView();
    pushWorld(world, atSpawn);
    this.open();
  }

  /** Keeps the view in the URL, and for the next time that the page is opened. */
  recordView() {
    const scene = this.#visit?.stage?.scene;
    if (!scene) return;
    if (scene.placed) setCamera(scene.pose);
    writeAddress();
    rememberView();
  }

  /** @param {string} name @param {string} value */
  setOption(name, value) {
    const scene = this.#visit?.stage?.scene;
    setField(name, value);
    // A slider changes too often for each value to go into the URL.
    if (name === 'sun') return scene?.setSun(/** @type {number[]} */ (readAddress().sun));
    writeAddress();
    if (RELOADING_OPTIONS.includes(name)) this.#visit?.reload();
    else scene?.setOptions(readOptions(scene.world));
  }

  /** Takes up the brushes, saving the world first if it needs that, or puts them down. */
  async toggleEditing() {
    const visit = this.#visit;
    if (!visit?.stage || areBrushesShown()) return showBrushes(false);
    const name = await makeEditable(visit.worldName);
    if (name === null || visit !== this.#visit) return;
    if (name !== visit.worldName) this.goTo(name, false);
    notify('');
    showBrushes(true);
    canvas.focus();
  }

  invite() {
    this.recordView();
    if (this.#visit) invite(this.#visit.worldName);
  }

  /** @param {number} now In milliseconds. */
  tick(now) {
    const seconds = Math.min((now - this.#lastTick) / 1000, MAX_STEP_SECONDS);
    this.#lastTick = now;
    if (!this.#visit) return;
    const { stage, history } = this.#visit;
    if (stage) this.#advance(stage, seconds, now);

    const { problem } = this.#visit;
    const finished = stage?.scene.settled && (this.pacer.idle || this.#rippling);
    const delayed = !problem && (isSilent() || history.state === 'stalled');
    const paused = areBrushesShown() ? 'Strokes are not kept until it does.' : 'Waiting for it…';
    const state = finished ? 'ready' : 'loading';
    showState(problem ? 'error' : state, problem, delayed ? `${NOT_ANSWERING} ${paused}` : '');
  }

  /** @param {Stage} stage @param {number} seconds @param {number} now */
  #advance({ scene, overview, editor, readout }, seconds, now) {
    const { pose, footing, walking } = scene;
    const steered = this.#controls.steer(pose, seconds, footing.altitude, walking);
    if (steered) scene.touch();
    if (!scene.settled) {
      const before = String(pose.position);
      // With reduced motion, whatever would glide into place is there at once.
      scene.update(reducedMotion.matches ? Infinity : seconds);
      // Whatever has moved the camera, the picture and the altitude are of where it was.
      if (String(pose.position) !== before) scene.touch();
    }
    if (this.#drawIfDue(scene, steered, now)) readout.update();
    overview.update();
    editor?.update();
    showHelp(walking);
  }

  /** Returns whether it drew. @param {Scene} scene @param {boolean} steered @param {number} now */
  #drawIfDue(scene, steered, now) {
    const { pacer } = this;
    pacer.poll();
    const resized = fitCanvas();
    const arrived = scene.changed && (scene.missingCount ? pacer.rested : pacer.idle);
    // Frames would pile up behind a slow GPU, and the picture lag ever further behind the keys.
    const changed = (steered && !pacer.swamped) || resized || arrived;
    const rippling = scene.showsWater && !reducedMotion.matches && pacer.canAnimate;
    if (!changed && !rippling) return false;
    this.#rippling = !changed;
    scene.draw(reducedMotion.matches ? 0 : now / 1000);
    pacer.frameSent();
    return true;
  }
}

/** After a choice by pointer, all keys steer again. One by keyboard keeps the focus, to step on. */
function returnFocusAfterClicks() {
  let byPointer = false;
  addEventListener('pointerdown', () => (byPointer = true));
  addEventListener('keydown', () => (byPointer = false));
  element('controls').addEventListener('change', ({ target }) => {
    if (byPointer && !isTextField(target)) canvas.focus();
  });
}

/** @param {import('./render/gl.js').GL} gl */
function start(gl) {
  const viewer = new Viewer(gl);
  addEventListener('hashchange', () => viewer.open());
  addEventListener('pagehide', () => viewer.recordView());
  setInterval(() => viewer.recordView(), ADDRESS_INTERVAL_MS);
  onWorldChosen((world) => viewer.goTo(world, true));
  onOptionChanged((name, value) => viewer.setOption(name, value));
  element('edit').addEventListener('click', () => viewer.toggleEditing());
  element('invite').addEventListener('click', () => viewer.invite());
  element('sign-in').addEventListener('click', signIn);
  returnFocusAfterClicks();
  canvas.addEventListener('webglcontextlost', (event) => {
    event.preventDefault(); // Asks the browser to restore it.
    viewer.leave();
    showState('error', 'The browser has reset its graphics. Reload the page if it stays blank.');
  });
  canvas.addEventListener('webglcontextrestored', () => location.reload());
  requestAnimationFrame(function tick(now) {
    viewer.tick(now);
    requestAnimationFrame(tick);
  });
  canvas.focus();
  viewer.open();
}

const gl = canvas.getContext('webgl2', { alpha: false, powerPreference: 'high-performance' });
if (gl) start(gl);
else showState('error', 'The viewer needs WebGL2, which this browser lacks or has turned off.');
