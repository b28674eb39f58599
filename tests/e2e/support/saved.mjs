// Saved worlds: requests with the token, edits, and what a world looks like.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { startDaemon } from '../daemon.mjs';
import { RUGGED, plateau, serve } from './fixtures.mjs';
import { get, getJson, request } from './http.mjs';
import { contentOf } from './png.mjs';

export const TOKEN = 'a-token-for-tests';
export const AUTHORIZED = { authorization: `Bearer ${TOKEN}` };

const env = { TERRAIND_TOKEN: TOKEN };
export const serveSaved = (t, options) => serve(t, { env, ...options });

/** A daemon that the test stops itself, unless it fails first. */
export async function startSaved(t, options) {
  const daemon = await startDaemon({ env, ...options });
  t.after(() => daemon.stop('SIGKILL'));
  return daemon;
}

export const FLAT = { ...plateau(10), range: [-100, 200] };

/** RUGGED with a volume, and the room to be edited. */
export const HOLLOW = { ...RUGGED, range: [-200, 200], caves: {}, overhangs: {} };

export const worldPath = (name, rest = '') => `/v1/worlds/${name}${rest}`;
export const chunkPath = (name, address, product) =>
  worldPath(name, `/chunks/${address.join('/')}/${product}`);

/** A request with the token, whatever its status. A body is sent as JSON. */
export const ask = (daemon, method, path, body, headers) =>
  request(daemon, path, {
    method,
    headers: { ...AUTHORIZED, ...headers },
    body: JSON.stringify(body),
  });

export function jsonOf(reply, status = 200) {
  assert.equal(reply.status, status, `${reply.body}`);
  return JSON.parse(reply.body);
}

export const makeWorld = async (daemon, name, recipe, seed = '1') =>
  jsonOf(await ask(daemon, 'PUT', worldPath(name), { recipe, seed }), 201);

/** Resolves to {token, id, …}. */
export const makeToken = async (daemon, name, terms) =>
  jsonOf(await ask(daemon, 'POST', worldPath(name, '/tokens'), terms), 201);

export const tryEdits = (daemon, name, edits, key) =>
  ask(daemon, 'POST', worldPath(name, '/edits'), { edits }, key && { 'idempotency-key': key });

/** Resolves to {revision, bounds}. */
export const edit = async (daemon, name, ...edits) => jsonOf(await tryEdits(daemon, name, edits));

export const tryUndo = (daemon, name, body, key) =>
  ask(daemon, 'POST', worldPath(name, '/undo'), body, key && { 'idempotency-key': key });

export const undo = async (daemon, name, ...revisions) =>
  jsonOf(await tryUndo(daemon, name, { revisions }));

export const exportOf = async (daemon, name) =>
  (await get(daemon, worldPath(name, '/export'), { headers: AUTHORIZED })).body;

export const revisionOf = async (daemon, name) => (await getJson(daemon, worldPath(name))).revision;

export const heightAt = async (daemon, name, x, z) =>
  (await getJson(daemon, worldPath(name, `/point?x=${x}&z=${z}`))).height;

/** Lifts the ground around (x, z) by just so many metres. */
export const raise = (x, z, strength) => ({
  brush: 'sculpt',
  center: [x, 0, z],
  radius: 4,
  strength,
  falloff: 'constant',
});

export const dig = (center, radius) => ({
  brush: 'sculpt',
  target: 'volume',
  center,
  radius,
  strength: -100,
  falloff: 'constant',
});

/** Gives a function for numbers from `low` up to `high`, the same ones on every run. */
export function seededRandom(seed) {
  let count = 0;
  return (low, high) => {
    const bits = createHash('sha1').update(`${seed}/${count++}`).digest().readUInt32LE();
    return low + ((high - low) * bits) / 2 ** 32;
  };
}

/** Every round brush on both targets, in eight strokes about a point. */
export const everyStroke = (random, [x, y, z], spread) =>
  ['surface', 'volume'].flatMap((target) =>
    [
      { brush: 'sculpt', strength: random(3, 6) * Math.sign(random(-1, 1)) },
      { brush: 'flatten', strength: random(0.5, 1), normal: [random(-0.3, 0.3), 1, 0] },
      { brush: 'smooth' },
      { brush: 'paint', material: Math.floor(random(0, 4)) },
    ].map((brush) => ({
      ...brush,
      target,
      center: [x + random(-spread, spread), y + random(-2, 2), z + random(-spread, spread)],
      radius: random(3, 9),
      falloff: ['smooth', 'linear', 'constant'][Math.floor(random(0, 3))],
    })),
  );

export const hashOf = (bytes) =>
  createHash('sha256').update(contentOf(bytes)).digest('hex').slice(0, 16);

/** A hash of each raw product around the origin, which everything else is made from. */
export async function likeness(daemon, name) {
  const products = ['height.f32', 'weights.png', 'objects.json', 'chunks.json'];
  const paths = [0, 1, 3].flatMap((lod) =>
    [-1, 0].flatMap((at) => [
      ...products.map((product) => `/tiles/${lod}/${at}/${at}/${product}`),
      ...[-1, 0].map((y) => `/chunks/${lod}/${at}/${y}/${at}/density.f32`),
      `/chunks/${lod}/${at}/0/${at}/mesh.bin`,
    ]),
  );
  const replies = await Promise.all(paths.map((path) => get(daemon, worldPath(name, path))));
  return Object.fromEntries(paths.map((path, k) => [path, hashOf(replies[k].body)]));
}

/** Makes a HOLLOW world with every brush in its history, and gives its revision. */
export async function makeEditedWorld(daemon, name) {
  await makeWorld(daemon, name, HOLLOW);
  const ground = await heightAt(daemon, name, 0, 0);
  for (const stroke of everyStroke(seededRandom(1), [0, ground, 0], 6))
    await edit(daemon, name, stroke);
  const { objects } = await getJson(daemon, worldPath(name, '/tiles/0/0/0/objects.json'));
  return (await edit(daemon, name, { brush: 'remove', object: objects[0].id })).revision;
}
