// The View panel.
import { element, input } from './page.js';

const sunInputs = [input('sun-heading'), input('sun-elevation')];

/** @param {(name: string, value: string) => void} change Takes a field of the URL. */
export function onOptionChanged(change) {
  element('options').addEventListener('change', (event) => {
    const control = /** @type {HTMLInputElement} */ (event.target);
    const { id, type, checked, value } = control;
    if (sunInputs.includes(control)) return;
    change(id, type === 'checkbox' ? String(Number(checked)) : value);
  });
  const changeSun = () => change('sun', sunInputs.map(({ value }) => value).join());
  for (const slider of sunInputs) slider.addEventListener('input', changeSun);
}

/** @param {import('../render/scene.js').Scene} scene */
export function showOptions({ options, sunAngles }) {
  const hasMeshes = options.ground !== 'clipmap';
  // The URL may name any distance.
  if (!element('distance').querySelector(`[value="${options.distance}"]`))
    element('distance').prepend(new Option(`${options.distance} km`, String(options.distance)));
  for (const [id, value] of Object.entries(options)) {
    if (typeof value !== 'boolean') input(id).value = String(value);
    else Object.assign(input(id), { checked: value, disabled: !hasMeshes });
  }
  element('needs-meshes').hidden = hasMeshes;
  sunInputs.forEach((slider, at) => (slider.valueAsNumber = sunAngles[at]));
}
