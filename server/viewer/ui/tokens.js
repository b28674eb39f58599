// The tokens that this browser holds: the server's, and one for each world that it was invited to.
// A token is kept only once the server has accepted it.
import { ApiError, getSavedWorlds, getWorld } from '../stream/api.js';
import { showSavedWorlds } from './chooser.js';
import { recall, remember } from './storage.js';

export const serverToken = () => recall('token');

/** The best one for a world, or an empty text. @param {string} name */
export const tokenFor = (name) => serverToken() || recall(`token ${name}`);

/** @param {unknown} error @returns {error is ApiError} */
export const isRefusal = (error) => error instanceof ApiError && error.wantsToken;

/** @param {string} token @param {string} [name] Of the world that refused it. */
export function forgetToken(token, name) {
  for (const key of ['token', `token ${name}`]) if (recall(key) === token) remember(key, '');
  if (!serverToken()) showSavedWorlds(null);
}

/**
 * Keeps a token if it is the server's, and throws if not. The test is to list the saved worlds,
 * which it shows and returns.
 * @param {string} token @param {AbortSignal} signal
 */
export async function acceptServerToken(token, signal) {
  const worlds = await getSavedWorlds(token, signal);
  remember('token', token);
  showSavedWorlds(worlds);
  return worlds;
}

/**
 * Keeps a token of either kind if it may edit a saved world, and throws if not.
 * @param {string} name @param {string} token @param {AbortSignal} signal
 */
export async function acceptToken(name, token, signal) {
  // No header could carry it.
  if (!/^[!-~]+$/.test(token)) throw new ApiError('That is no token.', 401);
  const { seed } = await getWorld(name, signal, token);
  try {
    // The server's token always sees the seed, and a world's may.
    if (seed !== undefined) return void (await acceptServerToken(token, signal));
  } catch (error) {
    if (!isRefusal(error)) throw error;
  }
  remember(`token ${name}`, token);
}

/**
 * Tries the token that is held for a world, and forgets it if it has ended.
 * @param {string} name @param {AbortSignal} signal
 */
export async function reviewToken(name, signal) {
  const token = tokenFor(name);
  try {
    if (serverToken()) await acceptServerToken(token, signal);
    else if (token) await acceptToken(name, token, signal);
  } catch (error) {
    if (isRefusal(error)) forgetToken(token, name);
  }
}
