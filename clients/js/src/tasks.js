// The order of asynchronous work.

/** Runs tasks one after another. */
export class Queue {
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();

  /** @template T @param {() => Promise<T>} task */
  run(task) {
    const result = this.#last.then(task);
    this.#last = result.catch(() => {});
    return result;
  }
}

/**
 * Gives a function that waits for a run of `task` which begins after the call. One run is under way
 * at a time, and all who call meanwhile share the next.
 * @param {() => Promise<void>} task
 */
export function coalesced(task) {
  const queue = new Queue();
  /** @type {Promise<void> | null} */
  let next = null;
  return () =>
    (next ??= queue.run(() => {
      next = null;
      return task();
    }));
}

/**
 * Like Promise.all over a map, with at most `limit` under way, and none begun after a failure.
 * @template T, U
 * @param {T[]} items @param {number} limit @param {(item: T) => Promise<U>} task
 */
export async function mapSome(items, limit, task) {
  /** @type {U[]} */
  const results = [];
  let next = 0;
  async function work() {
    try {
      for (let k = next++; k < items.length; k = next++) results[k] = await task(items[k]);
    } finally {
      next = items.length;
    }
  }
  await Promise.all(Array.from({ length: limit }, work));
  return results;
}
