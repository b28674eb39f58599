// The View panel.
import { element, input } from './page.js';

const sunInputs = [input('sun-heading'), input('sun-elevation')];

/** @param {(name: string, value: string) => void} change Takes a field of the URL. */
export function onOptionChanged(change) {
  element('options').addEventListener('change', (event) => {
    const control = /** @type {HTMLInputElement} */ (event.target);
    const { id, type, checked, value } = control;
    if (!sunInputs.includes(control)) change(id, type === 'checkbox' ? String(Number(checked)) : value);
  });
  for (const slider of sunInputs)
    slider.addEventListener('input', () => change('sun', sunInputs.map(({ value }) => value).join()));
}

/** @param {import('../render/scene.js').Scene} scene */
export function showOptions({ options, sunAngles }) {
  const hasMeshes = options.ground !== 'clipmap';
  for (const [id, value] of Object.entries(options)) {
    if (typeof value !== 'boolean') input(id).value = String(value);
    else Object.assign(input(id), { checked: value, disabled: !hasMeshes });
  }
  element('needs-meshes').hidden = hasMeshes;
  sunInputs.forEach((slider, at) => (slider.valueAsNumber = sunAngles[at]));
}
