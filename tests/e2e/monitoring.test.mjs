// What an operator sees: metrics and the log.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { test } from 'node:test';
import { ROOT } from './daemon.mjs';
import { serve } from './support/fixtures.mjs';
import { get, request } from './support/http.mjs';
import { readMetrics } from './support/metrics.mjs';
import { tilePath } from './support/tiles.mjs';

const TILE = tilePath('rugged:1', [0, 0, 0], 'height.f32');
const LOG_LINE = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ (info|warning) \P{Cc}+$/u;

const promtool = (input) =>
  spawnSync('promtool', ['check', 'metrics'], { input, encoding: 'utf8' });

/** Stops the daemon, so that its log is whole. */
async function logLines(daemon) {
  await daemon.stop();
  const lines = daemon.log().trimEnd().split('\n');
  for (const line of lines) assert.match(line, LOG_LINE);
  return lines;
}

/** Sends a request line that no HTTP client would, one byte for each letter. */
function sendRaw(daemon, line) {
  const { hostname, port } = new URL(daemon.url);
  const socket = connect(port, hostname);
  socket.write(`${line} HTTP/1.0\r\n\r\n`, 'latin1');
  return socket.toArray();
}

test('promtool accepts /metrics, and the manual explains each of them', async (t) => {
  const daemon = await serve(t);
  for (const path of [TILE, TILE, '/nothing']) await request(daemon, path);
  const text = (await get(daemon, '/metrics')).body.toString();

  const { status, stderr, error } = promtool(text);
  assert.equal(status, 0, error ?? stderr);
  assert.notEqual(promtool(text.replaceAll('_total', '')).status, 0);

  const manual = readFileSync(join(ROOT, 'docs/operating.md'), 'utf8');
  for (const [, name] of text.matchAll(/^# TYPE terraind_(\S+)/gm))
    assert.ok(manual.includes(`\`${name}\``), `docs/operating.md should mention ${name}`);
});

test('replies are counted by their status, and timed by the cache that answered', async (t) => {
  const daemon = await serve(t);
  for (const path of [TILE, TILE, TILE, '/nothing']) await request(daemon, path);
  const metrics = await readMetrics(daemon);
  assert.equal(metrics['requests_total{code="200"}'], 3);
  assert.equal(metrics['requests_total{code="404"}'], 1);

  for (const [cache, count] of Object.entries({ miss: 1, memory: 2, disk: 0, none: 1 })) {
    const of = (part) =>
      Object.keys(metrics)
        .filter((name) => name.startsWith(`request_duration_seconds_${part}{cache="${cache}"`))
        .map((name) => metrics[name]);
    const buckets = of('bucket');
    assert.deepEqual(
      buckets,
      [...buckets].sort((a, b) => a - b),
    );
    assert.deepEqual([buckets.at(-1), ...of('count'), of('sum')[0] > 0], [count, count, count > 0]);
  }
});

test('requests are logged only with --access-log, one line each and without the token', async (t) => {
  const env = { TERRAIND_TOKEN: 'open-sesame' };
  const [quiet, talkative] = [
    await serve(t, { env }),
    await serve(t, { env, args: ['--access-log'] }),
  ];
  for (const daemon of [quiet, talkative]) {
    await get(daemon, TILE);
    await get(daemon, TILE);
    await get(daemon, '/v1/worlds', { headers: { authorization: 'Bearer open-sesame' } });
  }
  const requestsIn = async (daemon) =>
    (await logLines(daemon)).flatMap((line) => /info (GET .*) \d+\.\d+ms$/.exec(line)?.[1] ?? []);

  assert.deepEqual(await requestsIn(quiet), []);
  assert.deepEqual(await requestsIn(talkative), [
    `GET ${TILE} 200 ${33 * 33 * 4} miss`,
    `GET ${TILE} 200 ${33 * 33 * 4} memory`,
    'GET /v1/worlds 200 14 none',
  ]);
  assert.doesNotMatch(talkative.log(), /sesame/);
});

test("a client's text cannot add a line to the log, or steer a terminal", async (t) => {
  const daemon = await serve(t, { args: ['--access-log'] });
  const logged = {
    'GET /a%0d%0ab': 'GET /a%0d%0ab 400',
    'GET /%s%n': 'GET /%s%n 400',
    'GET /\x1b[2J\x07\x7f': 'GET /\\x1b[2J\\x07\\x7f 400',
    'GET /\xc2\x9b2J': 'GET /\\xc2\\x9b2J 400',
    'GET /\x9b2J\xff': 'GET /\\x9b2J\\xff 400',
    'GET /\xc3\x86\xe2\x82\xac\xe2\x82': 'GET /Æ€\\xe2\\x82 400',
    'G\x1bT /': 'G\\x1bT / 405',
    [`${'M'.repeat(2000)} /`]: 'MMM / 405',
    [`GET /${'x'.repeat(2000)}`]: 'xxx 400',
  };
  for (const line of Object.keys(logged)) await sendRaw(daemon, line);

  const lines = (await logLines(daemon)).filter((line) => !/listening on|stopping/.test(line));
  assert.equal(lines.length, Object.keys(logged).length, lines.join('\n'));
  Object.values(logged).forEach((text, n) => assert.ok(lines[n].includes(text), lines[n]));
});
