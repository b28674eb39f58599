// What happens to requests while the only worker is busy.
import assert from 'node:assert/strict';
import { Agent } from 'node:http';
import { test } from 'node:test';
import { serve, until } from './support/fixtures.mjs';
import { holdWorker, serveGated, stopAt } from './support/gates.mjs';
import { assertProblem, get, post, request, send, sourceOf } from './support/http.mjs';
import { readMetrics } from './support/metrics.mjs';
import { AUTHORIZED } from './support/saved.mjs';
import { tilePath } from './support/tiles.mjs';

const ONE_WORKER = ['--threads', '1'];
const NO_CACHES = ['--memory-cache', '0', '--cache-size', '0'];

const tile = (x) => tilePath('hills:42', [0, x, 0], 'height.png');
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const queued = async (daemon) => (await readMetrics(daemon)).queued_jobs;

test('50 equal requests share one generation, with no cache to help', async (t) => {
  const daemon = await serveGated(t, { args: [...ONE_WORKER, ...NO_CACHES] });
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

test('a burst waits for its turn, however large it is', async (t) => {
  const daemon = await serveGated(t, { args: [...ONE_WORKER, '--queue-timeout', '600'] });
  const release = await holdWorker(daemon);
  const replies = times(600, (x) => get(daemon, tilePath('rugged:1', [0, x, 0], 'height.png')));
  await until(async () => (await queued(daemon)) === replies.length);
  await release();
  await Promise.all(replies);
});

test('a wait that is too long ends in 503, but not for hits, health or the token', async (t) => {
  const daemon = await serveGated(t, { args: [...ONE_WORKER, '--queue-timeout', '0.3'] });
  await get(daemon, tile(-1), { headers: AUTHORIZED });
  const release = await holdWorker(daemon, AUTHORIZED);
  const patient = get(daemon, tile(0), { headers: AUTHORIZED });

  for (const refusal of await Promise.all([0, 0, 0, 1].map((x) => request(daemon, tile(x))))) {
    assertProblem(refusal, 503, /busy/);
    assert.equal(refusal.headers['retry-after'], '1');
  }
  assert.equal(await sourceOf(daemon, tile(-1)), 'memory');
  await get(daemon, '/healthz');
  await release();
  await patient;
});

/** Queues the requests in order behind a busy worker, and gives their labels as they are answered. */
async function orderOf(daemon, requests) {
  const release = await holdWorker(daemon);
  const order = [];
  const replies = [];
  for (const [label, ask] of requests) {
    replies.push(ask().then(({ status }) => order.push(status === 200 ? label : status)));
    await until(async () => (await queued(daemon)) === replies.length);
  }
  await release();
  await Promise.all(replies);
  return order;
}

test('requests with the token go first', { timeout: 60_000 }, async (t) => {
  const daemon = await serveGated(t, { args: ONE_WORKER });
  const release = await holdWorker(daemon);
  const without = times(20, (x) => get(daemon, tilePath('held', [0, x, 0], 'height.png')));
  await until(async () => (await queued(daemon)) === 20);
  const withToken = times(3, (x) => get(daemon, tile(x), { headers: AUTHORIZED }));
  await until(async () => (await queued(daemon)) === 23);

  // The worker stops again in the first of the others.
  const proceed = await stopAt(daemon, 'after FROM marks', release);
  await Promise.all(withToken);
  await proceed();
  await Promise.all(without);
});

test('a tile goes ahead of other kinds of work, and a short query ahead of long ones', async (t) => {
  const daemon = await serveGated(t, { args: ONE_WORKER });
  const ray = { origin: [0, 250, 0], direction: [1, 0, 0.3], max_distance: 3000 };
  const mesh = (x) => tilePath('hills:42', [0, x, 0], 'mesh.glb?error=0');
  const order = await orderOf(daemon, [
    ...times(3, (seed) => ['long', () => post(daemon, `/v1/worlds/alpine:${seed}/raycasts`, { rays: times(60, (k) => ({ ...ray, origin: [0, 2500, k * 500] })) })]),
    ...times(12, (x) => ['mesh', () => request(daemon, mesh(x))]),
    ['short', () => post(daemon, '/v1/worlds/hills:42/points', { points: [[0, 0]] })],
    ['tile', () => request(daemon, tile(0))],
  ]);
  assert.ok(order.indexOf('tile') < 10 && order.indexOf('short') < order.indexOf('long'), order.join());
});

test('the work of a client that has gone is dropped', async (t) => {
  const daemon = await serveGated(t, { args: [...ONE_WORKER, '--queue-timeout', '600'] });
  const release = await holdWorker(daemon);
  const agent = new Agent();
  const paths = [tile(0), '/v1/worlds/hills:42/region/height.png?width=9&height=9'];
  const gone = paths.map((path) => assert.rejects(request(daemon, path, { agent })));
  await until(async () => (await queued(daemon)) === paths.length);

  agent.destroy();
  await Promise.all(gone);
  await until(async () => (await queued(daemon)) === 0);
  await release();
  assert.equal((await readMetrics(daemon)).generated_total, 0);
});

for (const signal of ['SIGTERM', 'SIGINT'])
  test(`${signal} lets accepted requests finish, and keeps their tiles`, async (t) => {
    const daemon = await serveGated(t, { args: [...ONE_WORKER, '--cache-size', '64M'] });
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
  const daemon = await serveGated(t, { args: [...ONE_WORKER, ...NO_CACHES] });
  const release = await holdWorker(daemon);
  const agent = new Agent();
  const leaver = request(daemon, tile(0), { agent });
  await until(async () => (await queued(daemon)) === 1);

  const follower = get(daemon, tile(0));
  agent.destroy();
  await assert.rejects(leaver);
  await until(async () => (await readMetrics(daemon)).connections === 3);
  await release();
  assert.ok((await follower).body.equals((await get(daemon, tile(0))).body));
});
