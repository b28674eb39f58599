// Daemons whose threads can be stopped at a statement of SQL. See gate.c.
import { execFileSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { ROOT, temporaryFolder } from '../daemon.mjs';
import { until } from './fixtures.mjs';
import { request } from './http.mjs';
import { FLAT, TOKEN, ask, serveSaved, worldPath } from './saved.mjs';

let library;

/** As serveSaved. A command that is given its `gatedEnv` stops at the same gates. */
export async function serveGated(t, options) {
  if (!library) {
    library = join(temporaryFolder(), 'gate.so');
    const source = join(ROOT, 'tests/e2e/support/gate.c');
    execFileSync('cc', ['-D_GNU_SOURCE', '-shared', '-fPIC', source, '-o', library]);
  }
  const gates = temporaryFolder();
  const env = {
    TERRAIND_TOKEN: TOKEN,
    TERRAIND_CACHE_SIZE: '0', // The disk cache's writer would stop at gates too.
    GATES: gates,
    LD_PRELOAD: library,
    ASAN_OPTIONS: 'verify_asan_link_order=0',
  };
  const held = new Set();
  t.after(() => Promise.all([...held].map((release) => release())));
  return { ...(await serveSaved(t, { env, ...options })), gates, held, gatedEnv: env };
}

/**
 * Calls `provoke`, and resolves once a thread has stopped at the gate, such as 'after COMMIT'. It
 * gives a function that lets the thread go on, and resolves to what `provoke` did.
 */
export async function stopAt(daemon, gate, provoke) {
  execFileSync('mkfifo', [join(daemon.gates, gate)]);
  const outcome = provoke();
  const taken = join(daemon.gates, `taken ${gate}`);
  await until(() => existsSync(taken));
  const pipe = await open(taken, 'w');
  rmSync(taken);

  const release = () => pipe.close();
  daemon.held.add(release);
  return () => release().then(() => outcome);
}

/** Keeps one of the workers that generate busy, in the middle of a request. */
export async function holdWorker(daemon, headers) {
  await ask(daemon, 'PUT', worldPath('held'), { recipe: FLAT });
  return stopAt(daemon, 'before FROM blocks', () =>
    request(daemon, worldPath('held', '/point?x=0&z=0'), { headers }),
  );
}
