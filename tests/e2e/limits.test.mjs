// Clients that are slow, idle, greedy or gone, and a server that goes on serving the others.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { connect } from 'node:net';
import { test } from 'node:test';
import { BINARY } from './daemon.mjs';
import { serve, until } from './support/fixtures.mjs';
import { assertProblem, get, post, request, send } from './support/http.mjs';
import { readMetrics, untilNothingIsInFlight } from './support/metrics.mjs';
import { inContainer, skip } from './support/mounts.mjs';
import { FLAT, ask, edit, exportOf, makeWorld, raise, serveSaved } from './support/saved.mjs';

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

const PATIENT = ['--client-timeout', '600', '--queue-timeout', '600'];
const largeMesh = (x) => `${WORLD}/tiles/0/${x}/0/mesh.glb?error=0&shading=flat&tangents=1`;
const UNFINISHED_BODY =
  `POST ${WORLD}/points HTTP/1.1\r\nHost: test\r\nContent-Length: 8000000\r\n\r\n${' '.repeat(99_999)}`;

/** Waits until some of the greedy requests have taken their share, and the rest wait for it. */
async function assertOthersAreServed(daemon) {
  await until(async () => {
    const now = await readMetrics(daemon);
    return now.queued_jobs > 0 && now.in_flight_bytes > 40e6;
  });
  for (const source of ['miss', 'memory']) assert.equal((await get(daemon, TILE)).headers['x-cache'], source);
  assert.equal((await post(daemon, `${WORLD}/points`, { points: [[0, 0]] })).status, 200);
  await get(daemon, `${WORLD}/region/height.f32?width=9&height=9`);
  await makeWorld(daemon, 'w', FLAT);
  await exportOf(daemon, 'w');
  assert.ok((await metric(daemon, 'in_flight_bytes')) < 100e6);
}

for (const [what, count, text] of [
  ['meshes that nobody reads', 16, (k) => head(largeMesh(k))],
  ['regions that nobody reads', 80, () => head(`${WORLD}/region/height.f32?width=8193&height=8193`)],
  ['bodies that never end', 110, () => UNFINISHED_BODY],
])
  test(`${what} hold up only their like`, async (t) => {
    const daemon = await serveSaved(t, { args: ['--threads', '2', ...PATIENT] });
    const sockets = await Promise.all(times(count, (k) => dial(t, daemon, text(k))));
    await assertOthersAreServed(daemon);
    for (const socket of sockets) socket.resetAndDestroy();
    await untilNothingIsInFlight(daemon);
  });

test('a client that does not read loses its share to one that waits for it', async (t) => {
  const daemon = await serve(t, { args: ['--client-timeout', '3', '--queue-timeout', '600'] });
  await Promise.all(times(2, (x) => dial(t, daemon, head(largeMesh(x)))));
  await until(async () => (await metric(daemon, 'generated_total')) === 2);
  await get(daemon, largeMesh(99));
  assert.ok((await metric(daemon, 'slow_clients_total')) > 0);
});

test('more large queries than there is room for are all answered, in chunks too', async (t) => {
  const daemon = await serve(t, { args: ['--threads', '2', ...PATIENT] });
  const body = JSON.stringify({ points: times(2000, (k) => [k / 99, 0]) }).padEnd(7e6);
  const chunked = (k) => (k % 2 ? { 'transfer-encoding': 'chunked' } : {});
  const query = (k) => get(daemon, `${WORLD}/points`, { method: 'POST', body, headers: chunked(k) });
  for (const reply of await Promise.all(times(12, query)))
    assert.equal(JSON.parse(reply.body).points.length, 2000);
});

test('a request that a new recipe sends back to its start gives up its memory', async (t) => {
  const daemon = await serveSaved(t, { args: ['--threads', '1', ...PATIENT] });
  await makeWorld(daemon, 'w', FLAT);
  const holder = await dial(t, daemon, UNFINISHED_BODY);
  await until(async () => (await metric(daemon, 'in_flight_bytes')) > 0);

  // Once the one worker has answered a later query, the route can only be waiting for memory.
  const route = request(daemon, '/v1/worlds/w/route?from=0,0&to=90,0');
  await until(async () => (await metric(daemon, 'queued_jobs')) === 1);
  await post(daemon, `${WORLD}/points`, { points: [[0, 0]] });
  assert.equal((await ask(daemon, 'PATCH', '/v1/worlds/w', { recipe: { ...FLAT, sea_level: -5 } })).status, 200);
  holder.resetAndDestroy();

  await untilNothingIsInFlight(daemon);
  const { status, headers } = await route;
  assert.deepEqual([status, headers['x-revision']], [200, '1']);
});

test('with 256 descriptors, requests wait and none fails', async (t) => {
  const command = ['prlimit', '--nofile=256:256', BINARY];
  const daemon = await serveSaved(t, { command, args: ['--threads', '8', ...PATIENT] });
  await makeWorld(daemon, 'w', 'rugged');
  await edit(daemon, 'w', raise(0, 0, 1));
  const paths = (k) => [
    '/v1/worlds/w/region/height.f32?width=300&height=600',
    `/v1/worlds/w/tiles/0/${k}/0/color.png`,
    `/v1/worlds/rugged:${k}`,
  ];
  await Promise.all(times(200, paths).flat().map((path) => get(daemon, path)));
});

test("a container's limits size the workers and the memory cache", { skip }, async (t) => {
  for (const [processors, bytes] of [
    [0.5, 8e9],
    [64, 128e6],
    [64, 256e6],
  ])
    assert.match((await serve(t, { command: inContainer(processors, bytes) })).log(), / 1 workers/);

  const daemon = await serve(t, { command: inContainer(1, 64e6) });
  for (let x = 0; x < 40; x++) await get(daemon, `${WORLD}/tiles/0/${x}/0/height.f32`);
  assert.ok((await metric(daemon, 'memory_cache_bytes')) <= 8e6);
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
  const calls = times(12, () => send(daemon, `${WORLD}/raycasts`, options));
  await until(async () => (await metric(daemon, 'queued_jobs')) >= calls.length - 1);

  const exit = daemon.stop();
  const statuses = (await Promise.all(calls.map((call) => call.reply))).map((r) => r.status);
  assert.equal(await exit, 0);
  assert.ok(statuses.includes(503), statuses.join());
});
