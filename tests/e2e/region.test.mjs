// Regions: their values, and how they are streamed.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { run, temporaryFolder } from './daemon.mjs';
import { RUGGED, plateau, save, serve } from './support/fixtures.mjs';
import { assertProblem, get, request, sourceOf } from './support/http.mjs';
import { readMetrics } from './support/metrics.mjs';
import { contentOf, decodePng } from './support/png.mjs';
import { RASTERS, assertNear, readTile, sampleAt, tilePath } from './support/tiles.mjs';

const regionPath = (product, query, world = 'rugged:1') =>
  `/v1/worlds/${world}/region/${product}?${new URLSearchParams(query)}`;
const square = (side) => ({ x: -100, z: 37, width: side, height: side });
const valuesOf = (Type, bytes) => new Type(new Uint8Array(bytes).buffer);
const rangeOf = (reply) => reply.headers['x-height-range'].split(', ').map(Number);

async function readRegion(daemon, product, query, world) {
  const { body } = await get(daemon, regionPath(product, query, world));
  if (product.endsWith('.png')) return decodePng(body);
  const values = valuesOf(product.endsWith('.r16') ? Uint16Array : Float32Array, body);
  return { width: query.width, height: values.length / query.width, channels: 1, values };
}

test('every raster of a region equals the tiles, where its bands and pieces meet too', async (t) => {
  const daemon = await serve(t);
  const area = { lod: 1, x: -270, z: -270, width: 301, height: 283 };
  const cells = RUGGED.tile_size;

  for (const product of RASTERS) {
    const region = await readRegion(daemon, product, area);
    assert.deepEqual([region.width, region.height], [area.width, area.height]);
    for (const [x, z] of [
      [-8, -8],
      [-1, -1],
    ]) {
      const tile = await readTile(daemon, 'rugged:1', [1, x, z], product);
      for (let j = 0; j <= cells && z * cells + j < area.z + area.height; j++)
        for (let i = 0; i <= cells; i++)
          assert.deepEqual(
            sampleAt(region, x * cells + i - area.x, z * cells + j - area.z),
            sampleAt(tile, i, j),
          );
    }
  }
});

test('the thinnest and longest regions are whole', async (t) => {
  const daemon = await serve(t);
  const [first] = (await readTile(daemon, 'rugged:1', [0, 0, 0], 'height.png')).values;
  for (const [width, height] of [
    [1, 1],
    [8193, 1],
    [1, 8193],
    [8193, 65],
  ]) {
    const { values } = await readRegion(daemon, 'height.png', { width, height });
    assert.deepEqual([values.length, values[0]], [width * height, first]);
  }
});

for (const side of [505, 1009])
  test(`GDAL reads a region of ${side} for Unreal, with the right heights`, async (t) => {
    const daemon = await serve(t);
    const query = { ...square(side), min: -256, max: 256 };
    const folder = temporaryFolder();
    save(folder, 'region.png', (await get(daemon, regionPath('height.png', query))).body);
    const toMetres = '-q -of ENVI -ot Float32 -scale 0 65535 -256 256 region.png metres.raw';
    execFileSync('gdal_translate', toMetres.split(' '), { cwd: folder });

    const metres = valuesOf(Float32Array, readFileSync(join(folder, 'metres.raw')));
    const { values } = await readRegion(daemon, 'height.f32', square(side));
    assert.equal(metres.length, side ** 2);
    assert.ok(values.every((height, k) => Math.abs(metres[k] - height) < 0.51 * (512 / 65535)));
  });

test('min and max put the sea at 32768, and auto finds the extremes', async (t) => {
  const daemon = await serve(t, { recipes: { rugged: RUGGED, sea: plateau(0) } });
  const sea = await readRegion(
    daemon,
    'height.r16',
    { ...square(2), min: -256, max: 256 },
    'sea:1',
  );
  assert.deepEqual([...sea.values], Array(4).fill(32768));

  const extremes = (values) =>
    [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b)));
  const [lowest, highest] = extremes((await readRegion(daemon, 'height.f32', square(505))).values);
  const ranged = (min, max, world) =>
    get(daemon, regionPath('height.r16', { ...square(505), min, max }, world));

  const tight = await ranged('auto', 'auto');
  assertNear(rangeOf(tight), [lowest, highest], 1e-6);
  assert.deepEqual(extremes(valuesOf(Uint16Array, tight.body)), [0, 65535]);
  assertNear(rangeOf(await ranged(-100, 'auto')), [-100, highest], 1e-6);
  assert.deepEqual(rangeOf(await ranged('auto', 'auto', 'sea:1')), [0, 1]);
});

test('HEAD and 304 send no body, and a connection goes on after a stream', async (t) => {
  const daemon = await serve(t);
  const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
  t.after(() => agent.destroy());

  for (const product of ['height.png', 'height.r16']) {
    const path = regionPath(product, { ...square(505), min: 'auto' });
    const whole = await get(daemon, path, { agent });
    const { etag } = whole.headers;
    const unchanged = await request(daemon, path, { agent, headers: { 'If-None-Match': etag } });
    assert.deepEqual([unchanged.status, unchanged.body.length, unchanged.reused], [304, 0, true]);

    const head = await get(daemon, path, { agent, method: 'HEAD' });
    for (const name of ['etag', 'content-type', 'content-length', 'x-height-range'])
      assert.equal(head.headers[name], whole.headers[name]);
    assert.deepEqual(contentOf((await get(daemon, path, { agent })).body), contentOf(whole.body));
  }
});

