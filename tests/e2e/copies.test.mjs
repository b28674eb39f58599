// Export and import, and backup and restore.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { copyFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { ONLY_SQLITE, launch, run, temporaryFolder } from './daemon.mjs';
import { save } from './support/fixtures.mjs';
import { assertProblem, get, getJson, request } from './support/http.mjs';
import {
  FLAT,
  ask,
  edit,
  exportOf,
  heightAt,
  jsonOf,
  likeness,
  makeEditedWorld,
  makeWorld,
  raise,
  revisionOf,
  serveSaved,
  startSaved,
  worldPath,
} from './support/saved.mjs';
import { tilePath } from './support/tiles.mjs';

const importInto = (data, name, input, ...flags) =>
  run(['import', name, '-', '--data', data, ...flags], { input });

function backUp(daemon) {
  const file = join(temporaryFolder(), 'worlds.db');
  const { status, stderr } = run(['backup', file, '--data', daemon.data]);
  assert.equal(status, 0, stderr);
  return file;
}

test('an export of several parts is imported to the bit, with other kernels too', async (t) => {
  const daemon = await serveSaved(t);
  await makeEditedWorld(daemon, 'w');
  const faint = Array.from({ length: 1000 }, (_, k) => raise(k / 99, -k / 77, 1 / 3000));
  for (let k = 0; k < 4; k++) await edit(daemon, 'w', ...faint);
  const exported = await exportOf(daemon, 'w');
  assert.ok(exported.length > 1 << 18);
  assert.deepEqual(run(['get', worldPath('w', '/export'), '--data', daemon.data]).stdout, exported);

  const data = temporaryFolder();
  const file = save(temporaryFolder(), 'w.jsonl', exported);
  const { stdout, stderr } = run(['import', 'copy', file, '--data', data, '--simd', 'baseline']);
  assert.equal(`${stdout}`, `imported copy at revision ${await revisionOf(daemon, 'w')}\n`, stderr);

  const other = await serveSaved(t, { data });
  assert.deepEqual(await likeness(other, 'copy'), await likeness(daemon, 'w'));
  assert.deepEqual(await exportOf(other, 'copy'), exported);
  assertProblem(await ask(daemon, 'GET', worldPath('hills:1', '/export')), 400, /seed world/);
});

test('an import that fails says where and why, and leaves no world', async (t) => {
  const data = temporaryFolder();
  const [start, good, wrong] = [
    { recipe: FLAT, seed: 1 },
    { edits: [raise(0, 0, 1)] },
    { edits: [raise(0, 0, 900)] },
  ].map((body) => `${JSON.stringify(body)}\r\n`);
  assert.equal(importInto(data, 'kept', `\ufeff${start}\r\n${good}`).status, 0);

  function assertRefused(name, input, message) {
    const { status, stderr } = importInto(data, name, input);
    assert.equal(status, 1);
    assert.match(stderr, message);
  }
  assertRefused('w', '', /is empty/);
  assertRefused('w', good, /line 1: .*edits/);
  assertRefused('w', start + good + wrong, /line 3: .*range.*nothing was imported/);
  assertRefused('w', start + good.slice(0, 30), /, line 2: column \d+: is not JSON/);
  assertRefused('kept', start, /"kept" exists/);

  const daemon = await serveSaved(t, { data });
  assertRefused('w', start, /another terraind holds/);
  assert.deepEqual(jsonOf(await ask(daemon, 'GET', '/v1/worlds')).worlds, [
    { name: 'kept', seed: '1', revision: 1 },
  ]);
});

test('a backup that is made during edits is private, and holds whole batches', ONLY_SQLITE, async (t) => {
  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'w', FLAT);
  const batch = [raise(0, 0, 1 / 64), raise(500, 500, 1 / 64)];
  await edit(daemon, 'w', ...batch);

  const data = temporaryFolder();
  const file = join(data, 'worlds.db');
  const command = ['backup', file, '--data', daemon.data];
  const backup = launch(command);
  const closed = once(backup, 'close');
  while (backup.exitCode === null) await edit(daemon, 'w', ...batch);
  assert.deepEqual(await closed, [0, null]);
  assert.deepEqual([readdirSync(data), statSync(file).mode & 0o777], [['worlds.db'], 0o600]);
  assert.match(run(command).stderr, /exists, and a backup replaces nothing/);
  assert.match(run(['backup', file, '--data', temporaryFolder()]).stderr, /--data/);

  const restored = await serveSaved(t, { data });
  const revision = await revisionOf(restored, 'w');
  assert.ok(revision >= 1);
  for (const at of [0, 500])
    assert.equal(Math.round(64 * (await heightAt(restored, 'w', at, at))), 640 + revision);
});

test('a restored world that is edited anew gets nothing from its lost history', ONLY_SQLITE, async (t) => {
  const path = tilePath('w', [0, 0, 0], 'height.f32');
  const first = await startSaved(t);
  await makeWorld(first, 'w', FLAT);
  await edit(first, 'w', raise(0, 0, 1));
  const backup = backUp(first);
  const kept = await getJson(first, worldPath('w'));
  await edit(first, 'w', raise(0, 0, 1));
  const lost = await getJson(first, worldPath('w'));
  const headers = { 'if-none-match': (await get(first, path)).headers.etag };
  await first.stop();

  copyFileSync(backup, join(first.data, 'worlds.db'));
  const daemon = await serveSaved(t, { data: first.data });
  const since = ({ cursor }) => request(daemon, worldPath('w', `/changes?cursor=${cursor}`));
  assert.equal((await get(daemon, path, { headers })).body.readFloatLE(), 11);
  assert.equal((await edit(daemon, 'w', raise(0, 0, 5))).revision, lost.revision);
  assert.equal((await get(daemon, path, { headers })).body.readFloatLE(), 16);
  assertProblem(await since(lost), 410, /another history/);
  assert.equal(jsonOf(await since(kept)).changes.length, 1);
});
