// A data folder that fills up, or is taken from under the server.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { run, temporaryFolder } from './daemon.mjs';
import { until } from './support/fixtures.mjs';
import { assertProblem, get, request } from './support/http.mjs';
import { readMetrics } from './support/metrics.mjs';
import { onSmallDisk, skip } from './support/mounts.mjs';
import {
  FLAT,
  ask,
  edit,
  heightAt,
  makeWorld,
  raise,
  serveSaved,
  startSaved,
  tryEdits,
  worldPath,
} from './support/saved.mjs';
import { tilePath } from './support/tiles.mjs';

const TILE = tilePath('w', [0, 0, 0], 'height.f32');
const inData = (daemon, name = 'worlds.db') => join(daemon.data, name);

/** A daemon whose world `w` is 12 m high, and a backup from when it was 11. */
async function editedWorld(t) {
  const daemon = await startSaved(t);
  const backup = join(temporaryFolder(), 'backup');
  await makeWorld(daemon, 'w', FLAT);
  await edit(daemon, 'w', raise(0, 0, 1));
  assert.equal(run(['backup', backup, '--data', daemon.data]).status, 0);
  await edit(daemon, 'w', raise(0, 0, 1));
  await get(daemon, TILE);
  return { daemon, backup };
}

async function assertAway(daemon) {
  for (const reply of [
    await tryEdits(daemon, 'w', [raise(0, 0, 1)]),
    await ask(daemon, 'PUT', worldPath('new'), { recipe: FLAT }),
    await request(daemon, '/healthz'),
    await request(daemon, TILE),
  ])
    assertProblem(reply, 503, /worlds\.db was deleted, moved or replaced/);
  await get(daemon, tilePath('hills:1', [0, 0, 0], 'height.f32'));
}

async function heightAfterRestart(t, daemon, data = daemon.data) {
  assert.equal(await daemon.stop(), 0);
  return heightAt(await serveSaved(t, { data }), 'w', 0, 0);
}

test('without its data folder, a server takes no edit and is not healthy', async (t) => {
  const { daemon } = await editedWorld(t);
  fs.rmSync(daemon.data, { recursive: true, maxRetries: 5 });
  await assertAway(daemon);
});

test('a worlds.db that is replaced keeps its edits, and its successor gets none', async (t) => {
  const { daemon, backup } = await editedWorld(t);
  const aside = temporaryFolder();
  fs.renameSync(inData(daemon), join(aside, 'worlds.db'));
  fs.renameSync(backup, inData(daemon));
  await assertAway(daemon);
  assert.equal(await heightAfterRestart(t, daemon), 11);
  assert.equal(await heightAfterRestart(t, daemon, aside), 12);
});

test('a backup that is copied over worlds.db is noticed, and not written to', async (t) => {
  const { daemon, backup } = await editedWorld(t);
  fs.writeFileSync(inData(daemon), fs.readFileSync(backup));
  await assertAway(daemon);
  await daemon.stop();
  assert.ok(fs.readFileSync(inData(daemon)).equals(fs.readFileSync(backup)));
});

test('edits outlive a WAL that is deleted', async (t) => {
  const { daemon } = await editedWorld(t);
  fs.rmSync(inData(daemon, 'worlds.db-wal'));
  await assertAway(daemon);
  assert.equal(await heightAfterRestart(t, daemon), 12);
});

test('a worlds.db that is put back is used again', async (t) => {
  const { daemon } = await editedWorld(t);
  fs.renameSync(inData(daemon), inData(daemon, 'aside'));
  await assertAway(daemon);
  fs.renameSync(inData(daemon, 'aside'), inData(daemon));
  await until(async () => (await request(daemon, '/healthz')).status === 200);
  await edit(daemon, 'w', raise(0, 0, 1));
  assert.equal(await heightAfterRestart(t, daemon), 13);
});

/** A daemon on a disk of 64 MB, which the test reaches as `disk`. */
async function serveOnSmallDisk(t) {
  const data = temporaryFolder();
  const daemon = await serveSaved(t, { data, command: onSmallDisk(data, '64m') });
  return { ...daemon, disk: `/proc/${daemon.pid}/root${data}` };
}

function freeBytes({ disk }) {
  const { bavail, bsize } = fs.statfsSync(disk);
  return bavail * bsize;
}

/** Takes what is free at this moment, as another program might. */
const fillDisk = (daemon) =>
  fs.writeFileSync(join(daemon.disk, 'other'), Buffer.alloc(freeBytes(daemon)));

const wideStroke = (k) => ({ ...raise(600 * k, 0, 1), radius: 256 });

test('the cache gives way to edits', { skip }, async (t) => {
  const daemon = await serveOnSmallDisk(t);
  await makeWorld(daemon, 'w', FLAT);
  for (let x = 0; x < 250; x++) await get(daemon, tilePath('hills:1', [0, x, 0], 'height.f32'));
  await until(async () => {
    const now = await readMetrics(daemon);
    const settled = now.disk_cache_entries + now.disk_cache_evictions_total;
    return settled + now.disk_cache_dropped_writes_total >= 250;
  });

  fillDisk(daemon);
  for (let k = 0; k < 5; k++) await edit(daemon, 'w', wideStroke(k));
});

test('DELETE works on a full disk, and gives the space back', { skip }, async (t) => {
  const daemon = await serveOnSmallDisk(t);
  for (const name of ['w', 'kept']) await makeWorld(daemon, name, FLAT);
  await edit(daemon, 'kept', raise(0, 0, 1));

  let reply;
  for (let k = 0; (reply = await tryEdits(daemon, 'w', [wideStroke(k)])).status === 200; k++);
  assertProblem(reply, 507, /is full/);
  fillDisk(daemon);
  assertProblem(await tryEdits(daemon, 'kept', [raise(0, 0, 1)]), 507, /is full/);

  assert.equal((await ask(daemon, 'DELETE', worldPath('w'))).status, 204);
  assert.ok(freeBytes(daemon) > 45e6, `${freeBytes(daemon)} bytes are free`);
  await edit(daemon, 'kept', raise(0, 0, 1));
  assert.equal(await heightAt(daemon, 'kept', 0, 0), 12);
});
