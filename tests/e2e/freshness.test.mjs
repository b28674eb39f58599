// Races between reading and writing a saved world, forced by stopping a thread at a gate.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from './support/fixtures.mjs';
import { holdWorker, serveGated, stopAt } from './support/gates.mjs';
import { get, getJson, post, request } from './support/http.mjs';
import { readMetrics } from './support/metrics.mjs';
import { FLAT, ask, edit, heightAt, jsonOf, makeWorld, raise, worldPath } from './support/saved.mjs';
import { tilePath } from './support/tiles.mjs';

const TILE = tilePath('w', [0, 0, 0], 'height.f32');

/** Stops a write just after its commit, when the file has it and the catalog does not. */
async function stopAfterCommit(daemon, lastStatement, write) {
  const proceed = await stopAt(daemon, `after ${lastStatement}`, write);
  return stopAt(daemon, 'after COMMIT', proceed);
}

/** Gives a reply every chance to come before the write goes on, and then asks for the tile. */
async function tileAfter(daemon, reply, release, headers) {
  const tile = reply.then(() => request(daemon, TILE, { headers }));
  await Promise.race([tile, sleep(300)]);
  await release();
  return tile;
}

test('once changes has shown a revision, no tile is older', async (t) => {
  const daemon = await serveGated(t);
  await makeWorld(daemon, 'w', FLAT);
  const headers = { 'if-none-match': (await get(daemon, TILE)).headers.etag };
  const write = () => edit(daemon, 'w', raise(0, 0, 1));
  const release = await stopAfterCommit(daemon, 'INTO batches', write);

  const changes = getJson(daemon, worldPath('w', '/changes'));
  const tile = await tileAfter(daemon, changes, release, headers);
  assert.equal((await changes).changes[0].revision, 1);
  assert.deepEqual([tile.status, tile.headers['x-revision']], [200, '1']);
  assert.equal(tile.body.readFloatLE(), 11);
});

test('once a reply has said that a world is gone, no tile of it is served', async (t) => {
  const daemon = await serveGated(t);
  await makeWorld(daemon, 'w', FLAT);
  await get(daemon, TILE);
  const write = () => ask(daemon, 'DELETE', worldPath('w'));
  const release = await stopAfterCommit(daemon, 'INTO garbage', write);

  const point = request(daemon, worldPath('w', '/point?x=0&z=0'));
  assert.equal((await tileAfter(daemon, point, release)).status, 404);
  assert.equal((await point).status, 404);
});

test('one who shares an older job gets the revision that it asked at', async (t) => {
  const daemon = await serveGated(t);
  await makeWorld(daemon, 'w', FLAT);
  const release = await stopAt(daemon, 'before FROM blocks', () => get(daemon, TILE));
  await edit(daemon, 'w', raise(5000, 0, 1));

  const follower = get(daemon, TILE);
  await Promise.race([follower, sleep(100)]);
  assert.equal((await release()).headers['x-revision'], '0');
  assert.equal((await follower).headers['x-revision'], '1');
});

test('a tile that waited through an edit shows it, under its new ETag', async (t) => {
  const daemon = await serveGated(t, { args: ['--threads', '1'] });
  await makeWorld(daemon, 'w', FLAT);
  await get(daemon, tilePath('w', [0, 0, 0], 'height.png')); // Now its marks are in memory.
  const release = await holdWorker(daemon);
  const waiting = get(daemon, TILE);
  await until(async () => (await readMetrics(daemon)).queued_jobs === 1);

  await edit(daemon, 'w', raise(0, 0, 1));
  await release();
  assert.equal((await waiting).body.readFloatLE(), 11);
  assert.equal((await waiting).headers.etag, (await get(daemon, TILE)).headers.etag);
});

test("one world's batch holds up neither another's edits nor any tile", async (t) => {
  const daemon = await serveGated(t, { args: ['--threads', '1'] });
  for (const name of ['w', 'other']) await makeWorld(daemon, name, FLAT);
  const release = await stopAt(daemon, 'before FROM blocks', () => edit(daemon, 'w', raise(0, 0, 1)));
  const queued = Array.from({ length: 9 }, () => edit(daemon, 'w', raise(0, 0, 1)));
  await until(async () => (await readMetrics(daemon)).queued_jobs === queued.length);

  assert.equal((await edit(daemon, 'other', raise(0, 0, 1))).revision, 1);
  assert.equal((await get(daemon, TILE)).headers['x-revision'], '0');
  assert.equal((await release()).revision, 1);
  await Promise.all(queued);
  assert.equal(await heightAt(daemon, 'w', 0, 0), 20);
});

test('long queries each answer from one revision, even if they lose their snapshots', async (t) => {
  const daemon = await serveGated(t, { args: ['--threads', '1'] });
  await makeWorld(daemon, 'w', FLAT);
  const ends = [-9000, 9000].map((z) => [0, z]);
  const points = [...ends, ...Array.from({ length: 300 }, (_, k) => [100 * k, 4000])];

  // More of them than may keep a snapshot. The worker is held long enough to end each first turn.
  const release = await holdWorker(daemon);
  const queries = Array.from({ length: 12 }, () => post(daemon, worldPath('w', '/points'), { points }));
  await until(async () => (await readMetrics(daemon)).queued_jobs === queries.length);
  let proceed = release;
  for (let turn = 0; turn < queries.length; turn++) {
    proceed = await stopAt(daemon, 'after WHERE w.id', proceed);
    proceed = await stopAt(daemon, 'after FROM blocks', proceed);
    await sleep(10);
  }
  await edit(daemon, 'w', ...ends.map(([x, z]) => raise(x, z, 1)));
  await proceed();

  const answers = (await Promise.all(queries)).map((reply) => jsonOf(reply).points);
  const seen = new Set(answers.map(([first, last]) => `${first.height} ${last.height}`));
  assert.deepEqual(seen, new Set(['10 10', '11 11']));
});
