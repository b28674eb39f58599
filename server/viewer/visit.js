// The stay at the world that the URL names, from choosing it to leaving it. It opens the world,
// keeps up with its recipe or its edits, and tries again after whatever goes wrong.
import { Stage } from './stage.js';
import { ApiError, RecipeChanged, getRecipes, getWorld, isSaved } from './stream/api.js';
import { followChanges } from './stream/changes.js';
import { pause } from './stream/connection.js';
import { History } from './stream/history.js';
import { lastWorld, readAddress, resumeView, setField, writeAddress } from './ui/address.js';
import { showBrushes } from './ui/brushes.js';
import { DEFAULT_SEED, showChoice, showRecipes } from './ui/chooser.js';
import { notify } from './ui/messages.js';
import { acceptToken, isRefusal, reviewToken, tokenFor } from './ui/tokens.js';

/** @typedef {import('./stream/api.js').World} World */
/** @typedef {import('./render/scene.js').Scene} Scene */
/** @typedef {import('./render/scene.js').Start} Start */
/**
 * @typedef {object} Studio What turns a world into pictures.
 * @property {() => Promise<void>} prepare
 * @property {(world: World, start: Start) => Scene} makeScene
 * @property {() => void} clear
 */
/**
 * @typedef {{name: 'opening' | 'left'}
 *   | {name: 'failed', problem: string}
 *   | {name: 'open', stage: Stage}
 *   | {name: 'outdated', stage: Stage, problem: string}} State
 *   An outdated stage shows the last good world, while its recipe has a mistake or cannot be had.
 */

const DEFAULT_RECIPE = 'earth';
/** How often a seed world is asked whether its recipe has changed, and a failure is tried again. */
const POLL_MS = 600;

/** The same view again. @param {Scene} scene @returns {Start} */
function startFrom({ pose, footing, sunAngles }) {
  const [x, y, z] = pose.position;
  return {
    pose: { ...pose, position: [x, footing.wantedAltitude ?? y, z] },
    aboveGround: footing.wantedAltitude !== null,
    sun: sunAngles,
  };
}

export class Visit {
  /** @type {State} */
  state = { name: 'opening' };
  /** Empty until it is known, if the URL names none. */
  worldName = readAddress().world ?? '';
  #leaving = new AbortController();
  #wasDeleted = false;

