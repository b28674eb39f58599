import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { test } from 'node:test';

import { BINARY, run, startDaemon } from './daemon.mjs';

/** Probes a stand-in server that answers with `reply`, or never if there is none. */
async function probeStandIn(t, reply, args = []) {
  const server = createServer((socket) => {
    socket.on('error', () => {}); // The probe hangs up as soon as it has the status.
    socket.on('data', () => reply === undefined || socket.end(reply));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());

  const command = ['health', '--listen', `127.0.0.1:${server.address().port}`, ...args];
  return new Promise((done) => {
    execFile(BINARY, command, (error, _, stderr) => done({ status: error?.code ?? 0, stderr }));
  });
}

test('health succeeds while the daemon runs, and fails once it has stopped', async () => {
  const daemon = await startDaemon();
  const command = ['health', '--listen', new URL(daemon.url).host];
  const running = run(command);
  await daemon.stop();
  const stopped = run(command);

  assert.equal(running.status, 0, running.stderr);
  assert.equal(running.stdout.toString(), 'ok\n');
  assert.equal(stopped.status, 1);
  assert.match(stopped.stderr, /cannot connect to 127\.0\.0\.1:\d+: Connection refused/);
});

test('health takes a wildcard address in TERRAIND_LISTEN for loopback', async (t) => {
  const daemon = await startDaemon();
  t.after(() => daemon.stop());
  const env = { TERRAIND_LISTEN: `0.0.0.0:${new URL(daemon.url).port}` };
  assert.equal(run(['health'], { env }).status, 0);
});

test('health fails on any status but 200', async (t) => {
  for (const code of [204, 404, 503]) {
    const { status, stderr } = await probeStandIn(t, `HTTP/1.1 ${code} Other\r\n\r\n`);
    assert.equal(status, 1);
    assert.match(stderr, new RegExp(`answers /healthz with ${code}`));
  }
});

test('health fails on a reply that is empty or not HTTP', async (t) => {
  for (const reply of ['', '200 is all that this server says\r\n']) {
    const { status, stderr } = await probeStandIn(t, reply);
    assert.equal(status, 1);
    assert.match(stderr, /does not answer in HTTP/);
  }
});

test('health gives up on a server that never answers', async (t) => {
  const { status, stderr } = await probeStandIn(t, undefined, ['--timeout', '1']);
  assert.equal(status, 1);
  assert.match(stderr, /timed out/);
});
