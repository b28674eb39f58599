// A log that nobody reads holds nothing up.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, constants, openSync, readFileSync, readSync, writeSync } from 'node:fs';
import { Agent } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { BINARY, launch, temporaryFolder } from './daemon.mjs';
import { save, until } from './support/fixtures.mjs';
import { get, request } from './support/http.mjs';

const HANG = { timeout: 120_000 }; // Only there to turn a hang into a failure.
const FLOOD = 5000; // Lines of 350 bytes: more than a pipe and the server's queue hold.

/** Repeats a read or a write until the pipe would block. */
function exhaust(step) {
  try {
    for (;;) step();
  } catch (error) {
    if (error.code !== 'EAGAIN') throw error;
  }
}

/** A pipe that is read only when the test says so. */
function makePipe(t) {
  const path = join(temporaryFolder(), 'log');
  execFileSync('mkfifo', [path]);
  const handle = openSync(path, constants.O_RDWR | constants.O_NONBLOCK);
  t.after(() => closeSync(handle));
  const part = Buffer.alloc(1 << 16);
  let text = '';
  return {
    fill: () => exhaust(() => writeSync(handle, '\n')),
    /** Everything so far. */
    read() {
      exhaust(() => (text += part.toString('utf8', 0, readSync(handle, part))));
      return text;
    },
    serve(...args) {
      const command = ['sh', '-c', 'exec "$@" 2>"$0"', path, BINARY];
      const child = launch(['--listen', '127.0.0.1:0', '--access-log', ...args], {}, { command });
      t.after(() => child.kill('SIGKILL'));
      return { child, closed: once(child, 'close') };
    },
  };
}

/** A daemon that has answered FLOOD requests since its log was last read. */
async function floodedDaemon(t) {
  const pipe = makePipe(t);
  const started = pipe.serve('--data', temporaryFolder());
  await until(() => /listening on .*\n/.test(pipe.read()));
  const daemon = { ...started, pipe, url: /listening on (.*)/.exec(pipe.read())[1] };

  const agent = new Agent({ keepAlive: true });
  for (let k = 0; k < FLOOD; k++)
    assert.equal((await request(daemon, `/${k}/${'x'.repeat(280)}`, { agent })).status, 404);
  agent.destroy();
  return daemon;
}

test('with its log unread, the server answers and stops', HANG, async (t) => {
  const daemon = await floodedDaemon(t);
  await get(daemon, '/v1/worlds/hills:1/tiles/0/0/0/height.f32');

  // Whoever shares the pipe would see the flag too.
  const [, flags] = /flags:\s+(\d+)/.exec(readFileSync(`/proc/${daemon.child.pid}/fdinfo/2`));
  assert.equal(parseInt(flags, 8) & constants.O_NONBLOCK, 0);

  daemon.child.kill();
  assert.deepEqual(await daemon.closed, [0, null]);
});

test('each line is written whole and in order, or counted where it is missing', HANG, async (t) => {
  const daemon = await floodedDaemon(t);
  await until(() => /dropped .*\n/.test(daemon.pipe.read()));
  daemon.child.kill();
  await until(() => /stopping\n/.test(daemon.pipe.read()));

  let next = 0;
  for (const line of daemon.pipe.read().split('\n')) {
    const dropped = / warning dropped (\d+) lines/.exec(line);
    if (dropped) next += Number(dropped[1]);
    else if (line.includes('xx')) assert.match(line, RegExp(`^\\S+ info GET /${next++}/x{280} 404`));
  }
  assert.equal(next, FLOOD);
});

test('a server that cannot start says why, and exits even if nobody listens', HANG, async (t) => {
  const notAFolder = save(temporaryFolder(), 'file', '');
  const pipe = makePipe(t);
  assert.deepEqual(await pipe.serve('--data', notAFolder).closed, [1, null]);
  assert.match(pipe.read(), /^terraind: the data folder .* cannot be written/);

  pipe.fill();
  assert.deepEqual(await pipe.serve('--data', notAFolder).closed, [1, null]);
});
