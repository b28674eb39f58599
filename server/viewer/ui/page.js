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

/**
 * Keeps the choice, and an open list, if it can.
 * @type {(id: string, options: HTMLElement[]) => void}
 */
export function setChoices(id, options) {
  const select = input(id);
  const { value, children } = select;
  const alike = options.every((option, at) => option.isEqualNode(children[at] ?? null));
  if (alike && options.length === children.length) return;
  select.replaceChildren(...options);
  if (select.querySelector(`[value="${CSS.escape(value)}"]`)) select.value = value;
}

/** @type {(text: string, onClick: () => void) => HTMLButtonElement} */
export const button = (textContent, onclick) =>
  Object.assign(document.createElement('button'), { type: 'button', textContent, onclick });

/** @param {EventTarget | null} target */
export const isTextField = (target) => target instanceof HTMLInputElement && target.type === 'text';

/** Whether a key belongs to a text field or a dialog. @param {KeyboardEvent} event */
export const isTyping = ({ target }) =>
  document.querySelector('dialog[open]') !== null || isTextField(target);

/** A drag's events go to the canvas even over a panel. @param {PointerEvent} event */
export const pixelOnPicture = ({ clientX, clientY, offsetX, offsetY }) =>
  (document.elementFromPoint(clientX, clientY) === canvas ? [offsetX, offsetY] : null);

/** The press that opened a list, while that may be open. @type {Event | null} */
let opening = null;
/** @type {Event | null} */
let closing = null;
addEventListener('pointerdown', (press) => {
  closing = opening && press;
  opening = press.target instanceof HTMLSelectElement ? press : null;
}, { capture: true });
for (const type of ['change', 'keydown']) addEventListener(type, () => (opening = null));

/** Some browsers pass on the press that shuts an open list. @param {PointerEvent} press */
export const closesList = (press) => press === closing;

/** @param {number} metres */
export const distanceText = (metres) =>
  (metres < 1000 ? `${Math.round(metres)} m` : `${+(metres / 1000).toFixed(1)} km`);
