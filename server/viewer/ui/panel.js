// The page around the picture: the world chooser, the options, the message and the readout.
import { isSaved, tileUrl, traffic } from '../stream/api.js';

/** @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** An <input> or a <select>. @param {string} id */
export const input = (id) => /** @type {HTMLInputElement} */ (element(id));

const recipeInput = /** @type {HTMLSelectElement} */ (element('recipe'));
const seedInput = input('seed');
const chooser = /** @type {HTMLFormElement} */ (element('chooser'));

export const canvas = /** @type {HTMLCanvasElement} */ (element('view'));

/** Spares screen readers unchanged text. @type {(id: string, text: string) => void} */
function setText(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

/** @param {(world: string) => void} choose */
export function onWorldChosen(choose) {
  chooser.addEventListener('submit', (event) => {
    event.preventDefault();
    choose(`${recipeInput.value}:${seedInput.value}`);
    canvas.focus();
  });
  recipeInput.addEventListener('change', () => chooser.requestSubmit());
  element('dice').addEventListener('click', () => {
    seedInput.value = String(Math.floor(Math.random() * 1e6));
    chooser.requestSubmit();
  });
}

/** @param {import('../stream/api.js').Recipe[]} recipes @param {string} world */
export function showChoice(recipes, world) {
  const [recipe, seed = '42'] = world.split(':');
  recipeInput.replaceChildren(
    ...recipes.map(({ name, description }) =>
      Object.assign(new Option(name, name), { title: description ?? '' })),
  );
  if (world.includes(':')) recipeInput.value = recipe;
  // A saved world shows its name. Having no value, it cannot be given another seed.
  else recipeInput.add(new Option(`${world} (saved)`, '', true, true), 0);
  seedInput.value = seed;
  document.title = `${world} · terraind`;
}

/** @param {(name: string, value: string) => void} change */
export function onOptionChanged(change) {
  element('options').addEventListener('change', (event) => {
    const { id, type, checked, value } = /** @type {HTMLInputElement} */ (event.target);
    change(id, type === 'checkbox' ? String(Number(checked)) : value);
    canvas.focus();
  });
}

/** @param {import('../render/scene.js').Scene} scene */
export function showOptions({ options, world }) {
  for (const [id, value] of Object.entries(options)) {
    if (typeof value !== 'boolean') input(id).value = String(value);
    else Object.assign(input(id), { checked: value, disabled: options.ground === 'clipmap' });
  }
  setText('edit', isSaved(world) ? 'Edit' : 'Save and edit');
  input('edit').disabled = false;
}

/**
 * The state is also on <body>, for scripts that wait for a finished picture.
 * @param {'loading' | 'ready' | 'error'} state @param {string} [message]
 */
export function showState(state, message = '') {
  if (document.body.dataset.state !== state) document.body.dataset.state = state;
  setText('message', message);
  element('message').hidden = !message;
}

/** @param {import('../render/scene.js').Scene} scene */
function showDownloads({ world, pose }) {
  const side = world.tile_size * world.spacing;
  const [x, , z] = pose.position.map((metres) => Math.floor(metres / side));
  element('downloads').hidden = false;
  for (const link of element('downloads').querySelectorAll('a')) {
    const product = String(link.dataset.product);
    link.href = tileUrl(world, { lod: 0, x, z }, product);
    link.download = `${world.name.replace(':', '-')}_0_${x}_${z}_${product}`;
  }
}

/** @param {import('../render/scene.js').Scene} scene */
export function showReadout(scene) {
  const { pose, footing, loadedCount, missingCount } = scene;
  const [x, y, z] = pose.position.map(Math.round);
  const parts = [
    `x ${x} y ${y} z ${z}`,
    footing.roofed ? 'under rock' : `${Math.round(footing.altitude)} m up`,
    `${loadedCount} tiles`,
    `${(traffic.bytes / 1e6).toFixed(1)} MB`,
    `${Math.round(traffic.latencyMs)} ms`,
    `${Math.round((100 * traffic.cacheHits) / (traffic.replies || 1))}% cached`,
  ];
  if (missingCount) parts.push(`loading ${missingCount}`);
  setText('readout', parts.join(' · '));
  showDownloads(scene);
}
