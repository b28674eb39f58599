// What reaches the disk, and what an interrupted backup leaves. strace shows the system calls, and
// brings a signal or an error at an exact one.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { BINARY, launch, run, startDaemon, temporaryFolder } from './daemon.mjs';
import { save, until } from './support/fixtures.mjs';
import { makeEditedWorld, serveSaved } from './support/saved.mjs';

const env = { ASAN_OPTIONS: 'detect_leaks=0' }; // The leak checker cannot work under a tracer.

/** With -D, the process that is started is terraind itself. */
function tracing(injection) {
  const file = join(temporaryFolder(), 'trace');
  const calls = '--trace=fsync,pwrite64,/^(mkdir|rename|link)';
  const inject = injection ? [`--inject=${injection}`] : [];
  return {
    command: ['strace', '-D', '-y', '-o', file, calls, ...inject, BINARY],
    trace: () => (existsSync(file) ? readFileSync(file, 'utf8') : ''),
  };
}

/** A daemon whose worlds.db is many pages long. */
async function serveWorld(t) {
  const daemon = await serveSaved(t);
  await makeEditedWorld(daemon, 'w');
  return daemon;
}

function startBackup(t, { data }, folder, injection, before = []) {
  const { command, trace } = tracing(injection);
  const args = ['backup', join(folder, 'copy.db'), '--data', data];
  const child = launch(args, env, { command: [...before, ...command] });
  t.after(() => child.kill('SIGKILL'));
  const ended = Promise.all([once(child, 'close'), child.stderr.toArray()]).then(
    ([[code, signal], text]) => ({ code, signal, message: text.join('') }),
  );
  return { child, trace, ended };
}

const syncOf = (path) => `fsync\\(\\d+<${path}>\\) += 0`;
const inOrder = (...patterns) => new RegExp(patterns.join('.*'), 's');

test('a backup is synced, then named, and then its folder is synced', async (t) => {
  const daemon = await serveWorld(t);
  // The second is how NFS answers.
  for (const injection of [undefined, 'renameat2:error=EINVAL']) {
    const folder = temporaryFolder();
    const { ended, trace } = startBackup(t, daemon, folder, injection);
    assert.equal((await ended).code, 0);
    assert.match(trace(), inOrder(syncOf(`${folder}/[^>]+`), 'copy\\.db"', syncOf(folder)));
    assert.deepEqual(readdirSync(folder), ['copy.db']);
  }
});

test('a backup that is interrupted or fails leaves nothing', async (t) => {
  const daemon = await serveWorld(t);
  for (const [injection, cause] of [
    ['pwrite64:signal=SIGINT:when=1', /interrupted/],
    ['pwrite64:signal=SIGTERM:when=5', /interrupted/],
    ['pwrite64:signal=SIGHUP:when=10', /interrupted/],
    ['pwrite64:error=ENOSPC:when=5+', /disk is full/],
    ['fsync:error=EIO', /error/],
  ]) {
    const folder = temporaryFolder();
    const { code, message } = await startBackup(t, daemon, folder, injection).ended;
    assert.deepEqual([readdirSync(folder), code], [[], 1], injection);
    assert.match(message, cause);
  }
});

test('under nohup, a backup outlives its terminal', async (t) => {
  const hangUp = 'pwrite64:signal=SIGHUP:when=5';
  const { ended } = startBackup(t, await serveWorld(t), temporaryFolder(), hangUp, ['nohup']);
  assert.equal((await ended).code, 0);
});

test('what a killed backup leaves is hidden, and the next one removes just that', async (t) => {
  const daemon = await serveWorld(t);
  const folder = temporaryFolder();
  const { signal } = await startBackup(t, daemon, folder, 'pwrite64:signal=SIGKILL:when=5').ended;
  assert.equal(signal, 'SIGKILL');
  for (const name of readdirSync(folder)) assert.match(name, /^\.terraind-unfinished-/);

  save(folder, 'copy.db.monday', '');
  assert.equal(run(['backup', join(folder, 'other.db'), '--data', daemon.data]).status, 0);
  assert.deepEqual(readdirSync(folder).sort(), ['copy.db.monday', 'other.db']);
});

/** A backup that stands still halfway, until `finish` is called. */
async function pausedBackup(t, daemon, folder) {
  const { child, trace, ended } = startBackup(t, daemon, folder, 'pwrite64:signal=SIGSTOP:when=5');
  await until(() => trace().includes('stopped by SIGSTOP'));
  return { finish: () => child.kill('SIGCONT') && ended };
}

test('two backups into one folder leave each other alone', async (t) => {
  const [daemon, folder] = [await serveWorld(t), temporaryFolder()];
  const first = await pausedBackup(t, daemon, folder);
  assert.equal(run(['backup', join(folder, 'other.db'), '--data', daemon.data]).status, 0);
  assert.equal((await first.finish()).code, 0);
  assert.deepEqual(readFileSync(join(folder, 'copy.db')), readFileSync(join(folder, 'other.db')));
});

test('a file that appears during a backup is not replaced', async (t) => {
  const folder = temporaryFolder();
  const backup = await pausedBackup(t, await serveWorld(t), folder);
  const file = save(folder, 'copy.db', 'mine');
  assert.match((await backup.finish()).message, /exists, and a backup replaces nothing/);
  assert.deepEqual([readdirSync(folder), readFileSync(file, 'utf8')], [['copy.db'], 'mine']);
});

test('new folders and a new token are synced into their folders', async () => {
  const top = temporaryFolder();
  const { command, trace } = tracing();
  const daemon = await startDaemon({ command, env, data: join(top, 'a/b') });
  assert.equal(await daemon.stop(), 0);

  assert.match(trace(), inOrder(`"${top}/a"`, syncOf(top), `"${top}/a/b"`, syncOf(`${top}/a`)));
  assert.match(trace(), new RegExp(`/token"[^\\n]*\\n${syncOf(`${top}/a/b`)}`));
});
