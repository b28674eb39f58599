// worlds.db through crashes, a full disk, damage and later versions.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { ONLY_SQLITE, run, temporaryFolder } from './daemon.mjs';
import { plateau, save } from './support/fixtures.mjs';
import { serveGated, stopAt } from './support/gates.mjs';
import { assertProblem, postJson, request } from './support/http.mjs';
import {
  FLAT,
  ask,
  edit,
  heightAt,
  jsonOf,
  likeness,
  makeWorld,
  raise,
  revisionOf,
  seededRandom,
  serveSaved,
  startSaved,
  tryEdits,
  tryUndo,
  worldPath,
} from './support/saved.mjs';
import { tilePath } from './support/tiles.mjs';

const args = ['--cache-size', '0', '--memory-cache', '0', '--threads', '2'];

/** About half a megabyte in worlds.db. */
const mound = (x, z) => ({ brush: 'sculpt', center: [x, 0, z], radius: 256, strength: 50 });

test('200 SIGKILLs lose no acknowledged edit, and leave no half batch', async (t) => {
  const STEP_M = 1 / 64;
  const points = [0, 300, -700].map((at) => [at, at]);
  const batch = points.map(([x, z]) => raise(x, z, STEP_M));
  const data = temporaryFolder();
  const random = seededRandom(3);
  let acknowledged = 0;

  /** One batch after another, each with its revision as its key, until the server is gone. */
  async function keepEditing(daemon) {
    for (;;) {
      const reply = await tryEdits(daemon, 'w', batch, `${acknowledged + 1}`).catch(() => null);
      if (!reply) return;
      assert.equal(jsonOf(reply).revision, ++acknowledged);
    }
  }

  for (let round = 0; round <= 200; round++) {
    const daemon = await startSaved(t, { data, args });
    if (round === 0) await makeWorld(daemon, 'w', FLAT);
    const [{ revision }] = jsonOf(await ask(daemon, 'GET', '/v1/worlds')).worlds;
    assert.ok([0, 1].includes(revision - acknowledged), `${revision} after ${acknowledged}`);
    for (const { height } of (await postJson(daemon, worldPath('w', '/points'), { points })).points)
      assert.equal(Math.round((height - 10) / STEP_M), revision);

    const killed = sleep(random(0, 15)).then(() => daemon.stop('SIGKILL'));
    await Promise.all([keepEditing(daemon), killed]);
  }
  assert.notEqual(acknowledged, 0);
});

test('150 SIGKILLs among undos and changes of recipe leave one revision whole', async (t) => {
  const data = temporaryFolder();
  const random = seededRandom(4);
  const points = [0, 300].map((at) => [at, at]);
  const batch = points.map(([x, z]) => raise(x, z, 1 / 8));
  let acknowledged = 0;

  /** Of every four revisions, two lift the ground, one undoes a lift, and one lowers the plain. */
  const recipeAt = (revision) => ({ ...plateau(10 - Math.floor(revision / 4) / 32), range: FLAT.range });
  const heightAfter = (revision) => 10 + Math.floor(revision / 4) * (1 / 8 - 1 / 32) + [0, 1, 2, 1][revision % 4] / 8;
  function make(daemon, revision) {
    const key = `${revision}`;
    if (revision % 4 === 3) return tryUndo(daemon, 'w', { revisions: [revision - 2] }, key);
    if (revision % 4) return tryEdits(daemon, 'w', batch, key);
    return ask(daemon, 'PATCH', worldPath('w'), { recipe: recipeAt(revision) }, { 'idempotency-key': key });
  }
  async function keepRevising(daemon) {
    for (;;) {
      const reply = await make(daemon, acknowledged + 1).catch(() => null);
      if (!reply) return;
      assert.equal(jsonOf(reply).revision, ++acknowledged);
    }
  }

  for (let round = 0; round <= 150; round++) {
    const daemon = await startSaved(t, { data, args });
    if (round === 0) await makeWorld(daemon, 'w', FLAT);
    const revision = await revisionOf(daemon, 'w');
    assert.ok([0, 1].includes(revision - acknowledged), `${revision} after ${acknowledged}`);
    for (const { height } of (await postJson(daemon, worldPath('w', '/points'), { points })).points)
      assert.ok(Math.abs(height - heightAfter(revision)) < 0.001, `${height} at ${revision}`);

    const killed = sleep(random(0, 25)).then(() => daemon.stop('SIGKILL'));
    await Promise.all([keepRevising(daemon), killed]);
  }
  assert.ok(acknowledged > 8);
});

