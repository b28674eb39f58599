// Opens the world that the URL names, and draws it when something changes.
import { Pacer } from './render/pacer.js';
import { loadPrograms } from './render/programs.js';
import { Scene } from './render/scene.js';
import { ApiError, getRecipes, getWorld, isSaved } from './stream/api.js';
import { followChanges } from './stream/changes.js';
import { RETRY_MS } from './stream/tile-stream.js';
import { pushWorld, readAddress, readOptions, writeAddress, writeOption } from './ui/address.js';
import { Controls } from './ui/camera.js';
import { Editor, isBrushInHand, showBrushes } from './ui/editor.js';
import { Overview } from './ui/overview.js';
import {
  canvas, element, onOptionChanged, onWorldChosen, showChoice, showOptions, showReadout, showState,
} from './ui/panel.js';
import { makeEditable } from './ui/saving.js';

const DEFAULT_RECIPE = 'alpine';
const DEFAULT_SEED = 42;
const MAX_PIXEL_RATIO = 1.5;
const MAX_STEP_SECONDS = 0.25;
/** Browsers limit how often the URL may be rewritten. */
const ADDRESS_INTERVAL_MS = 500;
/** The options that change what is loaded. */
const RELOADING_OPTIONS = ['distance', 'detail', 'ground'];

const reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');

