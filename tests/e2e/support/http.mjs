// HTTP as it is on the wire. Unlike fetch, this neither tidies the path nor asks for and undoes gzip.
import assert from 'node:assert/strict';
import http from 'node:http';

/** Gives `sent`, which resolves once the request has left, and `reply`. */
export function send(daemon, path, { method = 'GET', headers, body, agent = false } = {}) {
  const outgoing = http.request(daemon.url, { path, method, headers, agent });
  const reply = new Promise((resolve, reject) => {
    outgoing.on('error', reject).on('response', (incoming) => {
      incoming.toArray().then((parts) => {
        const { statusCode: status, headers } = incoming;
        resolve({ status, headers, body: Buffer.concat(parts), reused: outgoing.reusedSocket });
      }, reject);
    });
  });
  return { sent: new Promise((resolve) => outgoing.end(body, resolve)), reply };
}

/** Resolves to {status, headers, body, reused}, whatever the status. */
export const request = (daemon, path, options) => send(daemon, path, options).reply;

/** A request that must be answered with 200. */
export async function get(daemon, path, options) {
  const reply = await request(daemon, path, options);
  if (reply.status !== 200) assert.fail(`${path} gave ${reply.status}: ${reply.body}`);
  return reply;
}

export const getJson = async (daemon, path) => JSON.parse((await get(daemon, path)).body);

/** Sends text as it is, and anything else as JSON. */
export const post = (daemon, path, body) =>
  request(daemon, path, {
    method: 'POST',
    body: typeof body === 'string' ? body : JSON.stringify(body),
  });

/** A POST that must be answered with 200. */
export const postJson = async (daemon, path, body) =>
  JSON.parse((await get(daemon, path, { method: 'POST', body: JSON.stringify(body) })).body);

/** Which cache answered: miss, memory or disk. */
export const sourceOf = async (daemon, path) => (await get(daemon, path)).headers['x-cache'];

/** Asserts that a reply is an RFC 9457 problem document whose detail matches a pattern. */
export function assertProblem(reply, status, detail) {
  assert.equal(reply.status, status, `${reply.body}`);
  assert.equal(reply.headers['content-type'], 'application/problem+json');
  assert.equal(reply.headers['cache-control'], 'no-store');
  assert.equal(reply.headers['access-control-allow-origin'], '*');
  assert.equal(reply.headers.etag, undefined);

  const problem = JSON.parse(reply.body);
  assert.deepEqual(Object.keys(problem), ['type', 'title', 'status', 'detail']);
  assert.equal(problem.status, status);
  assert.match(problem.detail, detail);
}