test('a full disk refuses writes with 507, harms nothing, and recovers', ONLY_SQLITE, async (t) => {
  const daemon = await serveSaved(t, { args });
  const limitFiles = (size) => execFileSync('prlimit', [`--pid=${daemon.pid}`, `--fsize=${size}:`]);
  await makeWorld(daemon, 'w', FLAT);
  await edit(daemon, 'w', raise(0, 0, 1));
  const before = await likeness(daemon, 'w');
  const small = [raise(0, 0, 1)];
  const large = [0, 600, 1200].flatMap((x) =>
    [0, 600, 1200].map((z) => mound(x, z)),
  );

  for (const [size, write] of [
    [0, () => ask(daemon, 'PUT', worldPath('new'), { recipe: FLAT })],
    [0, () => ask(daemon, 'DELETE', worldPath('w'))],
    [0, () => tryEdits(daemon, 'w', small, 'retried')],
    [0, () => tryUndo(daemon, 'w', { revisions: [1] })],
    [0, () => ask(daemon, 'PATCH', worldPath('w'), { recipe: plateau(20) })],
    [10_000, () => tryEdits(daemon, 'w', small, 'retried')],
    [500_000, () => tryEdits(daemon, 'w', large)], // Fails before its commit.
  ]) {
    limitFiles(size);
    assertProblem(await write(), 507, /disk.*is full, and nothing was changed/);
    assert.equal(await revisionOf(daemon, 'w'), 1);
    assert.deepEqual(await likeness(daemon, 'w'), before);
  }

  limitFiles('unlimited');
  assert.equal(jsonOf(await tryEdits(daemon, 'w', small, 'retried')).revision, 2);
  await daemon.stop();
  const again = await serveSaved(t, { data: daemon.data });
  assert.equal(await heightAt(again, 'w', 0, 0), 12);
  assert.equal(jsonOf(await ask(again, 'GET', '/v1/worlds')).worlds.length, 1);
});

test('a deletion that a crash cut short is finished at the next start', ONLY_SQLITE, async (t) => {
  const daemon = await serveGated(t, { args });
  await makeWorld(daemon, 'w', FLAT);
  for (const x of [0, 600, 1200]) await edit(daemon, 'w', mound(x, 0));
  const remove = () => ask(daemon, 'DELETE', worldPath('w'));
  const release = await stopAt(daemon, 'before DELETE FROM blocks', remove);

  // The files as they are now are what a crash would leave.
  const data = temporaryFolder();
  for (const name of ['worlds.db', 'worlds.db-wal'])
    save(data, name, readFileSync(join(daemon.data, name)));
  await release();
  const size = () => statSync(join(data, 'worlds.db')).size;
  assert.ok(size() > 1e6);
  assert.deepEqual(jsonOf(await ask(await serveSaved(t, { data }), 'GET', '/v1/worlds')).worlds, []);
  assert.ok(size() < 1.5e5);
});

const PAGE_SIZE = 4096;
const WORLDS_PAGE = 3;

/** The bytes of a worlds.db with one edited world. */
async function soundFile(t) {
  const daemon = await startSaved(t, { args });
  await makeWorld(daemon, 'w', FLAT);
  await edit(daemon, 'w', raise(0, 0, 1));
  await daemon.stop();
  return readFileSync(join(daemon.data, 'worlds.db'));
}