/** @param {Error} error @param {boolean} retrying */
function showError(error, retrying) {
  showState('error', retrying ? `${error.message} Trying again…` : error.message);
}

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
  /** @type {Scene | null} */
  #scene = null;
  /** @type {Overview | null} */
  #overview = null;
  /** @type {Editor | null} */
  #editor = null;
  /** @type {import('./render/programs.js').Programs | null} */
  #programs = null;
  #opening = new AbortController();
  #controls = new Controls(canvas, element('pad'), isBrushInHand);
  #lastTick = 0;
  #addressIsStale = false;
  #addressWrittenAt = 0;
  /** Whether the last frame only moved the water. */
  #rippling = false;

  /** @param {import('./render/gl.js').GL} gl */
  constructor(gl) {
    this.gl = gl;
    this.pacer = new Pacer(gl);
  }

  close() {
    this.#opening.abort();
    this.#scene?.dispose();
    this.#scene = this.#overview = this.#editor = null;
  }

  async open() {
    this.close();
    if (document.body.dataset.state === 'ready') showState('loading');
    const { signal } = (this.#opening = new AbortController());
    const address = readAddress();
    try {
      const recipes = await getRecipes(signal);
      const recipe = recipes.find(({ name }) => name === DEFAULT_RECIPE) ?? recipes[0];
      const name = address.world ?? `${recipe.name}:${DEFAULT_SEED}`;
      showChoice(recipes, name);
      const world = await getWorld(name, signal).catch((error) => {
        if (error instanceof ApiError) error.message = `Cannot open “${name}”. ${error.message}`;
        throw error;
      });
      this.#programs ??= await loadPrograms(this.gl);
      signal.throwIfAborted();
      this.#show(new Scene(this.gl, this.#programs, world, address, readOptions(world)), signal);
    } catch (error) {
      if (signal.aborted) return;
      const retrying = error instanceof ApiError && error.temporary;
      this.gl.clear(this.gl.COLOR_BUFFER_BIT);
      showError(/** @type {Error} */ (error), retrying);
      if (retrying) setTimeout(() => signal.aborted || this.open(), RETRY_MS);
    }
  }

  /** @param {string} name @param {string} value */
  setOption(name, value) {
    const scene = this.#scene;
    writeOption(name, value);
    if (!scene) return;
    if (RELOADING_OPTIONS.includes(name)) this.#reopen(scene);
    else scene.setOptions(readOptions(scene.world));
  }

  /** Takes up the brushes, saving the world first if it needs that, or puts them down. */
  async toggleEditing() {
    const scene = this.#scene;
    if (!scene || !element('brushes').hidden) return showBrushes(false);
    const name = await makeEditable(scene.world);
    if (name === null) return;
    showBrushes(true);
    canvas.focus();
    if (name === scene.world.name) return;
    pushWorld(name, false);
    this.open();
  }

  /** @param {Scene} scene @param {AbortSignal} signal */
  #show(scene, signal) {
    this.#scene = scene;
    this.#overview = new Overview(scene, signal);
    this.#addressIsStale = true;
    showOptions(scene);
    if (!isSaved(scene.world)) return showBrushes(false);
    this.#editor = new Editor(scene, signal);
    followChanges(scene, () => this.#reopen(scene), signal);
  }

  /** Opens the same view anew. @param {Scene} scene */
  #reopen(scene) {
    if (scene.placed) writeAddress(scene.world.name, scene.pose);
    this.open();
  }

  /** @param {number} now In milliseconds. */
  tick(now) {
    const seconds = Math.min((now - this.#lastTick) / 1000, MAX_STEP_SECONDS);
    this.#lastTick = now;
    const scene = this.#scene;
    if (!scene) return;

    const { pose, footing, walking } = scene;
    const steered = this.#controls.steer(pose, seconds, footing.altitude, walking);
    if (steered) scene.touch();
    // With reduced motion, whatever would glide into place is there at once.
    if (!scene.settled) scene.update(reducedMotion.matches ? Infinity : seconds);
    this.#drawIfDue(scene, steered, now);
    this.#overview?.update();
    this.#editor?.update(steered);

    this.#addressIsStale ||= steered || !scene.settled;
    const addressIsDue = now - this.#addressWrittenAt > ADDRESS_INTERVAL_MS;
    if (this.#addressIsStale && addressIsDue && scene.placed) {
      writeAddress(scene.world.name, scene.pose);
      this.#addressIsStale = false;
      this.#addressWrittenAt = now;
    }
    if (scene.error) showError(scene.error, true);
    else showState(scene.settled && (this.pacer.idle || this.#rippling) ? 'ready' : 'loading');
  }

  /** @param {Scene} scene @param {boolean} steered @param {number} now */
  #drawIfDue(scene, steered, now) {
    const { pacer } = this;
    pacer.poll();
    const resized = fitCanvas();
    const arrived = scene.changed && (scene.missingCount ? pacer.rested : pacer.idle);
    // Frames would pile up behind a slow GPU, and the picture lag ever further behind the keys.
    const changed = (steered && !pacer.swamped) || resized || arrived;
    const rippling = scene.showsWater && !reducedMotion.matches && pacer.canAnimate;
    if (!changed && !rippling) return;
    this.#rippling = !changed;
    scene.draw(reducedMotion.matches ? 0 : now / 1000);
    pacer.frameSent();
    showReadout(scene);
  }
}

/** @param {import('./render/gl.js').GL} gl */
function start(gl) {
  const viewer = new Viewer(gl);
  const open = () => {
    showState('loading');
    viewer.open();
  };
  addEventListener('hashchange', open);
  onWorldChosen((world) => {
    pushWorld(world, true);
    open();
  });
  onOptionChanged((name, value) => viewer.setOption(name, value));
  element('edit').addEventListener('click', () => viewer.toggleEditing());
  canvas.addEventListener('webglcontextlost', (event) => {
    event.preventDefault(); // Asks the browser to restore it.
    viewer.close();
    showState('error', 'The browser has reset its graphics. Reload the page if it stays blank.');
  });
  canvas.addEventListener('webglcontextrestored', () => location.reload());
  requestAnimationFrame(function tick(now) {
    viewer.tick(now);
    requestAnimationFrame(tick);
  });
  canvas.focus();
  open();
}

const gl = canvas.getContext('webgl2', { alpha: false, powerPreference: 'high-performance' });
if (gl) start(gl);
else showState('error', 'The viewer needs WebGL2, which this browser lacks or has turned off.');
