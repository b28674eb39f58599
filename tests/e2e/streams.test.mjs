// Regions and exports that are slow, cut short, or under way when the server stops.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import http from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { test } from 'node:test';
import { run, temporaryFolder } from './daemon.mjs';
import { until } from './support/fixtures.mjs';
import { get } from './support/http.mjs';
import { contentOf } from './support/png.mjs';
import {
  AUTHORIZED,
  FLAT,
  ask,
  edit,
  exportOf,
  makeWorld,
  raise,
  serveSaved,
  worldPath,
} from './support/saved.mjs';

const LARGE_REGION = worldPath('w', '/region/height.f32?width=4000&height=2000');

/** Resolves to a reply whose body is not read until `toArray` is called. */
async function begin(daemon, path, headers) {
  const [incoming] = await once(http.get(daemon.url + path, { agent: false, headers }), 'response');
  assert.equal(incoming.statusCode, 200);
  return incoming;
}

const finish = async (incoming) => Buffer.concat(await incoming.toArray());

/** As nginx asks by default. */
async function getAsHttp10(daemon, path) {
  const { hostname, port } = new URL(daemon.url);
  const socket = connect(port, hostname);
  socket.write(`GET ${path} HTTP/1.0\r\nAuthorization: ${AUTHORIZED.authorization}\r\n\r\n`);
  const whole = await finish(socket);
  const split = whole.indexOf('\r\n\r\n');
  const length = /^content-length: (\d+)/im.exec(whole.subarray(0, split))?.[1];
  return { length: Number(length), body: whole.subarray(split + 4) };
}

test('over HTTP/1.0 every stream states its length, so that a cut shows', async (t) => {
  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'w', 'hills');
  for (let k = 0; k < 4; k++) await edit(daemon, 'w', ...Array(1000).fill(raise(9, 9, 0.001)));

  for (const rest of [
    '/export',
    '/region/height.png?width=300&height=600&min=auto',
    '/region/color.png?width=8193&height=65',
    '/region/normal.png?width=30&height=30',
    '/region/height.r16?width=300&height=600',
  ]) {
    const { length, body } = await getAsHttp10(daemon, worldPath('w', rest));
    const usual = await get(daemon, worldPath('w', rest), { headers: AUTHORIZED });
    assert.equal(length, body.length, rest);
    assert.ok(Buffer.from(contentOf(body)).equals(Buffer.from(contentOf(usual.body))), rest);
  }
});

test('an export that is cut anywhere does not import, and its lines can be sent again', async (t) => {
  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'w', FLAT);
  for (const metres of [1, 2, 3]) await edit(daemon, 'w', raise(0, 0, metres));
  const whole = await exportOf(daemon, 'w');
  const lines = `${whole}`.trimEnd().split('\n');
  const importOf = (input) => run(['import', 'w', '-', '--data', temporaryFolder()], { input });

  for (let kept = 1; kept < lines.length; kept++) {
    const { status, stderr } = importOf(`${lines.slice(0, kept).join('\n')}\n`);
    assert.equal(status, 1);
    assert.match(stderr, new RegExp(`cut short: it ends after ${kept - 1} of the 3 batches`));
  }
  assert.equal(importOf(whole.subarray(0, -2)).status, 1);
  assert.equal(importOf(whole).status, 0);

  const [start, ...batches] = lines.map((line) => JSON.parse(line));
  assert.equal((await ask(daemon, 'PUT', worldPath('again'), start)).status, 201);
  for (const { edits } of batches) await edit(daemon, 'again', ...edits);
  assert.deepEqual(await exportOf(daemon, 'again'), whole);
});

for (const [size, radius] of [
  ['a few', 20],
  ['many', 256],
])
  test(`slow downloads show one moment of ${size} edits, and let the WAL start over`, async (t) => {
    const daemon = await serveSaved(t);
    const wide = (x, z) => ({ ...raise(x, z, 0.1), radius });
    await makeWorld(daemon, 'w', FLAT);
    for (const x of [300, 900, 1500, 2100, 2700, 3300]) await edit(daemon, 'w', wide(x, 1700));
    for (let k = 0; k < 80; k++) await edit(daemon, 'w', ...Array(1000).fill({ ...raise(9, 9, 1e-4), radius: 1 }));
    const expected = [(await get(daemon, LARGE_REGION)).body, await exportOf(daemon, 'w')];
    const slow = [
      await begin(daemon, LARGE_REGION),
      await begin(daemon, worldPath('w', '/export'), AUTHORIZED),
    ];

    let longestWal = 0;
    for (let k = 0; k < 40; k++) {
      await edit(daemon, 'w', { ...wide(300, 1700), radius: 256 });
      longestWal = Math.max(longestWal, statSync(join(daemon.data, 'worlds.db-wal')).size);
    }
    assert.ok(longestWal < 20e6, `the WAL reached ${longestWal} bytes`);
    for (const k of [0, 1]) assert.ok((await finish(slow[k])).equals(expected[k]));
  });

test('a stream that has begun is finished after SIGTERM', async (t) => {
  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'w', FLAT);
  const region = await begin(daemon, LARGE_REGION);
  const exit = daemon.stop();
  await until(() => daemon.log().includes('stopping'));
  assert.equal((await finish(region)).length, 4 * 4000 * 2000);
  assert.equal(await exit, 0);
});
