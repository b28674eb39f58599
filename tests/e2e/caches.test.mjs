// The memory and disk caches, as X-Cache and the data folder show them.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { temporaryFolder } from './daemon.mjs';
import { save, serve, until } from './support/fixtures.mjs';
import { get, sourceOf } from './support/http.mjs';
import { readMetrics } from './support/metrics.mjs';
import { tilePath } from './support/tiles.mjs';

const TILE_BYTES = 2 * 257 ** 2;
const tile = (x) => tilePath('hills:42', [0, x, 0], 'height.r16');
const diskOnly = (size) => ['--memory-cache', '0', '--cache-size', `${size}`];

const cacheFiles = (folder) => readdirSync(folder).filter((name) => name.startsWith('cache.db'));
const bytesIn = (folder) =>
  cacheFiles(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);

async function sourcesOf(daemon, columns) {
  const sources = [];
  for (const x of columns) sources.push(await sourceOf(daemon, tile(x)));
  return sources;
}

/** Generates a tile, and waits for the write behind the reply. */
async function store(daemon, x) {
  const written = async () => {
    const metrics = await readMetrics(daemon);
    return metrics.disk_cache_entries + metrics.disk_cache_evictions_total;
  };
  const before = await written();
  assert.equal(await sourceOf(daemon, tile(x)), 'miss');
  await until(async () => (await written()) > before);
}

async function restart(t, daemon, args) {
  await daemon.stop();
  return serve(t, { data: daemon.data, args });
}

test('a tile is generated once, and then comes from memory or disk unchanged', async (t) => {
  const ask = (daemon) =>
    get(daemon, tilePath('rugged:1', [0, 0, 0], 'mesh.glb'), {
      headers: { 'Accept-Encoding': 'gzip' },
    });
  const first = await serve(t);
  const replies = [await ask(first), await ask(first)];
  const second = await restart(t, first);
  replies.push(await ask(second), await ask(second));

  assert.deepEqual(
    replies.map((r) => r.headers['x-cache']),
    ['miss', 'memory', 'disk', 'memory'],
  );
  for (const { headers, body } of replies) {
    assert.deepEqual(
      [headers.etag, headers['content-encoding']],
      [replies[0].headers.etag, 'gzip'],
    );
    assert.ok(gunzipSync(body).equals(gunzipSync(replies[0].body)));
  }
  assert.equal((await readMetrics(second)).generated_total, 0);
});

test('a size of 0 turns each cache off', async (t) => {
  const daemon = await serve(t, { args: diskOnly(0) });
  assert.deepEqual(await sourcesOf(daemon, [0, 0]), ['miss', 'miss']);
  assert.deepEqual(cacheFiles(daemon.data), []);
});

test('memory drops the tile that was used least recently', async (t) => {
  const cap = 4.5 * TILE_BYTES;
  const daemon = await serve(t, { args: ['--memory-cache', `${cap}`, '--cache-size', '0'] });
  await sourcesOf(daemon, [0, 1, 2, 3, 0, 4]);

  assert.deepEqual(await sourcesOf(daemon, [0, 2, 3, 4, 1]), [
    'memory',
    'memory',
    'memory',
    'memory',
    'miss',
  ]);
  assert.ok((await readMetrics(daemon)).memory_cache_bytes <= cap);
});

test('the disk stays under its cap, WAL included, and keeps a tile that is in use', async (t) => {
  const daemon = await serve(t, { args: diskOnly(3e6) });
  for (let x = 0; x < 60; x++) {
    await store(daemon, x);
    assert.equal(await sourceOf(daemon, tile(0)), 'disk');
    assert.ok(bytesIn(daemon.data) <= 3e6, `${bytesIn(daemon.data)} bytes after ${x} tiles`);
  }
  assert.ok(cacheFiles(daemon.data).includes('cache.db-wal'));
  assert.deepEqual(await sourcesOf(daemon, [59, 55, 1]), ['disk', 'disk', 'miss']);
});

for (const [source, args] of [
  ['disk', diskOnly('1GB')],
  ['memory', []],
])
  test(`a lower cap shrinks the file to the tiles last used, counting ${source} hits`, async (t) => {
    const roomy = await serve(t, { args });
    for (let x = 0; x < 40; x++) await store(roomy, x);
    assert.deepEqual(await sourcesOf(roomy, [0, 1]), [source, source]);
    assert.ok(bytesIn(roomy.data) > 40 * TILE_BYTES);

    const tight = await restart(t, roomy, diskOnly(2e6));
    assert.ok(bytesIn(tight.data) <= 2e6);
    assert.deepEqual(await sourcesOf(tight, [0, 1, 39, 2]), ['disk', 'disk', 'disk', 'miss']);
  });

test('--cache-dir moves the cache out of the data folder', async (t) => {
  const folder = join(temporaryFolder(), 'not', 'yet', 'there');
  const daemon = await serve(t, { args: ['--cache-dir', folder] });
  await store(daemon, 0);
  assert.ok(bytesIn(folder) > TILE_BYTES);
  assert.deepEqual(cacheFiles(daemon.data), []);
});

test('a damaged cache.db is replaced', async (t) => {
  const first = await serve(t, { args: diskOnly('1GB') });
  await store(first, 0);
  await first.stop();
  truncateSync(join(first.data, 'cache.db'), 20000);
  const daemon = await serve(t, { data: first.data, args: diskOnly('1GB') });
  await store(daemon, 0);
  assert.equal(await sourceOf(daemon, tile(0)), 'disk');
});

test('a foreign cache.db is left alone, and tiles are served without it', async (t) => {
  const data = temporaryFolder();
  const text = 'not a database'.repeat(1000);
  save(data, 'cache.db', text);
  const daemon = await serve(t, { data, args: diskOnly('1GB') });
  assert.equal(await sourceOf(daemon, tile(0)), 'miss');
  await daemon.stop();
  assert.deepEqual(cacheFiles(data), ['cache.db']);
  assert.equal(readFileSync(join(data, 'cache.db'), 'utf8'), text);
});
