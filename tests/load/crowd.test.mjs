// 1,000 connections on loopback, against caches that are far smaller than what they ask for, while a
// saved world is edited. LOAD_SECONDS says for how long.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFileSync, readdirSync, statSync } from 'node:fs';
import { Agent } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { serve } from '../e2e/support/fixtures.mjs';
import { get, request } from '../e2e/support/http.mjs';
import { readMetrics, untilNothingIsInFlight } from '../e2e/support/metrics.mjs';
import { contentOf } from '../e2e/support/png.mjs';

const SECONDS = Number(process.env.LOAD_SECONDS ?? 60);
const CONNECTIONS = 1000;
const CACHE_BYTES = 4e6;
const PRODUCTS = [
  'height.png',
  'height.png?step=auto',
  'height.f32',
  'color.png',
  'materials.png',
  'mask.png?material=grass',
  'objects.json',
  'features.json',
  'collider.glb',
  'collider.glb?compression=meshopt',
  'rivers.json',
];
const AUTHORIZED = { authorization: 'Bearer load' };

const md5 = (bytes) => createHash('md5').update(contentOf(bytes)).digest('hex');
const paths = Array.from({ length: 300 }, (_, i) => {
  const world = ['hills:1', 'alpine:2', 'saved'][i % 3];
  return `/v1/worlds/${world}/tiles/${i % 2}/${i % 7}/${Math.floor(i / 30)}/${PRODUCTS[i % PRODUCTS.length]}`;
});

function cacheBytes(daemon) {
  const files = readdirSync(daemon.data).filter((name) => name.startsWith('cache.db'));
  const size = (name) => statSync(join(daemon.data, name), { throwIfNoEntry: false })?.size ?? 0;
  return files.reduce((sum, name) => sum + size(name), 0);
}

const write = (daemon, method, path, body) =>
  request(daemon, `/v1/worlds/${path}`, { method, headers: AUTHORIZED, body: JSON.stringify(body) });

test('a crowd gets no wrong byte and no error but 503, and the caches hold their caps', async (t) => {
  const caps = ['--cache-size', `${CACHE_BYTES}`, '--memory-cache', `${CACHE_BYTES}`];
  const daemon = await serve(t, { args: ['--threads', '4', ...caps], env: { TERRAIND_TOKEN: 'load' } });
  assert.equal((await write(daemon, 'PUT', 'saved', { recipe: 'hills', seed: 3 })).status, 201);
  const expected = [];
  for (const path of paths) expected.push(md5((await get(daemon, path)).body));

  const agent = new Agent({ keepAlive: true, maxSockets: Infinity, maxFreeSockets: Infinity });
  const end = Date.now() + SECONDS * 1000;
  const counts = { 200: 0, 503: 0 };
  let largestCache = 0;

  async function read(seed) {
    for (let state = seed + 1; Date.now() < end; ) {
      state = (state * 48271) % 2147483647;
      const i = Math.floor(((state % 1000) / 1000) ** 2 * paths.length);
      const reply = await request(daemon, paths[i], { agent });
      assert.ok(reply.status in counts, `${paths[i]} gave ${reply.status}: ${reply.body}`);
      counts[reply.status]++;
      if (reply.status === 200) assert.equal(md5(reply.body), expected[i], paths[i]);
      else await sleep(200);
    }
  }

  // Far from the tiles that are read, so those must not change.
  async function edit() {
    const stroke = { brush: 'sculpt', center: [-9000, 0, -9000], radius: 6, strength: 0.001 };
    while (Date.now() < end) {
      assert.equal((await write(daemon, 'POST', 'saved/edits', { edits: [stroke] })).status, 200);
      largestCache = Math.max(largestCache, cacheBytes(daemon));
      await sleep(20);
    }
  }

  async function follow() {
    for (let cursor = ''; Date.now() < end; ) {
      const reply = await request(daemon, `/v1/worlds/saved/changes?wait=1${cursor}`);
      if (reply.status === 200) cursor = `&cursor=${JSON.parse(reply.body).cursor}`;
      await request(daemon, '/v1/worlds/saved/region/color.png?width=90&height=300');
    }
  }

  await Promise.all([edit(), follow(), ...Array.from({ length: CONNECTIONS }, (_, i) => read(i))]);
  const metrics = await readMetrics(daemon);
  const peak = /VmHWM:\s*(.*)/.exec(readFileSync(`/proc/${daemon.pid}/status`, 'utf8'))[1];
  agent.destroy();
  t.diagnostic(`${JSON.stringify(counts)}; cache.db reached ${largestCache} bytes, and memory ${peak}`);

  assert.ok(counts[200] >= paths.length && metrics.connections > CONNECTIONS / 2);
  assert.ok(metrics.disk_cache_evictions_total > 0 && metrics.memory_cache_evictions_total > 0);
  assert.ok(largestCache <= CACHE_BYTES * 1.1, `cache.db reached ${largestCache} bytes`);
  await untilNothingIsInFlight(daemon);
  assert.doesNotMatch(daemon.log(), /warning/i);
});
