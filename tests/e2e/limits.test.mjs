// Clients that are slow, idle, greedy or gone, and a server that goes on serving the others.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { connect } from 'node:net';
import { test } from 'node:test';
import { holdWorker, serve, until } from './support/fixtures.mjs';
import { assertProblem, get, post, request, send } from './support/http.mjs';
import { readMetrics } from './support/metrics.mjs';

const WORLD = '/v1/worlds/hills:42';
const TILE = `${WORLD}/tiles/0/0/0/height.png`;
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const metric = async (daemon, name) => (await readMetrics(daemon))[name];
const head = (path) => `GET ${path} HTTP/1.1\r\nHost: test\r\n\r\n`;

/** A connection that sends some text and, unless it is told to, reads nothing. */
async function dial(t, daemon, text = '') {
  const { hostname, port } = new URL(daemon.url);
  const socket = connect(port, hostname).on('error', () => {});
  t.after(() => socket.destroy());
  await once(socket, 'connect');
  socket.write(text);
  return socket;
}

/** All that the server says until it closes the connection. */
function hear(socket) {
  let text = '';
  socket.on('data', (part) => (text += part));
  return new Promise((resolve) => socket.on('close', () => resolve(text)));
}

for (const [what, start] of [
  ['head', `GET ${TILE} HTTP/1.1\r\nX-Slow: `],
  ['body', `POST ${WORLD}/points HTTP/1.1\r\nHost: test\r\nContent-Length: 9000\r\n\r\n`],
])
  test(`a ${what} that trickles in is refused with 408`, async (t) => {
    const daemon = await serve(t, { args: ['--client-timeout', '0.5'] });
    const socket = await dial(t, daemon, start);
    const drip = setInterval(() => socket.write(' '), 20);
    const answer = await hear(socket);
    clearInterval(drip);
    assert.match(answer, /^HTTP\/1.1 408 .*took too long to send/s);
  });

test('idle and vanished clients give their connections back', async (t) => {
  const daemon = await serve(t, { args: ['--client-timeout', '0.5'] });
  const idle = await dial(t, daemon);
  for (let i = 0; i < 20; i++) (await dial(t, daemon, 'GET /healthz HT')).end();
  assert.equal(await hear(idle), '');
  await until(async () => (await metric(daemon, 'connections')) === 1);
});

test('a crowd of idle clients cannot keep another out', async (t) => {
  const daemon = await serve(t, { args: ['--max-connections', '16', '--client-timeout', '5'] });
  const crowd = await Promise.all(times(24, () => dial(t, daemon, 'GET /healthz HTTP/1.1\r\n')));
  await get(daemon, TILE);
  assert.ok((await metric(daemon, 'slow_clients_total')) < crowd.length);
});

test('replies that nobody reads share a budget, and lose it to those who do', async (t) => {
  const daemon = await serve(t, { args: ['--memory-cache', '0', '--cache-size', '0'] });
  const large = (x) => `${WORLD}/tiles/0/${x}/0/mesh.glb?error=0&shading=flat&tangents=1`;
  const sockets = await Promise.all(times(16, (x) => dial(t, daemon, head(large(x)))));

  let most = 0;
  await until(async () => {
    const now = await readMetrics(daemon);
    most = Math.max(most, now.in_flight_bytes);
    return now.generated_total === sockets.length && now.slow_clients_total > 0;
  });
  assert.ok(most > 190e6 && most < 300e6, `${most} bytes were in flight`);
  await until(async () => (await request(daemon, large(99))).status === 200);

  for (const socket of sockets) socket.destroy();
  await until(async () => (await metric(daemon, 'in_flight_bytes')) === 0);
});

test('only so many regions stream at once, and they leave a worker to the tiles', async (t) => {
  const daemon = await serve(t, { args: ['--threads', '2', '--client-timeout', '600'] });
  const region = `${WORLD}/region/height.f32?width=8193&height=8193`;
  const readers = await Promise.all(times(64, () => dial(t, daemon, head(region))));

  await get(daemon, TILE);
  assertProblem(await request(daemon, region, { method: 'GET' }), 503, /busy/);
  for (const socket of readers) socket.destroy();
  const small = `${WORLD}/region/height.f32?width=9&height=9`;
  await until(async () => (await request(daemon, small)).status === 200);
});

test('a tile goes ahead of the queries that wait before it', async (t) => {
  const daemon = await serve(t, { args: ['--threads', '1'] });
  const release = await holdWorker(daemon);
  const body = JSON.stringify({ points: times(400, (i) => [i * 100, 0]) });
  const order = [];

  const queries = times(30, () => post(daemon, `${WORLD}/points`, body));
  queries.forEach((reply) => reply.then(() => order.push('points')));
  await until(async () => (await metric(daemon, 'queued_jobs')) === queries.length);
  const tile = get(daemon, TILE).then(() => order.push('tile'));
  await until(async () => (await metric(daemon, 'queued_jobs')) > queries.length);

  await release();
  await Promise.all([tile, ...queries]);
  assert.ok(order.indexOf('tile') < queries.length / 2, order.join());
});

test('bodies past the limits are refused, and name them', async (t) => {
  const daemon = await serve(t);
  const points = `${WORLD}/points`;
  assertProblem(await post(daemon, points, ' '.repeat(9 << 20)), 413, /8388608 bytes/);
  assertProblem(await post(daemon, points, '['.repeat(33)), 400, /more than 32 deep/);
  assertProblem(await post(daemon, points, `[${'0,'.repeat(400_001)}0]`), 400, /400000 values/);

  const chunked = { method: 'POST', headers: { 'transfer-encoding': 'chunked' } };
  assertProblem(await request(daemon, points, { ...chunked, body: ' '.repeat(9 << 20) }), 413, /./);

  const announced = `POST ${points} HTTP/1.1\r\nHost: test\r\nContent-Length: 99999999999\r\n\r\n`;
  assert.match(await hear(await dial(t, daemon, announced)), /^HTTP\/1.1 413 /);
  assert.equal(await metric(daemon, 'in_flight_bytes'), 0);
});

test('SIGTERM refuses what would take long, and exits with 0', async (t) => {
  const daemon = await serve(t, { args: ['--threads', '1'] });
  const ray = { origin: [0, 250, 0], direction: [1, 0, 0.3], max_distance: 1e5 };
  const options = { method: 'POST', body: JSON.stringify({ rays: times(10_000, () => ray) }) };
  const calls = times(4, () => send(daemon, `${WORLD}/raycasts`, options));
  await until(async () => (await metric(daemon, 'queued_jobs')) === calls.length - 1);

  const exit = daemon.stop();
  const statuses = (await Promise.all(calls.map((call) => call.reply))).map((r) => r.status);
  assert.equal(await exit, 0);
  assert.ok(statuses.filter((status) => status === 503).length >= 3, statuses.join());
});
