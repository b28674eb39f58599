// What the page tells the user. A lasting problem is worked out anew for each frame, and a notice
// of something that happened goes away by itself, so neither can outlive its cause.
import { element, setText } from './page.js';

const NOTICE_MS = 6000;

let notice = { text: '', until: 0 };

/** @param {string} text An empty one withdraws the last. */
export function notify(text) {
  notice = { text, until: performance.now() + NOTICE_MS };
}

/** @type {(id: string, text: string) => void} */
function show(id, text) {
  setText(id, text);
  element(id).hidden = !text;
}

/**
 * The state is also on <body>, for scripts that wait for a finished picture.
 * @param {'loading' | 'ready' | 'error'} state
 * @param {string} [error] Why the world cannot be shown as it is.
 * @param {string} [delay] What the page is waiting for.
 */
export function showState(state, error = '', delay = '') {
  if (document.body.dataset.state !== state) document.body.dataset.state = state;
  show('message', error);
  show('notice', delay || (performance.now() < notice.until ? notice.text : ''));
}
