// Choosing a world: by its recipe and seed, from the list of saved worlds, or by its name.
import { isSaved } from '../stream/api.js';
import { button, canvas, element, input, setChoices } from './page.js';

/** @typedef {import('../stream/api.js').Recipe} Recipe */
/** @typedef {import('../stream/api.js').SavedWorld} SavedWorld */

export const DEFAULT_SEED = '42';

const chooser = /** @type {HTMLFormElement} */ (element('chooser'));

/** The name of the world that is open, or being opened. */
let chosen = '';
/** @type {SavedWorld[] | null} */
let savedWorlds = null;
/** @type {(world: string) => void} */
let choose = () => {};

/** @param {(world: string) => void} listener */
export function onWorldChosen(listener) {
  choose = listener;
  const chooseSeedWorld = () => {
    input('seed').value ||= DEFAULT_SEED;
    const recipe = input('recipe').value;
    if (!recipe) choose(chosen);
    else if (chooser.reportValidity()) choose(`${recipe}:${input('seed').value}`);
  };
  /** @type {(id: string, action: () => void) => void} */
  const onSubmit = (id, action) => element(id).addEventListener('submit', (event) => {
    event.preventDefault();
    action();
    canvas.focus();
  });
  onSubmit('chooser', chooseSeedWorld);
  onSubmit('opener', () => choose(input('world-name').value.trim()));
  input('recipe').addEventListener('change', chooseSeedWorld);
  input('dice').addEventListener('click', () => {
    input('seed').value = String(Math.floor(Math.random() * 1e6));
    chooseSeedWorld();
  });
}

/** A saved world's seed cannot be changed, and only the server's token is told it. */
function showSeed() {
  const saved = isSaved({ name: chosen });
  input('seed').value =
    saved ? savedWorlds?.find(({ name }) => name === chosen)?.seed ?? '' : chosen.split(':')[1];
  input('seed').placeholder = saved ? 'secret' : '';
  input('seed').readOnly = saved;
  input('seed').title = saved ? 'A saved world keeps its seed' : '1 to 64 letters, digits, _ or -';
  for (const id of ['go', 'dice']) element(id).hidden = saved;
}

/** @param {string} world */
export function showChoice(world) {
  chosen = world;
  element('recipe').querySelector('[value=""]')?.remove();
  if (isSaved({ name: world })) element('recipe').prepend(new Option(`${world} (saved)`, ''));
  input('recipe').value = isSaved({ name: world }) ? '' : world.split(':')[0];
  showSeed();
  document.title = `${world} · terraind`;
}

/** @param {Recipe[]} recipes */
export function showRecipes(recipes) {
  setChoices('recipe', recipes.map(({ name, description, error }) => Object.assign(
    new Option(error ? `${name} (has a mistake)` : name, name),
    { title: error ?? description ?? '' },
  )));
}

/** @param {SavedWorld[] | null} worlds Null without the server's token. */
export function showSavedWorlds(worlds) {
  savedWorlds = worlds;
  element('saved-list').replaceChildren(
    ...(worlds ?? []).map(({ name }) => button(name, () => choose(name))));
  element('none-saved').hidden = worlds?.length !== 0;
  element('sign-in').hidden = worlds !== null;
  if (chosen && isSaved({ name: chosen })) showSeed();
}
