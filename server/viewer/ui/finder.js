// The Find panel: asks for the nearest places of a kind, pins them on the map, and goes there.
import { findPlaces } from '../stream/api.js';
import { button, distanceText, element, input, setChoices, setText } from './page.js';

/** @typedef {import('../stream/api.js').Place} Place */

const COUNT = 5;
const LANDFORMS =
  { peak: 'Peak', flat: 'Flat site', lake: 'Lake', river_mouth: 'River mouth', coast: 'Coast' };

/** An option's value is its part of the query. @param {string} kind @param {string[]} names */
const optionsFor = (kind, names) => [...new Set(names)].map((name) =>
  new Option(`${name.replaceAll('_', ' ')} (${kind})`, `kind=${kind}&name=${name}`));

export class Finder {
  #search = new AbortController();

  /**
   * @param {import('../render/scene.js').Scene} scene
   * @param {import('./overview.js').Overview} overview
   * @param {AbortSignal} signal Ends it.
   */
  constructor(scene, overview, signal) {
    const { biomes = [], objects } = scene.world;
    this.scene = scene;
    this.overview = overview;
    setChoices('sought', [
      ...Object.entries(LANDFORMS).map(([kind, text]) => new Option(text, `kind=${kind}`)),
      ...optionsFor('biome', biomes.map(({ name }) => name)),
      ...optionsFor('object', objects.map(({ kind }) => kind)),
    ]);
    this.#show([], '');
    element('finder').addEventListener('submit', (event) => {
      event.preventDefault();
      this.#find();
    }, { signal });
    signal.addEventListener('abort', () => this.#search.abort());
  }

  async #find() {
    this.#search.abort();
    const { signal } = (this.#search = new AbortController());
    const [x, , z] = this.scene.pose.position.map((metres) => metres.toFixed());
    const sought = Object.fromEntries(new URLSearchParams(input('sought').value));
    this.#show([], 'Looking…');
    try {
      const query = { ...sought, x, z, count: String(COUNT) };
      const { places, searched } = await findPlaces(this.scene.world, query, signal);
      this.#show(places, places.length ? '' : `There is none within ${distanceText(searched)}.`);
      if (places.length) this.#goTo(places[0]);
    } catch (error) {
      if (!signal.aborted) this.#show([], /** @type {Error} */ (error).message);
    }
  }

  /** @param {Place[]} places @param {string} status */
  #show(places, status) {
    this.overview.pin(places.map(({ position }) => position));
    setText('finder-status', status);
    element('found').replaceChildren(
      ...places.map((place) => button(distanceText(place.distance), () => this.#goTo(place))));
  }

  /** @param {Place} place */
  #goTo({ position: [x, , z] }) {
    this.scene.jumpTo(x, z);
  }
}
