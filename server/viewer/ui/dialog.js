// The page's one dialog, which asks for a few values and stays open while they are acted on.
import { element, input, setText } from './page.js';

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {string[]} rows The ids of the inputs to show.
 * @property {string} confirm The button's text.
 * @property {string} [progress] What to say while it acts.
 * @property {string} [problem] Why it asks.
 */

const ROWS = ['name', 'guest', 'expiry', 'token', 'link'];

const dialog = /** @type {HTMLDialogElement} */ (element('dialog'));

/** @param {string} id */
export const isAsked = (id) => !element(`${id}-row`).hidden;

/** @param {string} id @param {boolean} asked */
export function setAsked(id, asked) {
  input(id).disabled = !asked;
  element(`${id}-row`).hidden = !asked;
}

/** @param {string | null} progress Null while it waits for the user. */
function showProgress(progress, problem = '') {
  input('confirm').disabled = progress !== null;
  setText('dialog-progress', progress ?? '');
  setText('dialog-problem', problem);
}

/**
 * @template T
 * @param {Question} question
 * @param {(signal: AbortSignal) => Promise<T>} act Runs on each confirmation, until it succeeds.
 *   Its error is shown. Cancelling aborts the signal.
 * @returns {Promise<T | null>} Null if the user cancels.
 */
export function ask({ title, rows, confirm, progress = '', problem }, act) {
  const asking = new AbortController();
  const { signal } = asking;
  setText('dialog-title', title);
  setText('confirm', confirm);
  for (const id of ROWS) setAsked(id, rows.includes(id));
  showProgress(null, problem);
  dialog.showModal();

  return new Promise((resolve) => {
    /** @param {T | null} result */
    const finish = (result) => {
      asking.abort();
      dialog.close();
      input('token').value = '';
      resolve(result);
    };
    // The event of the last question's closing can come after this one has opened.
    dialog.addEventListener('close', () => dialog.open || finish(null), { signal });
    element('cancel').addEventListener('click', () => finish(null), { signal });
    dialog.addEventListener('submit', async (event) => {
      event.preventDefault();
      showProgress(progress);
      try {
        const result = await act(signal);
        if (!signal.aborted) finish(result);
      } catch (error) {
        if (!signal.aborted) showProgress(null, /** @type {Error} */ (error).message);
      }
    }, { signal });
  });
}
