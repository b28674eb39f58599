// What happens to requests while the only worker is busy.
import assert from 'node:assert/strict';
import { Agent } from 'node:http';
import { test } from 'node:test';
import { holdWorker, serve, until } from './support/fixtures.mjs';
import { assertProblem, get, request, send, sourceOf } from './support/http.mjs';
import { readMetrics } from './support/metrics.mjs';
import { tilePath } from './support/tiles.mjs';

const ONE_WORKER = ['--threads', '1'];
const NO_CACHES = ['--memory-cache', '0', '--cache-size', '0'];

const tile = (x) => tilePath('hills:42', [0, x, 0], 'height.png');
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const queued = async (daemon) => (await readMetrics(daemon)).queued_jobs;

test('50 equal requests share one generation, with no cache to help', async (t) => {
  const daemon = await serve(t, { args: [...ONE_WORKER, ...NO_CACHES] });
  const agent = new Agent({ keepAlive: true });
  await Promise.all(times(50, () => get(daemon, '/healthz', { agent })));
  const release = await holdWorker(daemon);

  // The one network thread reads these open connections before it answers a newer one.
  const calls = times(50, () => send(daemon, tile(0), { agent }));
  await Promise.all(calls.map((call) => call.sent));
  await get(daemon, '/healthz');
  const jobs = await queued(daemon);
  await release();

  const replies = await Promise.all(calls.map((call) => call.reply));
  agent.destroy();
  assert.equal(jobs, 1);
  assert.equal((await readMetrics(daemon)).generated_total, 1);
  const { body } = await get(daemon, tile(0));
  for (const reply of replies) assert.ok(reply.body.equals(body));
});

test('a full queue refuses new work, while health and memory hits go on', async (t) => {
  const daemon = await serve(t, { args: ONE_WORKER });
  await get(daemon, tile(-1));
  const release = await holdWorker(daemon);

  const replies = times(300, (x) => request(daemon, tile(x)));
  const refusal = await Promise.race(replies);
  const source = await sourceOf(daemon, tile(-1));
  await get(daemon, '/healthz');
  await release();

  assertProblem(refusal, 503, /busy/);
  assert.equal(refusal.headers['retry-after'], '1');
  assert.equal(source, 'memory');
  assert.deepEqual(new Set((await Promise.all(replies)).map((r) => r.status)), new Set([200, 503]));
});

for (const signal of ['SIGTERM', 'SIGINT'])
  test(`${signal} lets accepted requests finish, and keeps their tiles`, async (t) => {
    const daemon = await serve(t, { args: ONE_WORKER });
    const release = await holdWorker(daemon);
    const waiting = times(5, (x) => get(daemon, tile(x)));
    await until(async () => (await queued(daemon)) === 5);

    const exit = daemon.stop(signal);
    await until(() => daemon.log().includes('stopping'));
    assert.equal((await release()).status, 200);
    await Promise.all(waiting);
    assert.equal(await exit, 0);
    assert.equal(await sourceOf(await serve(t, { data: daemon.data }), tile(4)), 'disk');
  });

test('a client that leaves does not take the others with it', async (t) => {
  const daemon = await serve(t, { args: [...ONE_WORKER, ...NO_CACHES] });
  const release = await holdWorker(daemon);
  const agent = new Agent();
  const leaver = request(daemon, tile(0), { agent });
  await until(async () => (await queued(daemon)) === 1);

  const follower = get(daemon, tile(0));
  agent.destroy();
  await assert.rejects(leaver);
  await release();
  assert.ok((await follower).body.equals((await get(daemon, tile(0))).body));
});
