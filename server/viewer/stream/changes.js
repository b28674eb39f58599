// Follows a saved world's edits, whoever makes them.
import { ApiError, getChanges } from './api.js';
import { RETRY_MS } from './tile-stream.js';

/**
 * Hands each change to the scene until `signal` aborts.
 * @param {{world: import('./api.js').World, refresh(change: import('./api.js').Change): void}} scene
 * @param {() => void} reopen Called if the world has been deleted or replaced, or has another recipe.
 * @param {AbortSignal} signal
 */
export async function followChanges(scene, reopen, signal) {
  let { cursor } = scene.world;
  while (!signal.aborted) {
    try {
      const reply = await getChanges(scene.world, cursor, signal);
      if (reply.changes.some((change) => change.everywhere)) return reopen();
      for (const change of reply.changes) scene.refresh(change);
      cursor = reply.cursor;
    } catch (error) {
      if (signal.aborted) return;
      if (error instanceof ApiError && !error.temporary) return reopen();
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
  }
}
