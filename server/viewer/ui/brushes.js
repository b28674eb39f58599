// The brush panel, and the edit that each brush makes of its settings.
import { element, input, setChoices, setText } from './page.js';

/** @typedef {import('../math.js').Vec3} Vec3 */
/** @typedef {import('../stream/api.js').World} World */
/** @typedef {ReturnType<typeof readSettings>} Settings */
/**
 * @typedef {object} Tool
 * @property {'drag' | 'click' | 'line'} gesture A drag edits over and over while it is held, and a
 *   click once. A line edits once, when it is let go, along all of its course.
 * @property {string} verb For the help line.
 * @property {string[]} rows The settings that it reads.
 * @property {(settings: Settings, points: Vec3[], anchor: Vec3) => object} edit `points` is the
 *   ground under the pointer, and `anchor` where the stroke first met it.
 */
/**
 * @typedef {object} Brush A tool with the settings of one moment.
 * @property {Tool['gesture']} gesture
 * @property {'surface' | 'volume' | 'objects'} shows What must be drawn for its edits to be seen.
 * @property {number} radius Of its cursor, in metres.
 * @property {(points: Vec3[], anchor: Vec3) => object} edit
 */

/** The server's limits, in samples. */
const MAX_RADIUS = { surface: 256, volume: 48 };
/** At full strength, a stroke moves the surface by this share of its radius. */
const SCULPT_SHARE = { surface: 0.25, volume: 1 };
const OBJECT_TOOLS = ['clear', 'place'];
const ROUND = ['target', 'radius', 'strength', 'falloff'];

const form = element('brushes');

/** @type {(brush: string, settings: Settings, center: Vec3) => object} */
const round = (brush, { target, radius, strength, falloff }, center) =>
  ({ brush, target, center, radius, strength, falloff });

/** @param {number} sign @returns {Tool['edit']} */
const sculpt = (sign) => (settings, [center]) => ({
  ...round('sculpt', settings, center),
  strength: sign * settings.strength * settings.radius * SCULPT_SHARE[settings.target],
});

/** @type {Record<string, Tool>} */
const TOOLS = {
  raise: { gesture: 'drag', verb: 'raise', rows: ROUND, edit: sculpt(1) },
  lower: { gesture: 'drag', verb: 'dig', rows: ROUND, edit: sculpt(-1) },
  flatten: {
    gesture: 'drag', verb: 'flatten', rows: ROUND,
    edit: (settings, [[x, , z]], anchor) => round('flatten', settings, [x, anchor[1], z]),
  },
  smooth: {
    gesture: 'drag', verb: 'smooth', rows: ROUND,
    edit: (settings, [center]) => round('smooth', settings, center),
  },
  paint: {
    gesture: 'drag', verb: 'paint', rows: ['material', ...ROUND],
    edit: (settings, [center]) =>
      ({ ...round('paint', settings, center), material: settings.material }),
  },
  restore: {
    gesture: 'drag', verb: 'restore', rows: ['target', 'radius'],
    edit: ({ target, radius }, [center]) => ({ brush: 'restore', target, center, radius }),
  },
  pad: {
    gesture: 'click', verb: 'level a pad', rows: ['paving', 'radius'],
    edit: ({ radius, paving }, [center]) =>
      ({ brush: 'pad', center, radius, shoulder: radius / 2, material: paving }),
  },
  path: {
    gesture: 'line', verb: 'draw a path', rows: ['paving', 'width'],
    edit: ({ width, paving }, points) =>
      ({ brush: 'path', points, width, shoulder: width, material: paving }),
  },
  clear: {
    gesture: 'drag', verb: 'clear objects', rows: ['radius'],
    edit: ({ radius }, [center]) => ({ brush: 'clear', center, radius }),
  },
  place: {
    gesture: 'click', verb: 'place an object', rows: ['kind'],
    edit: ({ kind }, [position]) => ({ brush: 'place', kind, position }),
  },
};

/** @returns {Tool | undefined} */
const chosenTool = () => TOOLS[input('brush').value];

/** @returns {'surface' | 'volume'} */
function chosenTarget() {
  const hasChoice = chosenTool()?.rows.includes('target');
  return hasChoice && input('target').value === 'volume' ? 'volume' : 'surface';
}

/** @param {World} world */
const readSettings = ({ spacing }) => ({
  target: chosenTarget(),
  radius: input('radius').valueAsNumber * spacing,
  width: input('width').valueAsNumber,
  strength: input('strength').valueAsNumber,
  falloff: input('falloff').value,
  material: input('material').value,
  paving: input('paving').value || undefined,
  kind: input('kind').value,
});

export const areBrushesShown = () => !form.hidden;

/** With one, a press on the picture is a stroke, and so does not turn the camera. */
export const toolInHand = () => (form.hidden ? undefined : chosenTool());

/** @param {boolean} shown */
export function showBrushes(shown) {
  form.hidden = !shown;
  element('edit').ariaExpanded = String(shown);
  form.dispatchEvent(new Event('input'));
}

/** @param {World} world @returns {Brush | null} */
export function brushInHand(world) {
  const tool = toolInHand();
  if (!tool) return null;
  const settings = readSettings(world);
  const width = tool.rows.includes('width') ? settings.width : 2;
  return {
    gesture: tool.gesture,
    shows: OBJECT_TOOLS.includes(input('brush').value) ? 'objects' : settings.target,
    radius: tool.rows.includes('radius') ? settings.radius : width / 2,
    edit: (points, anchor) => tool.edit(settings, points, anchor),
  };
}

/** @param {World} world */
function showSettings(world) {
  input('radius').max = String(MAX_RADIUS[chosenTarget()]);
  const settings = readSettings(world);
  for (const id of Object.keys(settings))
    element(`${id}-row`).hidden = !chosenTool()?.rows.includes(id);
  setText('radius-shown', `${+settings.radius.toFixed(2)} m`);
  setText('width-shown', `${settings.width} m`);
  setText('strength-shown', `${Math.round(100 * settings.strength)}%`);
}

/**
 * Offers what a world has, until `signal` aborts.
 * @param {World} world @param {() => void} onChange @param {AbortSignal} signal
 */
export function offerBrushes(world, onChange, signal) {
  const materials = () => world.materials.map(({ name }, index) => new Option(name, String(index)));
  const kinds = [...new Set(world.objects.map(({ kind }) => kind))];
  setChoices('material', materials());
  setChoices('paving', [new Option('None', ''), ...materials()]);
  setChoices('kind', kinds.map((kind) => new Option(kind, kind)));
  Object.assign(element('object-brushes'), {
    disabled: !kinds.length,
    label: kinds.length ? 'Objects' : 'Objects: this world has none',
  });
  if (!kinds.length && OBJECT_TOOLS.includes(input('brush').value)) input('brush').value = '';
  showSettings(world);
  form.addEventListener('input', () => {
    showSettings(world);
    onChange();
  }, { signal });
}