test('the ETag follows everything that the bytes depend on', async (t) => {
  const daemon = await serve(t);
  const changes = [
    {},
    { lod: 1 },
    { x: 0 },
    { z: 0 },
    { width: 3 },
    { height: 3 },
    { min: 'auto' },
  ];
  const paths = [
    ...changes.map((change) => regionPath('height.r16', { ...square(2), ...change })),
    regionPath('height.png', square(2)),
    regionPath('height.r16', square(2), 'rugged:2'),
  ];
  const replies = await Promise.all(paths.map((path) => get(daemon, path)));
  assert.equal(new Set(replies.map((reply) => reply.headers.etag)).size, paths.length);
});

test('a client that stalls or leaves midway holds no worker', async (t) => {
  const daemon = await serve(t, { args: ['--threads', '1'] });
  for (const product of ['height.f32', 'normal.png']) {
    const [stream] = await once(
      http.get(daemon.url + regionPath(product, square(8193))),
      'response',
    );
    await once(stream, 'readable');
    await get(daemon, regionPath(product, square(2)));
    stream.destroy();
    await get(daemon, regionPath(product, square(2)));
  }
});

test('a region neither enters the caches nor flushes them', async (t) => {
  const daemon = await serve(t, { args: ['--memory-cache', '1MB'] });
  const tile = tilePath('rugged:1', [0, 0, 0], 'height.png');
  const memoryCache = async () =>
    Object.entries(await readMetrics(daemon)).filter(([name]) => name.startsWith('memory_cache'));
  await get(daemon, tile);
  const before = await memoryCache();
  assert.notEqual(before.length, 0);

  for (const side of [2, 2, 1009])
    assert.equal(await sourceOf(daemon, regionPath('height.f32', square(side))), undefined);
  assert.deepEqual(await memoryCache(), before);
  assert.equal(await sourceOf(daemon, tile), 'memory');
});

test('`terraind get` writes the same region, and tells its range', async (t) => {
  const path = regionPath('height.png', { ...square(505), max: 'auto' }, 'hills:42');
  const served = await get(await serve(t), path);
  const { status, stdout, stderr } = run(['get', path]);
  assert.equal(status, 0, stderr);
  assert.deepEqual(contentOf(stdout), contentOf(served.body));
  assert.equal(stderr, `X-Height-Range: ${served.headers['x-height-range']}\n`);
});

test('a bad region is refused, and its mistake is named', async (t) => {
  const daemon = await serve(t);
  for (const [query, detail] of [
    [{ width: 2 }, /height/],
    [square(0), /width/],
    [square(8194), /8193/],
    [{ ...square(3), x: 2 ** 31 - 1 }, /leaves the world/],
    [{ ...square(2), lod: 16, z: -(2 ** 15) - 1 }, /leaves the world/],
    [{ ...square(2), min: 5, max: 5 }, /above min/],
    [{ ...square(2), min: 900, max: 'auto' }, /above min/],
  ])
    assertProblem(await request(daemon, regionPath('height.png', query)), 400, detail);

  assertProblem(await request(daemon, regionPath('mesh.glb', square(2))), 404, /height\.png/);
  const tile = tilePath('rugged:1', [0, 0, 0], 'height.png?min=auto');
  assertProblem(await request(daemon, tile), 400, /region/);
});

test('levels and water are gzipped, in tiles and in streams, and floats are not', async (t) => {
  const daemon = await serve(t);
  const headers = { 'accept-encoding': 'gzip' };
  for (const [path, coding] of [
    ['tiles/0/0/0/height.r16', 'gzip'],
    ['region/height.r16?width=300&height=700', 'gzip'],
    ['region/water.f32?width=300&height=700&lod=9', 'gzip'],
    ['region/water.f32?width=30&height=70', 'gzip'],
    ['region/height.f32?width=300&height=700', undefined],
  ]) {
    const plain = await get(daemon, `/v1/worlds/peaks:1/${path}`);
    const sent = await get(daemon, `/v1/worlds/peaks:1/${path}`, { headers });
    assert.equal(sent.headers['content-encoding'], coding, path);
    assert.ok((coding ? gunzipSync(sent.body) : sent.body).equals(plain.body), path);
  }
});

test('the workers that help with a region change none of its bytes', async (t) => {
  const path = '/v1/worlds/alpine:1/region/color.png?width=2100&height=2100';
  const [alone, team] = await Promise.all(['1', '3'].map((count) => serve(t, { args: ['--threads', count] })));
  assert.ok((await get(team, path)).body.equals((await get(alone, path)).body));
});

test('GDAL opens a region from its URL, with /vsicurl_streaming/ or without a prefix', async (t) => {
  const { url } = await serve(t);
  const region = `${url}/v1/worlds/hills:1/region/height.png?width=700&height=900`;
  const env = { ...process.env, no_proxy: '*' };
  const checksum = (name) => /Size is 700, 900[^]*Checksum=(\d+)/.exec(execFileSync('gdalinfo', ['-checksum', name], { env }))[1];
  const file = save(temporaryFolder(), 'r.png', (await get({ url }, region)).body);
  assert.deepEqual([region, `/vsicurl_streaming/${region}`].map(checksum), Array(2).fill(checksum(file)));
});
