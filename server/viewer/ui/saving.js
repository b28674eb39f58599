// The dialog that saves a world and asks for the token, which the browser then keeps.
import { ApiError, isSaved, putWorld } from '../stream/api.js';
import { element, input } from './panel.js';

const TOKEN_KEY = 'terraind token';

const dialog = /** @type {HTMLDialogElement} */ (element('saving'));

/** A browser may forbid storage, and then the token lasts as long as the page. */
export const token = {
  value: '',
  /** @param {string} value */
  keep(value) {
    this.value = value;
    try {
      localStorage.setItem(TOKEN_KEY, value);
    } catch { /* See above. */ }
  },
};
try {
  token.value = localStorage.getItem(TOKEN_KEY) ?? '';
} catch { /* See above. */ }

/** Returns whether it was the token that the server refused. @param {unknown} error */
export function forgetRefusedToken(error) {
  const refused = error instanceof ApiError && error.wantsToken;
  if (refused) token.keep('');
  return refused;
}

/** @param {string} id @param {boolean} asked */
function ask(id, asked) {
  input(id).disabled = !asked;
  element(`${id}-row`).hidden = !asked;
}

/**
 * Asks for whatever editing a world still needs.
 * @param {import('../stream/api.js').World} world
 * @param {string} [problem] Why it asks again.
 * @returns {Promise<string | null>} The saved world's name, or null if the user cancels.
 */
export async function makeEditable(world, problem = '') {
  if (isSaved(world) && token.value) return world.name;
  const [recipe, seed] = world.name.split(':');
  input('name').value = `${recipe}-${seed}`.slice(0, 64);
  ask('name', !isSaved(world));
  ask('token', !token.value);
  element('saving-problem').textContent = problem;
  dialog.showModal();

  return new Promise((resolve) => {
    dialog.onclose = () => resolve(null);
    element('cancel').onclick = () => dialog.close();
    dialog.onsubmit = async (event) => {
      event.preventDefault();
      if (!token.value) token.keep(input('token').value.trim());
      const name = isSaved(world) ? world.name : input('name').value;
      try {
        if (!isSaved(world)) await putWorld(name, { recipe, seed }, token.value);
        resolve(name);
        dialog.close();
      } catch (error) {
        if (forgetRefusedToken(error)) ask('token', true);
        element('saving-problem').textContent = /** @type {Error} */ (error).message;
      }
    };
  });
}
