// What both adapters check of their arguments.
import { invalid } from '../error.js';

/** @param {unknown} world */
export function checkWorld(world) {
  if (!Object(world).description) throw invalid('the world', world, 'one that `open` gave');
}

/** @type {import('../arguments.js').Rule} */
export const PLACE = [
  ({ x, z }) => Number.isFinite(x) && Number.isFinite(z),
  'like {x, z}, in metres',
];
