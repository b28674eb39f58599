// Small helpers for the page's elements.

/** @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** An <input>, a <select> or a <button>. @param {string} id */
export const input = (id) => /** @type {HTMLInputElement} */ (element(id));

export const canvas = /** @type {HTMLCanvasElement} */ (element('view'));

/** Spares screen readers unchanged text. @type {(id: string, text: string) => void} */
export function setText(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

/** Keeps the choice, and an open list, if it can. @type {(id: string, options: HTMLElement[]) => void} */
export function setChoices(id, options) {
  const select = input(id);
  const { value, children } = select;
  if (options.length === children.length && options.every((one, at) => one.isEqualNode(children[at])))
    return;
  select.replaceChildren(...options);
  if (select.querySelector(`[value="${CSS.escape(value)}"]`)) select.value = value;
}

/** @type {(text: string, onClick: () => void) => HTMLButtonElement} */
export const button = (textContent, onclick) =>
  Object.assign(document.createElement('button'), { type: 'button', textContent, onclick });

/** Whether a key belongs to a text field or a dialog. @param {KeyboardEvent} event */
export const isTyping = ({ target }) =>
  document.querySelector('dialog[open]') !== null ||
  (target instanceof HTMLInputElement && target.type === 'text');

/** @param {number} metres */
export const distanceText = (metres) =>
  (metres < 1000 ? `${Math.round(metres)} m` : `${+(metres / 1000).toFixed(1)} km`);
