// A database that is away, frozen or wrong, and nodes that are killed.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { run, temporaryFolder } from '../e2e/daemon.mjs';
import { save, until } from '../e2e/support/fixtures.mjs';
import { assertProblem, get, getJson, request } from '../e2e/support/http.mjs';
import { readMetrics } from '../e2e/support/metrics.mjs';
import { PASSWORD } from '../e2e/support/postgresql.mjs';
import * as saved from '../e2e/support/saved.mjs';
import { tilePath } from '../e2e/support/tiles.mjs';
import { PREFIX } from '../e2e/support/proxy.mjs';
import { server, startCluster, startNodes } from './cluster.mjs';

const { FLAT, ask, edit, makeWorld, raise, worldPath } = saved;
const TILE = tilePath('w', [0, 0, 0], 'height.f32');
const isReady = (node) => until(async () => (await request(node, '/readyz')).status === 200);

async function assertAway(node) {
  for (const reply of [
    await request(node, TILE),
    await saved.tryEdits(node, 'w', [raise(0, 0, 1)]),
    await ask(node, 'GET', '/v1/worlds'),
    await request(node, '/readyz'),
  ]) {
    assertProblem(reply, 503, /database is away/);
    assert.equal(reply.headers['retry-after'], '1');
  }
  await get(node, '/healthz');
  await get(node, tilePath('hills:1', [0, 0, 0], 'height.png'));
}

for (const [how, leave, comeBack] of [
  ['killed', () => server.kill(), () => server.restart()],
  ['frozen', () => server.signal('SIGSTOP'), () => server.signal('SIGCONT')],
])
  test(`while the database is ${how}, even a cached tile gets 503, and then all goes on`, async (t) => {
    const { nodes: [node], startNode } = await startNodes(t, 1);
    await makeWorld(node, 'w', FLAT);
    await edit(node, 'w', raise(0, 0, 1));
    await get(node, TILE);
    const { cursor } = await getJson(node, worldPath('w'));
    const poll = request(node, worldPath('w', `/changes?wait=60&cursor=${cursor}`));
    await until(async () => (await readMetrics(node)).waiting_requests === 1);

    await leave();
    let latecomer;
    try {
      await assertAway(node);
      assertProblem(await poll, 503, /database is away/);
      await assertAway((latecomer = await startNode()));
    } finally {
      comeBack();
    }
    await Promise.all([node, latecomer].map(isReady));
    assert.equal((await edit(latecomer, 'w', raise(0, 0, 1))).revision, 2);
    assert.equal((await get(node, TILE)).body.readFloatLE(0), 12);
    assert.match(node.log(), /warning .*saved worlds get 503[^]*the database is back/);
    assert.ok(![node, latecomer].some(({ log }) => log().includes(PASSWORD)));
  });

test('tables that vanish are not made again, and restored ones bring back no deleted token', async (t) => {
  const { nodes: [node], url } = await startNodes(t, 1);
  await makeWorld(node, 'w', FLAT);
  const [ada, bob] = [await saved.makeToken(node, 'w', { author: 'a' }), await saved.makeToken(node, 'w', { author: 'b' })];
  const statusOf = async ({ token }) => (await request(node, TILE, { headers: { authorization: `Bearer ${token}` } })).status;
  await ask(node, 'DELETE', worldPath('w', `/tokens/${bob.id}`));
  assert.equal(await statusOf(ada), 200);
  server.sql(url, 'UPDATE terraind.worlds SET revocation = 0');
  await ask(node, 'DELETE', worldPath('w', `/tokens/${ada.id}`));
  assert.equal(await statusOf(ada), 401);

  server.sql(url, 'ALTER SCHEMA terraind RENAME TO aside');
  await assertAway(node);
  await sleep(500);
  await assertAway(node);
  server.sql(url, 'ALTER SCHEMA aside RENAME TO terraind');
  await isReady(node);
});

test('a node that started before its database logs that the password is wrong', async (t) => {
  const url = server.createDatabase().replace(PASSWORD, `${PASSWORD}x`);
  await server.kill();
  const { nodes: [node] } = await startNodes(t, 1, [], url).finally(() => server.restart());
  await until(() => node.log().includes('password authentication failed'));
  await sleep(600);
  assert.equal(node.log().match(/password authentication failed/g).length, 1);
});

