// What every installed copy of terraind must do.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { ROOT, run, startDaemon, temporaryFolder } from '../e2e/daemon.mjs';
import { get } from '../e2e/support/http.mjs';

/** Runs a program in the checkout, and gives its output. It throws if the program fails. */
export const output = (program, ...args) =>
  execFileSync(program, args, {
    cwd: ROOT,
    encoding: 'utf8',
    stdio: 'pipe',
    maxBuffer: 1 << 26,
  }).trim();

/** Starts `command` away from the checkout, and compares what it serves with the build's own. */
export async function assertServes(t, command, options) {
  const daemon = await startDaemon({ command, cwd: temporaryFolder(), ...options });
  t.after(() => daemon.stop());

  for (const path of ['/v1/worlds/alpine:42/tiles/0/-3/7/height.f32', '/']) {
    const { body } = await get(daemon, path);
    assert.ok(body.equals(run(['get', path]).stdout), `${path} differs`);
  }
  return daemon;
}
