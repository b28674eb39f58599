// The tokens of a daemon's saved world.
import { checkObject, toJson } from './arguments.js';
import { decodeJson } from './decode.js';
import { invalid } from './error.js';

/** @import {Client} from './http.js' */
/** @import {TokenInfo, TokenRequest} from './types.js' */

export class Tokens {
  #client;

  /** @param {Client} client */
  constructor(client) {
    this.#client = client;
  }

  /**
   * Only this tells the secret, as `token`. If a reply is lost, the retry leaves a second token
   * behind, which nobody can use.
   * @param {TokenRequest} request @returns {Promise<TokenInfo & {token: string}>}
   */
  async create(request) {
    checkObject('the token', request, '{author}');
    const body = toJson('the token', request);
    const headers = { 'Content-Type': 'application/json' };
    return decodeJson((await this.#client.request('tokens', { body, headers })).bytes);
  }

  /** The oldest first. @returns {Promise<TokenInfo[]>} */
  async list() {
    return decodeJson((await this.#client.request('tokens')).bytes).tokens;
  }

  /** @param {string} id */
  async delete(id) {
    if (typeof id !== 'string' || !/^[0-9a-f]{16}$/.test(id))
      throw invalid('id', id, "a token's id, from create or list");
    await this.#client.request(`tokens/${id}`, { method: 'DELETE' });
  }
}
