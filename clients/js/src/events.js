import { invalid } from './error.js';

/**
 * @typedef {object} Events
 * @property {(changes: import('./types.js').Change[]) => void} change Edits, which it already
 *   shows.
 * @property {() => void} reset It has another history now, and perhaps another recipe.
 * @property {(error: import('./error.js').TerraindError) => void} error Background work failed.
 */

export class Emitter {
  /** @type {Record<keyof Events, Set<Function>>} */
  #listeners = { change: new Set(), reset: new Set(), error: new Set() };

  /** @template {keyof Events} Name @param {Name} name @param {Events[Name]} listener */
  on(name, listener) {
    if (!Object.hasOwn(this.#listeners, name))
      throw invalid('the event', name, '"change", "reset" or "error"');
    if (typeof listener !== 'function') throw invalid('the listener', listener, 'a function');
    this.#listeners[name].add(listener);
    return () => void this.#listeners[name].delete(listener);
  }

  /** @template {keyof Events} Name @param {Name} name @param {Parameters<Events[Name]>} values */
  emit(name, ...values) {
    for (const listener of [...this.#listeners[name]]) {
      try {
        listener(...values);
      } catch (error) {
        // As with an EventTarget, it is reported as uncaught and the other listeners still hear.
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }

  clear() {
    for (const listeners of Object.values(this.#listeners)) listeners.clear();
  }
}
