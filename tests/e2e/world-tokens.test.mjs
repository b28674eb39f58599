// A world's tokens: what they may do on every route, their limits, and how they end.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFileSync, readdirSync, statfsSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { ONLY_SQLITE, ROOT, run, temporaryFolder } from './daemon.mjs';
import { save, until } from './support/fixtures.mjs';
import { holdWorker, serveGated, stopAt } from './support/gates.mjs';
import { assertProblem, getJson, request, send } from './support/http.mjs';
import { readMetrics } from './support/metrics.mjs';
import { onSmallDisk, skip } from './support/mounts.mjs';
import { exampleBody, exampleTarget, operationsOf } from './support/openapi.mjs';
import * as saved from './support/saved.mjs';

const { FLAT, HOLLOW, TOKEN, ask, dig, jsonOf, makeToken, makeWorld, raise, revisionOf } = saved;
const { serveSaved, startSaved, worldPath } = saved;

const HOME = worldPath('home');
const ENDED = /wrong, was deleted, or has expired/;

const bearer = ({ token }) => ({ authorization: `Bearer ${token}` });
const askAs = (who, daemon, method, path, body, headers) =>
  ask(daemon, method, path, body, { ...bearer(who), ...headers });
const editAs = (who, daemon, ...edits) => askAs(who, daemon, 'POST', `${HOME}/edits`, { edits });
const statusAs = async (who, daemon) => (await askAs(who, daemon, 'GET', HOME)).status;
const end = (daemon, { id }) => ask(daemon, 'DELETE', `${HOME}/tokens/${id}`);
const listOf = async (daemon) => jsonOf(await ask(daemon, 'GET', `${HOME}/tokens`)).tokens;
const gaugeReaches = (daemon, name, value) =>
  until(async () => (await readMetrics(daemon))[name] === value);

/** A daemon with the world "home", and a token of Ada's for it. */
async function serveHome(t, terms, { serve = serveSaved, recipe = FLAT, ...options } = {}) {
  const daemon = await serve(t, options);
  await makeWorld(daemon, 'home', recipe, 'hidden-seed');
  return { daemon, ada: await makeToken(daemon, 'home', { author: 'ada', ...terms }) };
}

/** Keeps the writer of "home" in the middle of an edit. */
const holdWriter = (daemon) =>
  stopAt(daemon, 'before BEGIN IMMEDIATE', () => saved.edit(daemon, 'home', raise(50, 0, 1)));

