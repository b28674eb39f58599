// One world of the library, in a process of its own. See library.c.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { dirname, join } from 'node:path';
import { BINARY } from '../daemon.mjs';

export const INVALID = 1;
export const NOT_LOADED = 6;

/** `attempt` resolves to {status, body}, and `call` to the body of a call that must work. */
export function startLibrary(t) {
  const program = join(dirname(BINARY), 'tests/e2e/support/library');
  const child = spawn(program, { stdio: ['pipe', 'pipe', 'inherit'] });
  const ended = once(child, 'exit');
  t.after(async () => {
    child.stdin.end();
    assert.deepEqual(await ended, [0, null]);
  });
  const chunks = child.stdout[Symbol.asyncIterator]();

  async function attempt(verb, ...texts) {
    const bytes = texts.length === 2 ? texts.join('\0') : (texts[0] ?? '');
    child.stdin.write(`${verb} ${Buffer.byteLength(bytes)}\n`);
    child.stdin.write(bytes);
    for (let answer = Buffer.alloc(0); ; ) {
      answer = Buffer.concat([answer, (await chunks.next()).value]);
      const start = answer.indexOf('\n') + 1;
      const [status, size] = answer.toString('latin1', 0, start).split(' ').map(Number);
      if (answer.length === start + size) return { status, body: answer.subarray(start) };
    }
  }

  async function call(...args) {
    const { status, body } = await attempt(...args);
    assert.equal(status, 0, `${body}`);
    return body;
  }
  return { attempt, call };
}