  /** @param {Studio} studio @param {History} [history] The last visit's. */
  constructor(studio, history) {
    this.studio = studio;
    this.history = history?.name === this.worldName ? history : this.#newHistory();
    if (this.worldName) showChoice(this.worldName);
    this.#run(this.#leaving.signal).catch((error) => {
      if (this.state.name !== 'left') this.#enter({ name: 'failed', problem: error.message });
    });
  }

  get stage() {
    return 'stage' in this.state ? this.state.stage : null;
  }

  /** Why the world is not shown as it is, or an empty text. */
  get problem() {
    if ('problem' in this.state) return this.state.problem;
    const error = this.stage?.scene.error;
    return error && !(error instanceof RecipeChanged) ? `${error.message} Trying again…` : '';
  }

  /** Loads the same view anew, as with other options. */
  reload() {
    if ('stage' in this.state)
      this.#enter({ ...this.state, stage: this.#restage(this.state.stage.scene.world) });
  }

  leave() {
    this.#leaving.abort();
    this.#enter({ name: 'left' });
  }

  /** @param {State} state */
  #enter(state) {
    if (!('stage' in state)) this.stage?.dispose();
    if (state.name === 'failed') this.studio.clear();
    this.state = state;
  }

  #newHistory() {
    return new History(this.worldName, () => tokenFor(this.worldName));
  }

  /** A whole new scene, so that no tile of the old one can show in it. @param {World} world */
  #restage(world) {
    const start = this.stage ? startFrom(this.stage.scene) : readAddress();
    this.#enter({ name: 'opening' });
    return new Stage(this.studio.makeScene(world, start), this.history);
  }

  /** Ends only by throwing. @param {AbortSignal} signal */
  async #run(signal) {
    while (!(await this.#attempt(() => this.#arrive(signal)))) await pause(POLL_MS, signal);
    const follow = isSaved({ name: this.worldName }) ? this.#followEdits : this.#checkRecipe;
    for (;;) {
      await this.#attempt(() => follow.call(this, signal));
      await pause(POLL_MS, signal);
    }
  }

  /** Returns whether the server allowed it. @param {() => Promise<void>} step */
  async #attempt(step) {
    try {
      await step();
      return true;
    } catch (error) {
      if (!(error instanceof ApiError) || this.state.name === 'left') throw error;
      const { stage, worldName } = this;
      const reason = error.temporary ? `${error.message} Trying again…` : error.message;
      let problem = stage || !worldName ? reason : `Cannot open “${worldName}”. ${reason}`;
      if (this.#wasDeleted && error.status === 404) problem = `“${worldName}” has been deleted.`;
      this.#enter(stage ? { name: 'outdated', stage, problem } : { name: 'failed', problem });
      return false;
    }
  }

  /** What is done once, before the world is opened. @param {AbortSignal} signal */
  async #arrive(signal) {
    const recipes = await getRecipes(signal);
    showRecipes(recipes);
    if (!this.worldName) {
      const recipe = recipes.find(({ name }) => name === DEFAULT_RECIPE) ?? recipes[0];
      this.worldName = (await this.#resume(signal)) ?? `${recipe.name}:${DEFAULT_SEED}`;
      this.history = this.#newHistory();
      setField('world', this.worldName);
    }
    showChoice(this.worldName);
    reviewToken(this.worldName, signal);
    await this.#takeInvitation(signal);
    await this.studio.prepare();
    signal.throwIfAborted();
  }

  /**
   * Goes back to where the user left off, if that world is still there.
   * @param {AbortSignal} signal
   */
  async #resume(signal) {
    const name = lastWorld();
    if (!name) return null;
    try {
      await getWorld(name, signal);
    } catch (error) {
      if (!(error instanceof ApiError) || error.temporary) throw error;
      if (error.status === 404) return void notify(`“${name}”, where you left off, is gone.`);
    }
    resumeView();
    return name;
  }

  /** Moves a token from the URL into the browser's keeping. @param {AbortSignal} signal */
  async #takeInvitation(signal) {
    const { token } = readAddress();
    if (token === null) return;
    try {
      await acceptToken(this.worldName, token, signal);
      notify('You are invited to change this world. Press “Edit” for the brushes.');
    } catch (error) {
      if (!isRefusal(error)) throw error;
      notify('This invitation is wrong, or has ended. You can still look around.');
    }
    setField('token', null);
    writeAddress();
  }

  /**
   * Opens a seed world, unless it is open and its recipe is the same.
   * @param {AbortSignal} signal
   */
  async #checkRecipe(signal) {
    if (this.stage && document.hidden) return;
    const world = await getWorld(this.worldName, signal);
    // The list may say that this recipe has a mistake.
    if ('problem' in this.state) showRecipes(await getRecipes(signal));
    const current = this.stage?.scene.world.version === world.version && this.stage;
    this.#enter({ name: 'open', stage: current || this.#restage(world) });
  }

  /** Opens a saved world, and follows it for as long as it can. @param {AbortSignal} signal */
  async #followEdits(signal) {
    for (let ending; ending !== 'gone';) {
      const world = await getWorld(this.worldName, signal);
      this.#enter({ name: 'open', stage: this.#restage(world) });
      ending = await followChanges(world, (change) => this.stage?.refresh(change), signal);
      // What is drawn is no longer the ground that a stroke would meet.
      this.stage?.editor?.dropStrokes();
    }
    this.#wasDeleted = true;
    // If a world has the name now, it is another, in which this page's revisions mean nothing.
    this.#enter({ name: 'opening' });
    this.history = this.#newHistory();
    showBrushes(false);
  }
}
