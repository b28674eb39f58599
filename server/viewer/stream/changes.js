// Follows a saved world's edits, whoever makes them.
import { ApiError, getChanges } from './api.js';
import { pause } from './connection.js';
import { RETRY_MS } from './tile-stream.js';

/**
 * Hands over each change, until the world has to be opened anew.
 * @param {import('./api.js').World} world
 * @param {(change: import('./api.js').Change) => void} onChange
 * @param {AbortSignal} signal
 * @returns {Promise<'changed' | 'gone'>} It has changed everywhere, or was deleted or replaced.
 */
export async function followChanges(world, onChange, signal) {
  for (let { cursor } = world; ;) {
    try {
      const reply = await getChanges(world, cursor, signal);
      if (reply.changes.some((change) => change.everywhere)) return 'changed';
      reply.changes.forEach(onChange);
      cursor = reply.cursor;
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (!error.temporary) return 'gone';
      await pause(RETRY_MS, signal);
    }
  }
}
