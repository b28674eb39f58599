// Following a world through `changes`.
import assert from 'node:assert/strict';
import { Agent } from 'node:http';
import { test } from 'node:test';
import { until } from './support/fixtures.mjs';
import { assertProblem, getJson, request } from './support/http.mjs';
import { readMetrics } from './support/metrics.mjs';
import {
  FLAT,
  ask,
  dig,
  edit,
  jsonOf,
  makeWorld,
  raise,
  serveSaved,
  worldPath,
} from './support/saved.mjs';

const changes = (daemon, name, query) => request(daemon, worldPath(name, `/changes?${query}`));
const cursorOf = async (daemon, name) => (await getJson(daemon, worldPath(name))).cursor;
const untilWaiting = (daemon, count) =>
  until(async () => (await readMetrics(daemon)).waiting_requests === count);

test('a client that was offline over a restart learns of each stroke since', async (t) => {
  const first = await serveSaved(t);
  await makeWorld(first, 'w', FLAT);
  await edit(first, 'w', raise(0, 0, 1));
  const cursor = await cursorOf(first, 'w');
  await edit(first, 'w', raise(50, 0, 1), dig([0, 0, 70], 3));
  await first.stop();

  const daemon = await serveSaved(t, { data: first.data });
  const entry = (target, min, max) => ({ revision: 2, target, bounds: { min, max }, removed: [] });
  const reply = await changes(daemon, 'w', `cursor=${cursor}&wait=60`);
  assert.equal(reply.headers['cache-control'], 'no-store');
  assert.deepEqual(jsonOf(reply), {
    changes: [
      entry('surface', [44, 8, -6], [56, 13, 6]),
      entry('volume', [-5, -5, 65], [5, 5, 75]),
    ],
    cursor: await cursorOf(daemon, 'w'),
    more: false,
  });
});

test('pages hold every change once, in order, and never part of a batch', async (t) => {
  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'w', FLAT);
  const batch = Array(1000).fill(raise(0, 0, 0.001));
  for (let k = 0; k < 7; k++) await edit(daemon, 'w', ...batch);

  const pages = [jsonOf(await changes(daemon, 'w', ''))];
  while (pages.at(-1).more)
    pages.push(jsonOf(await changes(daemon, 'w', `cursor=${pages.at(-1).cursor}`)));
  assert.ok(pages.length > 1 && pages.every((page) => page.changes.length % 1000 === 0));
  assert.deepEqual(
    pages.flatMap((page) => page.changes.map((change) => change.revision)),
    Array.from({ length: 7000 }, (_, k) => 1 + Math.floor(k / 1000)),
  );
});

test('waiting holds no worker, and an edit wakes those of its own world', async (t) => {
  const daemon = await serveSaved(t, { args: ['--threads', '1'] });
  for (const name of ['a', 'b']) await makeWorld(daemon, name, FLAT);
  const woken = Array.from({ length: 20 }, () => changes(daemon, 'a', 'wait=60'));
  const other = changes(daemon, 'b', 'wait=60');
  await untilWaiting(daemon, 21);

  const { bounds } = await edit(daemon, 'a', raise(0, 0, 1));
  for (const reply of await Promise.all(woken))
    assert.deepEqual(jsonOf(reply).changes[0].bounds, bounds);
  assert.equal((await readMetrics(daemon)).waiting_requests, 1);

  await ask(daemon, 'DELETE', worldPath('b'));
  assertProblem(await other, 404, /no saved world/);
});

// The time-out is only there to turn a wait that nothing ends into a failure.
test('no edit slips between a look and its wait', { timeout: 50_000 }, async (t) => {
  const daemon = await serveSaved(t, { args: ['--threads', '4'] });
  await makeWorld(daemon, 'w', FLAT);
  let cursor = await cursorOf(daemon, 'w');
  for (let revision = 1; revision <= 50; revision++) {
    const waiting = changes(daemon, 'w', `cursor=${cursor}&wait=60`);
    await edit(daemon, 'w', raise(0, 0, 1));
    const page = jsonOf(await waiting);
    assert.equal(page.changes[0].revision, revision);
    cursor = page.cursor;
  }
});

test('a wait ends with no change at its deadline, or when the server stops', async (t) => {
  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'w', FLAT);
  for (const name of ['w', 'hills:1']) {
    const cursor = await cursorOf(daemon, name);
    const reply = await changes(daemon, name, `cursor=${cursor}&wait=0.02`);
    assert.deepEqual(jsonOf(reply), { changes: [], cursor, more: false });
  }

  const waiting = ['w', 'w', 'hills:1'].map((name) => changes(daemon, name, 'wait=60'));
  await untilWaiting(daemon, 3);
  assert.equal(await daemon.stop(), 0);
  for (const reply of await Promise.all(waiting)) assert.deepEqual(jsonOf(reply).changes, []);
});

test('a cursor of another history gets 410, and what is no cursor 400', async (t) => {
  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'w', FLAT);
  const cursors = [await cursorOf(daemon, 'w')];
  await edit(daemon, 'w', raise(0, 0, 1));
  cursors.push(await cursorOf(daemon, 'w'));

  await ask(daemon, 'DELETE', worldPath('w'));
  await makeWorld(daemon, 'w', FLAT);
  await edit(daemon, 'w', raise(0, 0, 1));
  for (const name of ['w', 'hills:1'])
    for (const cursor of cursors)
      assertProblem(await changes(daemon, name, `cursor=${cursor}`), 410, /another history/);
  for (const query of ['cursor=1', 'cursor=x-y', 'wait=61'])
    assertProblem(await changes(daemon, 'w', query), 400, /cursor|wait/);
});

test('400 followers are all woken by an edit, and leave room for tiles', async (t) => {
  const daemon = await serveSaved(t, { args: ['--threads', '1'] });
  await makeWorld(daemon, 'w', FLAT);
  const followers = Array.from({ length: 400 }, () => changes(daemon, 'w', 'wait=60'));
  await untilWaiting(daemon, followers.length);

  await edit(daemon, 'w', raise(0, 0, 1));
  const tiles = followers.map((_, x) => request(daemon, worldPath('w', `/tiles/0/${x}/0/height.png`)));
  for (const reply of await Promise.all([...followers, ...tiles])) assert.equal(reply.status, 200);
});

test('a follower that has gone stops waiting', async (t) => {
  const daemon = await serveSaved(t);
  const agent = new Agent();
  const gone = assert.rejects(request(daemon, worldPath('hills:1', '/changes?wait=60'), { agent }));
  await untilWaiting(daemon, 1);
  agent.destroy();
  await gone;
  await until(async () => (await readMetrics(daemon)).connections === 1, 30_000);
});
