// What needs a token: saving a world, unlocking one, listing them, and inviting a guest.
import { createToken, createWorld, deleteWorld, isSaved } from '../stream/api.js';
import { linkWith } from './address.js';
import { ask, isAsked, setAsked } from './dialog.js';
import { notify } from './messages.js';
import { input } from './page.js';
import {
  acceptServerToken, acceptToken, forgetToken, isRefusal, serverToken, tokenFor,
} from './tokens.js';

/** @typedef {import('./dialog.js').Question} Question */

const CHECKING = 'Checking the token…';

/**
 * Asks a question, and for a token too unless the server accepts the one that is held.
 * @template T
 * @param {Question} question @param {string} held
 * @param {(token: string, signal: AbortSignal) => Promise<T>} act
 */
function askWithToken(question, held, act) {
  const rows = held ? question.rows : [...question.rows, 'token'];
  return ask({ ...question, rows }, async (signal) => {
    const typed = isAsked('token');
    try {
      return await act(typed ? input('token').value.trim() : held, signal);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      if (!typed) forgetToken(held);
      setAsked('token', true);
      input('token').select();
      throw new Error(error.status === 401
        ? 'That token is wrong, or has ended.'
        : "That token is for one world alone, and will not do here. Use the server's.");
    }
  });
}

/** @param {string} seedWorld @returns {Promise<string | null>} The saved world's name. */
function save(seedWorld) {
  const [recipe, seed] = seedWorld.split(':');
  const question =
    { title: 'Save and edit', rows: ['name'], confirm: 'Save', progress: 'Saving…' };
  input('name').value = `${recipe}-${seed}`.slice(0, 64);
  return askWithToken(question, serverToken(), async (token, signal) => {
    const name = input('name').value;
    const taken = (await acceptServerToken(token, signal)).some((world) => world.name === name);
    // Dropping the connection would not stop the server, so a cancelled save is deleted instead.
    if (taken || !(await createWorld(name, { recipe, seed }, token)))
      throw new Error('That name is taken. Choose another, or open it from “Saved worlds”.');
    if (signal.aborted) await deleteWorld(name, token);
    return name;
  });
}

/**
 * Asks for whatever editing a world still needs.
 * @param {string} name
 * @param {string} [problem] Why it asks again.
 * @returns {Promise<string | null>} The saved world's name, or null if the user cancels.
 */
export async function makeEditable(name, problem) {
  if (!isSaved({ name })) return save(name);
  if (tokenFor(name)) return name;
  const question =
    { title: `Edit ${name}`, rows: [], confirm: 'Edit', progress: CHECKING, problem };
  return askWithToken(question, '', async (token, signal) => {
    await acceptToken(name, token, signal);
    return name;
  });
}

export function signIn() {
  const question =
    { title: 'List the saved worlds', rows: [], confirm: 'List', progress: CHECKING };
  return askWithToken(question, '', acceptServerToken);
}

/** Makes a link with a token for one world alone. @param {string} name */
export async function invite(name) {
  const title = `Invite someone to ${name}`;
  const question =
    { title, rows: ['guest', 'expiry'], confirm: 'Make a link', progress: 'Making a link…' };
  const guestToken = await askWithToken(question, serverToken(), async (token, signal) => {
    await acceptServerToken(token, signal);
    const terms =
      { author: input('guest').value, expires_in: Number(input('expiry').value) || undefined };
    return createToken(name, terms, token, signal);
  });
  if (!guestToken) return;
  input('link').value = linkWith(guestToken);
  await ask({ title, rows: ['link'], confirm: 'Copy' }, async () => {
    input('link').select();
    // navigator.clipboard is missing from pages that came over plain HTTP.
    if (!document.execCommand('copy')) throw new Error('Copy the selected link by hand.');
    notify('The link is copied.');
  });
}
