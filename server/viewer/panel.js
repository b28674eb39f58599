// The page around the picture: the world chooser, the message and the readout.

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

const recipeInput = /** @type {HTMLSelectElement} */ (element('recipe'));
const seedInput = /** @type {HTMLInputElement} */ (element('seed'));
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

/** @param {import('./api.js').Recipe[]} recipes @param {string} world */
export function showChoice(recipes, world) {
  const [recipe, seed = '42'] = world.split(':');
  recipeInput.replaceChildren(
    ...recipes.map(({ name, description }) =>
      Object.assign(new Option(name, name), { title: description ?? '' })),
  );
  recipeInput.value = recipe;
  seedInput.value = seed;
  document.title = `${world} · terraind`;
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

/** @param {import('./scene.js').Scene} scene */
export function showReadout({ pose, altitude, loadedCount, missingCount, objects }) {
  const [x, y, z] = pose.position.map(Math.round);
  const parts = [
    `x ${x} y ${y} z ${z}`,
    `${Math.round(altitude)} m up`,
    `${loadedCount} tiles`,
    `${objects.count} objects`,
  ];
  if (missingCount) parts.push(`loading ${missingCount}`);
  setText('readout', parts.join(' · '));
}