test('a mistake in the setting is named, and the password never is', () => {
  const url = server.createDatabase();
  const newer = server.createDatabase();
  server.sql(newer, 'CREATE SCHEMA terraind; CREATE TABLE terraind.format AS SELECT 3::bigint AS version');
  const folder = temporaryFolder();
  for (const [args, message] of [
    [['--database', url.replace(PASSWORD, `${PASSWORD}x`)], /password authentication failed/],
    [['--database', `${url}x`], /does not exist/],
    [['--database', newer], /has format 3, but this terraind reads 2/],
    [['--database', url.replace(PASSWORD, `a@${PASSWORD}`)], /write @ .* as %40/],
    [['--database', url.replace(PASSWORD, `${PASSWORD}/a`)], /write @ .* as %40/],
    [['--database', url.replace(PASSWORD, `${PASSWORD}%zz`)], /write @ .* as %40/],
    [['--database', url.replace('postgresql', 'mysql')], /must be a URL that starts with postgresql:/],
    [['--database', `${url}?sslmod=x`], /parameter: "sslmod"/],
    [['--simd', url], /postgresql:..terraind:\*/],
    [[`--databse=${url}`], /--database/],
    [['--database-file', url], /database_file/],
    [['--database-file', save(folder, 'both', url), '--database', url], /not both/],
    [['--config', save(folder, 'c.json', `{"database": "${url}\n"}`)], /c\.json/],
  ]) {
    const { status, stderr } = run(['--listen', '127.0.0.1:0', '--data', folder, ...args], { timeout: 20_000 });
    assert.ok(status > 0, stderr);
    assert.match(stderr, message);
    assert.ok(!stderr.includes(PASSWORD), stderr);
  }
});

test('the URL may come from a file, and without one libpq is not loaded', async (t) => {
  const file = save(temporaryFolder(), 'url', `\ufeff${server.createDatabase()}\r\n`);
  const loadsLibpq = async (args) => {
    const node = await saved.serveSaved(t, { args });
    await makeWorld(node, 'w', FLAT);
    return readFileSync(`/proc/${node.pid}/maps`, 'utf8').includes('libpq');
  };
  assert.deepEqual([await loadsLibpq(['--database-file', file]), await loadsLibpq([])], [true, false]);
});

test('behind nginx, 200 kills lose and double no edit, and no reader sees the past', async (t) => {
  const { proxy: front, nodes, restart } = await startCluster(t, '0');
  const names = ['a', 'b'];
  const pathOf = (name, rest) => PREFIX + worldPath(name, rest);
  const recipe = { ...FLAT, range: [-100, 9000] };
  for (const name of names) assert.equal((await ask(front, 'PUT', pathOf(name), { recipe })).status, 201);

  // Each batch lifts two places by 1/16 m, so a tile's heights tell its revision, and half a batch.
  const edits = [raise(0, 0, 1 / 16), raise(12, 12, 1 / 16)];
  const acknowledged = { a: [], b: [] };
  const shown = { a: 0, b: 0 };
  let [isDone, reads] = [false, 0];
  async function patiently(send) {
    for (; ; await sleep(5)) {
      const reply = await send().catch(() => ({ status: 502 }));
      if (reply.status !== 502 && reply.status !== 503) return reply;
    }
  }

  // One writer of each world goes past nginx, to a node that changes with every try.
  async function write(name, id, route, prefix) {
    for (let n = 0; !isDone; n++) {
      const headers = { 'idempotency-key': `${id}-${n}` };
      const reply = await patiently(() => ask(route(), 'POST', prefix + worldPath(name, '/edits'), { edits }, headers));
      const { revision } = saved.jsonOf(reply);
      acknowledged[name].push(revision);
      shown[name] = Math.max(shown[name], revision);
    }
  }
  async function read(name) {
    for (let last; !isDone; reads++) {
      const least = shown[name];
      const path = pathOf(name, `/tiles/0/0/0/height.f32?_=${reads}`);
      const reply = await patiently(() => request(front, path, { headers: last && { 'if-none-match': last.headers.etag } }));
      if (reply.status !== 304) last = reply;
      assert.equal(last.status, 200, `${last.body}`);
      const revision = Number(reply.headers['x-revision']);
      assert.ok(revision >= least, `${revision} came after ${least}`);
      assert.deepEqual([0, 12 * 18].map((at) => last.body.readFloatLE(4 * at)), Array(2).fill(10 + revision / 16));
      shown[name] = Math.max(shown[name], revision);
      await sleep(2);
    }
  }
  const random = saved.seededRandom('kills');
  const anyNode = () => nodes[Math.floor(random(0, 3))];
  const clients = Promise.all(
    names.flatMap((name) => [write(name, 0, () => front, PREFIX), write(name, 1, anyNode, ''), read(name), read(name)]),
  );
  clients.catch(() => (isDone = true));

  const moments = saved.seededRandom('moments');
  for (let kill = 0; kill < 200 && !isDone; kill++) {
    const before = shown.a + shown.b;
    await until(() => isDone || shown.a + shown.b > before);
    await sleep(moments(0, 10));
    if (kill % 10 === 9) {
      await server.kill();
      server.restart();
    } else {
      const victim = Math.floor(moments(0, 3));
      await nodes[victim].stop('SIGKILL');
      nodes[victim] = await restart(victim);
    }
  }
  isDone = true;
  await clients;

  t.diagnostic(`${shown.a + shown.b} edits and ${reads} reads`);
  for (const name of names) {
    const revisions = acknowledged[name].sort((a, b) => a - b);
    assert.deepEqual(revisions, revisions.map((_, k) => k + 1));
    const { body } = await patiently(() => request(front, pathOf(name)));
    assert.equal(JSON.parse(body).revision, revisions.length);
  }
});