const overwritten = (file, offset, bytes) =>
  Buffer.from(file).fill(Buffer.from(bytes), offset, offset + bytes.length);
const withoutPage = (file, page) =>
  overwritten(file, (page - 1) * PAGE_SIZE, Array(PAGE_SIZE).fill(7));

/** Asserts that every command which opens the folder refuses it, and leaves its files alone. */
function assertRefused(files, message) {
  const data = temporaryFolder();
  for (const [name, bytes] of Object.entries(files)) save(data, name, bytes);
  for (const command of [
    ['serve', '--listen', '127.0.0.1:0'],
    ['import', 'new', '-'],
    ['get', '/v1/worlds'],
    ['backup', join(data, 'copy')],
  ]) {
    const { status, stderr } = run([...command, '--data', data], { timeout: 10_000 });
    assert.match(stderr, message, command[0]);
    assert.equal(status, 1);
    for (const [name, bytes] of Object.entries(files))
      assert.ok(readFileSync(join(data, name)).equals(bytes), `${command[0]} changed ${name}`);
  }
}

test('a damaged, foreign or newer worlds.db is refused, and left as it was', ONLY_SQLITE, async (t) => {
  const sound = await soundFile(t);
  // Offsets are those of SQLite's header.
  for (const [file, message] of [
    [Buffer.from('not a database, but somebody may want it\n'), /is damaged/],
    [sound.subarray(0, 4 * PAGE_SIZE), /is damaged/],
    [withoutPage(sound, WORLDS_PAGE), /is damaged/],
    [overwritten(sound, 68, [1, 2, 3, 4]), /some other program's/],
    [overwritten(sound, 60, [0, 0, 0, 99]), /format 99, but this terraind reads up to/],
  ])
    assertRefused({ 'worlds.db': file }, message);
});

test('damage among the edits fails the requests that meet it, and says so', ONLY_SQLITE, async (t) => {
  const BLOCKS_INDEX_PAGE = 10;
  const data = temporaryFolder();
  const damaged = withoutPage(await soundFile(t), BLOCKS_INDEX_PAGE);
  const file = save(data, 'worlds.db', damaged);
  const daemon = await serveSaved(t, { data });

  for (const reply of [
    await request(daemon, tilePath('w', [0, 0, 0], 'height.f32')),
    await request(daemon, worldPath('w', '/region/height.png?width=9&height=9')),
    await tryEdits(daemon, 'w', [raise(0, 0, 1)]),
  ])
    assertProblem(reply, 500, /worlds\.db is damaged.*restore a backup/);
  assert.equal((await ask(daemon, 'GET', worldPath('w', '/export'))).status, 200);
  await daemon.stop();
  assert.ok(readFileSync(file).equals(damaged));
});

/** The bytes of a backup, and of the log that a crash left after more edits. */
async function backupAndLaterLog(t) {
  const daemon = await startSaved(t, { args });
  const backup = join(temporaryFolder(), 'backup');
  await makeWorld(daemon, 'w', FLAT);
  assert.equal(run(['backup', backup, '--data', daemon.data]).status, 0);
  await edit(daemon, 'w', raise(0, 0, 1));
  await daemon.stop('SIGKILL');
  return [backup, join(daemon.data, 'worlds.db-wal')].map((path) => readFileSync(path));
}

test('a damaged backup is left as it was too, though it is not in WAL mode yet', ONLY_SQLITE, async (t) => {
  const [backup] = await backupAndLaterLog(t);
  assertRefused({ 'worlds.db': withoutPage(backup, WORLDS_PAGE) }, /is damaged/);
});

test('a backup is not mixed with the log that a crash left behind', ONLY_SQLITE, async (t) => {
  const [backup, log] = await backupAndLaterLog(t);
  assertRefused({ 'worlds.db': backup, 'worlds.db-wal': log }, /worlds\.db-wal is from the file/);
});