test('every route gives each kind of token just what it should', async (t) => {
  const { daemon, ada } = await serveHome(t, {}, { recipe: HOLLOW });
  await makeWorld(daemon, 'other', FLAT);
  const seer = await makeToken(daemon, 'home', { author: 'bo', sees_seed: true });
  const stranger = await makeToken(daemon, 'other', { author: 'ada', sees_seed: true });
  const deleted = await makeToken(daemon, 'home', { author: 'ada', sees_seed: true });
  const expired = await makeToken(daemon, 'home', { author: 'ada', expires_in: 0.001 });
  await end(daemon, deleted);
  const callers = [null, { token: 'wrong' }, deleted, expired, stranger, ada, seer];

  // A route that is not named here must be a GET that is open, or else be the server's alone.
  const OK = 'admitted';
  function expectedOf({ method, path, security }) {
    const name = `${method} ${path.replace('/v1/worlds/{world}', 'W')}`;
    if (/^POST W\/(edits|undo)$/.test(name)) return [401, 401, 401, 401, 403, OK, OK];
    if (/^(POST W\/blocks|GET W\/export)$/.test(name)) return [401, 401, 401, 401, 403, 403, OK];
    if (security || !/^(GET |POST W\/(points|raycasts)$)/.test(name))
      return [401, 401, 401, 401, 403, 403, 403];
    const foreign = name === 'GET W' ? 401 : OK;
    return path.includes('{world}') ? [OK, foreign, 401, 401, 403, OK, OK] : callers.map(() => OK);
  }

  const operations = operationsOf(await getJson(daemon, '/openapi.json'));
  assert.ok(operations.length > 50);
  for (const operation of operations) {
    const { method, path, security } = operation;
    const target = exampleTarget({ ...operation, path: path.replace('{world}', 'home') });
    const body = exampleBody(operation);
    const outcomes = [];
    for (const caller of callers) {
      const headers = caller ? bearer(caller) : {};
      const { status } = await request(daemon, target, { method, headers, body });
      // An example need not make sense, but is read only for those who are let in.
      outcomes.push([200, 400, 422].includes(status) ? OK : status);
    }
    assert.deepEqual(outcomes, expectedOf(operation), `${method} ${target}`);
    if (security) assert.equal(security.length === 2, outcomes.at(-1) === OK, `${path}'s security`);
  }
  assert.equal((await listOf(daemon)).length, 2);

  const inside = '/v1/recipes/hills?images=inside';
  assertProblem(await askAs(seer, daemon, 'GET', inside), 403, /server's token/);
  assertProblem(await askAs(seer, daemon, 'PUT', worldPath('new'), {}), 403, /server's token/);
  const elsewhere = await askAs(stranger, daemon, 'GET', HOME);
  assertProblem(elsewhere, 403, /another world/);
  assert.match(elsewhere.headers['www-authenticate'], /insufficient_scope/);
  for (const caller of [deleted, ada])
    assert.equal((await askAs(caller, daemon, 'GET', worldPath('rugged:1'))).status, 200);
});

test('tokens are listed with their limits and without their secrets, until deleted', async (t) => {
  const terms = { area: { min: [-1.5, 0], max: [8, 9] }, max_radius: 2.5, edits_per_minute: 30 };
  const { daemon, ada } = await serveHome(t, { ...terms, sees_seed: true, expires_in: 3600 });
  const { token, id, created_at, expires_at, ...rest } = ada;
  assert.match(token, /^tdw_[0-9a-f]{32}$/);
  assert.deepEqual(rest, { author: 'ada', ...terms, sees_seed: true });
  assert.equal(Date.parse(expires_at) - Date.parse(created_at), 3600e3);
  assert.ok(Math.abs(Date.parse(created_at) - Date.now()) < 600e3);

  await until(() => Date.now() > Date.parse(created_at));
  const plain = await makeToken(daemon, 'home', { author: 'zoë "z"' });
  delete plain.token;
  assert.deepEqual(Object.keys(plain), ['id', 'author', 'sees_seed', 'created_at']);
  assert.deepEqual(await listOf(daemon), [{ id, created_at, expires_at, ...rest }, plain]);

  await makeWorld(daemon, 'other', FLAT);
  assertProblem(await ask(daemon, 'DELETE', worldPath('other', `/tokens/${id}`)), 404, /no token/);
  assert.equal(await statusAs(ada, daemon), 200);
  assert.equal((await end(daemon, ada)).status, 204);
  assertProblem(await end(daemon, ada), 404, /no token with that id/);
  assert.deepEqual(await listOf(daemon), [plain]);
});

test('a mistake in a request for a token is named, and makes none', async (t) => {
  const { daemon } = await serveHome(t);
  for (const [terms, message] of [
    [{ author: undefined }, /author is missing/],
    [{ author: '' }, /author has 0 bytes/],
    [{ author: 'é'.repeat(51) }, /author has 102 bytes/],
    [{ radius: 5 }, /max_radius/],
    [{ max_radius: 0 }, /max_radius is 0/],
    [{ edits_per_minute: 0 }, /edits_per_minute is 0/],
    [{ expires_in: -1 }, /expires_in is -1/],
    [{ expires_in: Date.now() }, /expires_in is/],
    [{ sees_seed: 'no' }, /sees_seed is "no"/],
    [{ area: { min: [0, 0, 0], max: [9, 9, 9] } }, /area.min is/],
    [{ area: { min: [9, 0], max: [0, 9] } }, /area: min must be less than max/],
  ]) {
    const reply = await ask(daemon, 'POST', `${HOME}/tokens`, { author: 'bo', ...terms });
    assertProblem(reply, 400, message);
  }
  const makeFor = (name) => ask(daemon, 'POST', worldPath(name, '/tokens'), { author: 'bo' });
  assertProblem(await makeFor('nowhere'), 404, /no saved world/);
  assertProblem(await makeFor('hills:1'), 400, /seed world/);
  assert.equal((await listOf(daemon)).length, 1);
});

test("a token edits under its author's name, and undoes only that author's batches", async (t) => {
  const { daemon, ada } = await serveHome(t, { area: { min: [-5, -5], max: [5, 5] } });
  const bo = await makeToken(daemon, 'home', { author: 'bo' });
  const post = (rest, body) => askAs(ada, daemon, 'POST', `${HOME}/${rest}`, body);
  await editAs(ada, daemon, raise(0, 0, 1));
  await editAs(bo, daemon, { ...raise(0, 0, 2), radius: 30 });
  await saved.edit(daemon, 'home', raise(0, 0, 4));

  assertProblem(await post('edits', { author: 'bo', edits: [raise(0, 0, 1)] }), 403, /"ada"/);
  for (const body of [{ revisions: [1, 2] }, { revisions: [3] }, { author: 'bo', since: 0 }])
    assertProblem(await post('undo', body), 403, /"ada"/);

  // Bo's batch is replayed, though it lies outside her area.
  assert.equal(jsonOf(await post('undo', { author: 'ada', since: 0 })).revision, 4);
  assert.equal(await saved.heightAt(daemon, 'home', 0, 0), 16);

  const { changes } = jsonOf(await askAs(bo, daemon, 'GET', `${HOME}/changes`));
  const authors = new Map(changes.map(({ revision, author }) => [revision, author ?? null]));
  assert.deepEqual([...authors.values()], ['ada', 'bo', null, 'ada']);
  assert.ok(changes.every(({ time }) => Date.parse(time) > 0));
  assert.doesNotMatch(JSON.stringify(await getJson(daemon, `${HOME}/changes`)), /author|time/);
});

test('tokens outlast a change of recipe', async (t) => {
  const { daemon, ada } = await serveHome(t, {}, { serve: startSaved });
  await editAs(ada, daemon, raise(0, 0, 1));
  jsonOf(await ask(daemon, 'PATCH', HOME, { recipe: { ...FLAT, sea_level: -5 } }));
  jsonOf(await editAs(ada, daemon, raise(0, 0, 1)));
  await daemon.stop();
  assert.equal(await statusAs(ada, await serveSaved(t, { data: daemon.data })), 200);
});

test('only a token with sees_seed gets the seed, and never through a cache', async (t) => {
  const { daemon, ada } = await serveHome(t);
  const seer = await makeToken(daemon, 'home', { author: 'bo', sees_seed: true });
  const seen = await askAs(seer, daemon, 'GET', HOME);
  assert.deepEqual(jsonOf(seen), jsonOf(await ask(daemon, 'GET', HOME)));
  assert.equal(jsonOf(seen).seed, 'hidden-seed');
  assert.deepEqual([seen.headers['cache-control'], seen.headers.etag], ['no-store', undefined]);

  const blind = jsonOf(await askAs(ada, daemon, 'GET', HOME));
  assert.deepEqual(blind, await getJson(daemon, HOME));
  assert.deepEqual([blind.seed, blind.recipe, blind.fingerprint], Array(3).fill(undefined));
  assertProblem(await askAs(ada, daemon, 'GET', `${HOME}/export`), 403, /sees_seed/);
  assert.match(`${(await askAs(seer, daemon, 'GET', `${HOME}/export`)).body}`, /hidden-seed/);
});

test('a batch with a stroke that leaves the area, or is too wide, changes nothing', async (t) => {
  const terms = { area: { min: [-20, 100], max: [20, 140] }, max_radius: 5 };
  const { daemon, ada } = await serveHome(t, terms);
  for (const [stroke, message] of [
    [raise(17, 120, 1), /^edits\[1\]: it reaches x = 21, .* from -20 to 20/],
    [raise(-17, 120, 1), /x = -21/],
    [raise(0, 103, 1), /z = 99, .* from 100 to 140/],
    [dig([0, 10, 137], 4), /z = 141/],
    [{ ...raise(0, 120, 1), radius: 5.1 }, /radius is 5.1.* max_radius is 5/],
    [dig([0, 10, 120], 6), /radius is 6/],
  ])
    assertProblem(await editAs(ada, daemon, raise(0, 120, 1), stroke), 403, message);
  assert.equal(await revisionOf(daemon, 'home'), 0);

  const corners = [raise(-16, 104, 1), raise(16, 136, 1), dig([0, 150, 120], 5)];
  assert.equal(jsonOf(await editAs(ada, daemon, ...corners)).revision, 1);
});

test('the limits hold for every shape and building brush', async (t) => {
  const area = { min: [-500, -500], max: [500, 500] };
  const recipe = { ...FLAT, objects: [{ kind: 'pine', radius: 0.5, per_hectare: 1 }] };
  const { daemon, ada } = await serveHome(t, { area, max_radius: 50 }, { recipe });
  const volume = { brush: 'sculpt', target: 'volume', strength: -5 };

  // Each lies about x, and has a radius of r or spans twice that.
  for (const shape of [
    (x, r) => ({ brush: 'pad', center: [x, 12, 0], radius: r - 10, shoulder: 10 }),
    (x, r) => ({ brush: 'path', points: [[x, 8 - r], [x, r - 8]], width: 4, shoulder: 6 }),
    (x, r) => ({ brush: 'restore', center: [x, 0, 0], radius: r }),
    (x, r) => ({ brush: 'clear', center: [x, 0], radius: r }),
    (x, r) => ({ ...volume, center: [x, 0, 0], size: [4, 4, 2 * r - 1] }),
    (x, r) => ({ ...volume, center: [x, 3 - r, 0], to: [x, r - 3, 0], radius: 3 }),
  ]) {
    jsonOf(await editAs(ada, daemon, shape(0, 50), shape(300, 50)));
    assertProblem(await editAs(ada, daemon, shape(0, 55)), 403, /max_radius/);
    assertProblem(await editAs(ada, daemon, shape(499, 50)), 403, /area/);
  }
  const place = (x) => editAs(ada, daemon, { brush: 'place', kind: 'pine', position: [x, 0] });
  jsonOf(await place(499));
  assertProblem(await place(501), 403, /area/);
});

test('only objects within the area can be removed', async (t) => {
  const area = { min: [0, 0], max: [32, 64] };
  const { daemon, ada } = await serveHome(t, { area }, { recipe: HOLLOW });
  const { objects } = await getJson(daemon, `${HOME}/tiles/0/0/0/objects.json`);
  const remove = (isChosen) =>
    editAs(ada, daemon, {
      brush: 'remove',
      object: objects.find(({ position }) => isChosen(position[0])).id,
    });
  assertProblem(await remove((x) => x > 36), 403, /area/);
  assert.equal((await remove((x) => x < 28)).status, 200);
});

test('past its rate a token gets 429, but may still read, and others may edit', async (t) => {
  const { daemon, ada } = await serveHome(t, { edits_per_minute: 3 });
  const bo = await makeToken(daemon, 'home', { author: 'ada', edits_per_minute: 3 });
  const strokes = (count) => Array(count).fill(raise(0, 0, 1));
  assert.equal((await editAs(ada, daemon, ...strokes(3))).status, 200);

  const refusal = await editAs(ada, daemon, ...strokes(1));
  assertProblem(refusal, 429, /3 edits a minute/);
  const seconds = Number(refusal.headers['retry-after']);
  assert.ok(seconds >= 1 && seconds <= 20, `${seconds}`);
  assertProblem(await askAs(ada, daemon, 'POST', `${HOME}/undo`, { revisions: [1] }), 429, /./);
  assert.equal(await statusAs(ada, daemon), 200);

  assertProblem(await editAs(bo, daemon, ...strokes(4)), 403, /has 4 edits.* split it/);
  assertProblem(await editAs(bo, daemon, ...strokes(3)), 429, /3 edits a minute/);
  assert.equal((await editAs(bo, daemon, ...strokes(1))).status, 200);
  assert.equal(await revisionOf(daemon, 'home'), 2);
});

test('authors do not share Idempotency-Keys, but the tokens of one do', async (t) => {
  const { daemon, ada } = await serveHome(t);
  const [again, bo] = await Promise.all(
    ['ada', 'bo'].map((author) => makeToken(daemon, 'home', { author })),
  );
  const post = (who, strength) =>
    askAs(who, daemon, 'POST', `${HOME}/edits`, { edits: [raise(0, 0, strength)] }, { 'idempotency-key': '1' });

  const revisions = [];
  for (const who of [ada, bo, { token: TOKEN }, again, bo])
    revisions.push(jsonOf(await post(who, 1)).revision);
  assert.deepEqual(revisions, [1, 2, 3, 1, 2]);
  assertProblem(await post(again, 2), 409, /Idempotency-Key/);
});

test("tokens wait for no edit, and a deleted one's edits are refused, begun or queued", ONLY_SQLITE, async (t) => {
  const { daemon, ada } = await serveHome(t, {}, { serve: serveGated });
  const release = await stopAt(daemon, 'before FROM blocks', () => editAs(ada, daemon, raise(9, 0, 1)));
  const queued = editAs(ada, daemon, raise(0, 0, 1));
  await gaugeReaches(daemon, 'queued_jobs', 1);
  assert.equal((await end(daemon, ada)).status, 204);
  await makeToken(daemon, 'home', { author: 'bob' });

  assertProblem(await release(), 401, ENDED);
  assertProblem(await queued, 401, ENDED);
  assert.equal(await revisionOf(daemon, 'home'), 0);
});

/** Sends an edit but for its last byte, once the server has taken its head. `finish` sends that. */
async function beginEdit(t, who, daemon, size) {
  const body = JSON.stringify({ edits: [raise(0, 0, 1)] }).padEnd(size);
  const headers = { ...bearer(who), 'content-length': body.length, expect: '100-continue' };
  const outgoing = http.request(`${daemon.url}${HOME}/edits`, { method: 'POST', headers, agent: false });
  t.after(() => outgoing.destroy());
  const status = new Promise((resolve) =>
    outgoing.on('error', resolve).on('response', (reply) => resolve(reply.resume().statusCode)),
  );
  await new Promise((resolve) => outgoing.on('continue', resolve));
  outgoing.write(body.slice(0, -1));
  return { finish: () => outgoing.end(body.slice(-1)) && status };
}

test('so is one whose body comes after its token has expired', async (t) => {
  const { daemon, ada } = await serveHome(t, { expires_in: 1 });
  const { finish } = await beginEdit(t, ada, daemon, 0);
  await until(async () => (await statusAs(ada, daemon)) === 401);
  assert.equal(await finish(), 401);
  assert.equal(await revisionOf(daemon, 'home'), 0);
  assert.deepEqual(await listOf(daemon), []);
});

test('a long poll ends with its token, and the others go on', { timeout: 50_000 }, async (t) => {
  const { daemon, ada } = await serveHome(t);
  const bo = await makeToken(daemon, 'home', { author: 'bo' });
  const poll = (who) => askAs(who, daemon, 'GET', `${HOME}/changes?wait=60`);
  const [ended, kept] = [poll(ada), poll(bo)];
  await gaugeReaches(daemon, 'waiting_requests', 2);
  await end(daemon, ada);
  assertProblem(await ended, 401, ENDED);

  const brief = await makeToken(daemon, 'home', { author: 'cy', expires_in: 0.5 });
  assertProblem(await poll(brief), 401, ENDED);
  await saved.edit(daemon, 'home', raise(0, 0, 1));
  assert.equal(jsonOf(await kept).changes.length, 1);
});

test("a reader who shares a tile with an ended token's request still gets it", ONLY_SQLITE, async (t) => {
  const { daemon, ada } = await serveHome(t, {}, { serve: serveGated, args: ['--threads', '1'] });
  const tile = (product) => `${HOME}/tiles/0/0/0/${product}`;
  await request(daemon, tile('height.png')); // So that the tile's key is known without a worker.
  const release = await holdWorker(daemon);
  const leader = askAs(ada, daemon, 'GET', tile('height.f32'));
  await gaugeReaches(daemon, 'queued_jobs', 1);
  const follower = send(daemon, tile('height.f32'));
  await follower.sent;
  await end(daemon, ada);
  await release();
  assert.equal((await follower.reply).status, 200);
  await leader;
});

test("a player waits no longer than anyone, where the server's token waits on", ONLY_SQLITE, async (t) => {
  const args = ['--threads', '1', '--queue-timeout', '0.3'];
  const { daemon, ada } = await serveHome(t, {}, { serve: serveGated, args });
  for (const [hold, method, path, body] of [
    [() => holdWorker(daemon, saved.AUTHORIZED), 'GET', `${HOME}/point?x=0&z=0`],
    [() => holdWriter(daemon), 'POST', `${HOME}/edits`, { edits: [raise(0, 0, 1)] }],
  ]) {
    const release = await hold();
    const patient = ask(daemon, method, path, body);
    assertProblem(await askAs(ada, daemon, method, path, body), 503, /busy/);
    await release();
    assert.equal((await patient).status, 200);
  }
  assert.equal(await revisionOf(daemon, 'home'), 2);
});

test("players' large batches wait for memory, and the server's do not", async (t) => {
  const args = ['--threads', '1', '--queue-timeout', '600', '--client-timeout', '600'];
  const { daemon, ada } = await serveHome(t, {}, { args });
  const uploads = [];
  for (let k = 0; k < 9; k++) uploads.push(await beginEdit(t, ada, daemon, 8e6));
  await gaugeReaches(daemon, 'queued_jobs', 1); // Large queries may hold 64 MiB.
  assert.equal(await (await beginEdit(t, { token: TOKEN }, daemon, 8e6)).finish(), 200);
  for (const status of await Promise.all(uploads.map(({ finish }) => finish())))
    assert.equal(status, 200);
});

test('tokens and their ends survive a kill and a backup, and only hashes are kept', ONLY_SQLITE, async (t) => {
  const terms = { max_radius: 4, expires_in: 3600 };
  const { daemon, ada } = await serveHome(t, terms, { serve: startSaved, args: ['--access-log'] });
  const bo = await makeToken(daemon, 'home', { author: 'bo' });
  await editAs(ada, daemon, raise(0, 0, 1));
  await end(daemon, bo);
  const listed = await listOf(daemon);

  // Even where a client puts one in a URL by mistake.
  const mistake = await end(daemon, { id: ada.token });
  assert.doesNotMatch(`${mistake.body}`, /tdw_/);
  await request(daemon, `${HOME}?token=${ada.token}`);
  await until(() => /token=tdw_\*{32} 400/.test(daemon.log()));

  const restored = temporaryFolder();
  assert.equal(run(['backup', join(restored, 'worlds.db'), '--data', daemon.data]).status, 0);
  await daemon.stop('SIGKILL');

  const secret = ada.token.slice(4);
  assert.ok(!daemon.log().includes(secret));
  for (const data of [daemon.data, restored]) {
    const bytes = Buffer.concat(readdirSync(data).map((name) => readFileSync(join(data, name))));
    assert.ok(!bytes.includes(secret) && !bytes.includes(Buffer.from(secret, 'hex')));
    assert.ok(bytes.includes(createHash('sha256').update(ada.token).digest()));

    const next = await serveSaved(t, { data });
    assert.deepEqual([await statusAs(ada, next), await statusAs(bo, next)], [200, 401]);
    assertProblem(await editAs(ada, next, dig([0, 0, 0], 5)), 403, /max_radius/);
    assert.deepEqual(await listOf(next), listed);
    assert.doesNotMatch(`${await saved.exportOf(next, 'home')}`, new RegExp(ada.id));
  }
});

test('a world that is made again does not take the tokens of the old one', ONLY_SQLITE, async (t) => {
  const { daemon, ada } = await serveHome(t, {}, { serve: startSaved });
  await makeWorld(daemon, 'other', FLAT);
  const neighbour = await makeToken(daemon, 'other', { author: 'bo' });
  await ask(daemon, 'DELETE', HOME);
  await makeWorld(daemon, 'home', FLAT, 'hidden-seed');

  async function check(server) {
    assertProblem(await editAs(ada, server, raise(0, 0, 1)), 401, ENDED);
    assert.deepEqual(await listOf(server), []);
    assert.equal((await askAs(neighbour, server, 'GET', worldPath('other'))).status, 200);
  }
  await check(daemon);
  await daemon.stop();
  assert.ok(!readFileSync(join(daemon.data, 'worlds.db')).includes(ada.id));
  await check(await serveSaved(t, { data: daemon.data }));
});

test('damage to a token, or to their page, refuses it and stops nothing else', ONLY_SQLITE, async (t) => {
  const { daemon, ada } = await serveHome(t, { max_radius: 4 }, { serve: startSaved });
  await daemon.stop();
  const sound = readFileSync(join(daemon.data, 'worlds.db'));
  const [at, pageSize] = [sound.indexOf('max_radius'), sound.readUInt16BE(16)];
  const page = at - (at % pageSize);

  for (const [from, to] of [[at, at + 3], [page, page + pageSize]]) {
    const data = temporaryFolder();
    save(data, 'worlds.db', Buffer.from(sound).fill('x', from, to));
    const next = await serveSaved(t, { data });
    assert.match(next.log(), /warning .*token.* refused/);
    assert.deepEqual([await statusAs(ada, next), await statusAs({ token: TOKEN }, next)], [401, 200]);
  }
});

test('a token can be deleted on a full disk', { skip: ONLY_SQLITE.skip || skip }, async (t) => {
  const data = temporaryFolder();
  const { daemon, ada } = await serveHome(t, {}, { data, command: onSmallDisk(data, '32m') });
  const disk = `/proc/${daemon.pid}/root${data}`;
  const { bavail, bsize } = statfsSync(disk);
  writeFileSync(join(disk, 'other'), Buffer.alloc(bavail * bsize));
  assert.equal((await end(daemon, ada)).status, 204);
  assert.equal(await statusAs(ada, daemon), 401);
});

test('a file of format 1 has no tokens, and takes some once it is migrated', ONLY_SQLITE, async (t) => {
  const data = temporaryFolder();
  save(data, 'worlds.db', gunzipSync(readFileSync(join(ROOT, 'tests/e2e/formats/1.db.gz'))));
  const { stdout } = run(['get', worldPath('kept', '/tokens'), '--data', data]);
  assert.deepEqual(JSON.parse(stdout), { tokens: [] });

  const daemon = await serveSaved(t, { data });
  const ada = await makeToken(daemon, 'kept', { author: 'ada' });
  assert.equal((await askAs(ada, daemon, 'GET', worldPath('kept'))).status, 200);
});

test("the manual's example makes a token", async (t) => {
  const { daemon } = await serveHome(t);
  const manual = readFileSync(join(ROOT, 'docs/editing.md'), 'utf8');
  const [, path, body] = /localhost:8080(\S+\/tokens) -d '([^']*)'/.exec(manual);
  assert.ok(jsonOf(await ask(daemon, 'POST', path, JSON.parse(body)), 201).token);
});

test('a page of another origin may send every method', async (t) => {
  const daemon = await serveSaved(t);
  const { headers } = await request(daemon, `${HOME}/tokens`, { method: 'OPTIONS' });
  for (const { method } of operationsOf(await getJson(daemon, '/openapi.json')))
    assert.ok(headers['access-control-allow-methods'].includes(method), method);
});
