// The protocol around the tiles: connections, validators, CORS and compression.
import assert from 'node:assert/strict';
import { Agent } from 'node:http';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { RUGGED, save, serve } from './support/fixtures.mjs';
import { assertProblem, get, getJson, request } from './support/http.mjs';
import { readMetrics } from './support/metrics.mjs';
import { FLAT, makeWorld, serveSaved } from './support/saved.mjs';
import { PRODUCTS, tilePath } from './support/tiles.mjs';

const tile = (product, address = [0, 1, 2], world = 'rugged:1') =>
  tilePath(world, address, product);
const accepting = (codings) => ({ headers: { 'Accept-Encoding': codings } });
const holding = (tags) => ({ headers: { 'If-None-Match': tags } });

test('one connection carries every sort of reply', async (t) => {
  const daemon = await serve(t);
  const agent = new Agent({ keepAlive: true });
  const { etag } = (await get(daemon, tile('height.png'), { agent })).headers;

  for (const [status, path, options] of [
    [200, tile('height.png')],
    [200, tile('mesh.glb'), { method: 'HEAD' }],
    [304, tile('height.png'), holding(etag)],
    [304, tile('height.png'), holding('*')],
    [404, '/nothing'],
    [405, '/healthz', { method: 'POST', body: 'ignored' }],
    [204, tile('height.png'), { method: 'OPTIONS' }],
    [200, '/healthz'],
  ]) {
    const reply = await request(daemon, path, { agent, ...options });
    assert.deepEqual([reply.status, reply.reused], [status, true], path);
  }
  agent.destroy();
});

test('HEAD has the headers of GET', async (t) => {
  const daemon = await serve(t);
  const lasting = ({ headers }) => ({ ...headers, date: null, 'x-cache': null });

  for (const path of [tile('height.png'), tile('mesh.glb'), '/v1/worlds/rugged:1', '/v1/recipes']) {
    const head = await get(daemon, path, { method: 'HEAD' });
    const whole = await get(daemon, path);
    assert.deepEqual(lasting(head), lasting(whole));
    assert.equal(Number(head.headers['content-length']), whole.body.length);
  }
});

test('an ETag differs with all that the bytes depend on, and nothing else', async (t) => {
  const daemon = await serve(t);
  const etag = async (...args) => (await get(daemon, ...args)).headers.etag;
  const tags = await Promise.all([
    ...PRODUCTS.map((product) => etag(tile(product))),
    ...[
      [1, 1, 2],
      [0, 2, 1],
      [0, -1, 2],
    ].map((address) => etag(tile('height.png', address))),
    ...['rugged:2', 'hills:1'].map((world) => etag(tile('height.png', undefined, world))),
    ...['min=0', 'max=0', 'min=0&max=9'].map((query) => etag(tile(`height.png?${query}`))),
    etag(tile('objects.json?kind=hut')),
    etag(tile('objects.json'), accepting('gzip')),
  ]);
  for (const tag of tags) assert.match(tag, /^W\/"[0-9a-f]{32}"$/);
  assert.equal(new Set(tags).size, tags.length);

  const respelt = tile('height%2Epng?max=9.0&min=0', undefined, 'rugged%3A1');
  assert.equal(await etag(respelt, accepting('gzip')), await etag(tile('height.png?min=0&max=9')));
});

test("a server answers another's ETag with 304, and generates nothing", async (t) => {
  const path = tile('height.png');
  const { headers } = await get(await serve(t), path);
  const daemon = await serve(t);

  for (const held of [headers.etag, headers.etag.slice(2), `"other", ${headers.etag}`]) {
    const reply = await request(daemon, path, holding(held));
    assert.equal(reply.status, 304);
    for (const name of ['etag', 'cache-control', 'x-height-range'])
      assert.equal(reply.headers[name], headers[name]);
  }
  assert.equal((await readMetrics(daemon)).generated_total, 0);
  await get(daemon, path, holding('"other"'));
  assert.equal((await readMetrics(daemon)).generated_total, 1);
});

test('a 304 states the true length or none', async (t) => {
  const path = tile('height.png');
  const first = await serve(t);
  const { headers } = await get(first, path);
  const lengthAt = async (daemon) => {
    const reply = await request(daemon, path, holding(headers.etag));
    assert.equal(reply.status, 304);
    return reply.headers['content-length'];
  };
  assert.equal(await lengthAt(first), headers['content-length']);
  await first.stop();
  assert.equal(await lengthAt(await serve(t, { data: first.data })), headers['content-length']);
  assert.equal(await lengthAt(await serve(t)), undefined);
});

const FOR_A_YEAR = 'public, max-age=31536000, immutable';

test('a reply is immutable only under the version of its seed world', async (t) => {
  const daemon = await serveSaved(t);
  const policy = async (path) => (await get(daemon, path)).headers['cache-control'];
  const versionOf = async (world) => (await getJson(daemon, `/v1/worlds/${world}`)).version;
  const path = tile('height.png', undefined, 'hills:1');
  const version = await versionOf('hills:1');

  assert.equal(await policy(`${path}?v=${version}`), FOR_A_YEAR);
  for (const rest of ['?', '/point?x=0&z=0&', '/region/color.png?width=1&height=1&', '/3d/tileset.json?'])
    assert.equal(await policy(`/v1/worlds/hills:1${rest}v=${version}`), FOR_A_YEAR, rest);
  for (const query of ['', '?v=2', `?_=${version}`, `?v=${version}0`, `?v=${await versionOf('hills:2')}`])
    assert.equal(await policy(path + query), 'no-cache', query);
  assert.equal(await policy(`/v1/worlds/hills:1/changes?v=${version}`), 'no-store');

  await makeWorld(daemon, 'saved', 'hills');
  const saved = `${tile('height.png', undefined, 'saved')}?v=${await versionOf('saved')}`;
  assert.equal(await policy(saved), 'no-cache');

  save(daemon.recipes, 'hills.json', RUGGED);
  assert.notEqual(await versionOf('hills:1'), version);
  assert.equal(await policy(`${path}?v=${version}`), 'no-cache');
});

test('v and _ change no reply, on any path', async (t) => {
  const daemon = await serve(t);
  for (const path of [`${tile('height.r16')}?min=0&`, '/v1/worlds/rugged:1?', '/v1/recipes?', '/healthz?']) {
    const [plain, busted] = [await get(daemon, path), await get(daemon, `${path}v=2&_=17`)];
    assert.deepEqual([busted.body, busted.headers.etag], [plain.body, plain.headers.etag]);
  }
});

test('32 KiB of headers pass, and somewhat more get a problem document', async (t) => {
  const daemon = await serve(t);
  const cookies = (bytes) => ({ headers: { cookie: 'name=value; '.repeat(bytes / 12) } });
  const lines = Array.from({ length: 97 }, (_, k) => [`x-${k}`, 'a'.repeat(328)]);
  await get(daemon, tile('height.png'), { headers: Object.fromEntries(lines) });

  for (let bytes = 0; bytes < 50_000; bytes += 500) {
    const reply = await request(daemon, tile('height.png'), cookies(bytes));
    assert.ok(reply.status === 200 || (reply.status === 431 && bytes > 32768), `${bytes} bytes`);
  }
  assertProblem(await request(daemon, '/healthz', cookies(42_000)), 431, /32 KiB/);
});

test("a proxy's Basic credentials and whole URLs are no errors", async (t) => {
  const daemon = await serveSaved(t);
  const as = (authorization) => request(daemon, '/v1/worlds/w', { headers: { authorization } });
  await makeWorld(daemon, 'w', FLAT);
  const basic = await as('Basic dXNlcjpwYXNz');
  assert.deepEqual([basic.status, JSON.parse(basic.body).seed], [200, undefined]);
  assert.equal((await as('Bearer wrong')).status, 401);

  for (const path of ['/', '', '/healthz?_=1', tile('height.r16')]) {
    const whole = await get(daemon, daemon.url + path);
    assert.deepEqual(whole.body, (await get(daemon, path || '/')).body);
  }
});

test('a recipe comes back with every number exact', async (t) => {
  const precise = { spacing: 0.1 + 0.2, layers: [{ type: 'noise', wavelength: 1000 / 3 }] };
  const daemon = await serve(t, { recipes: { precise, plain: { spacing: 0.1 } } });
  assert.deepEqual(await getJson(daemon, '/v1/recipes/precise'), precise);
  assert.deepEqual((await getJson(daemon, '/v1/worlds/precise:1')).recipe, precise);
  assert.equal(`${(await get(daemon, '/v1/recipes/plain')).body}`, '{"spacing":0.1}\n');
});

test('the count of each status is there from the start', async (t) => {
  const metrics = await readMetrics(await serve(t));
  for (const code of [304, 404, 500, 503, 507])
    assert.equal(metrics[`requests_total{code="${code}"}`], 0);
});

test('a page of any origin may read replies and our headers', async (t) => {
  const { headers } = await get(await serve(t), tile('height.png'));
  const exposed = headers['access-control-expose-headers'].toLowerCase().split(', ');
  const ours = Object.keys(headers).filter((name) => name.startsWith('x-'));

  assert.equal(headers['access-control-allow-origin'], '*');
  assert.deepEqual(
    ['etag', ...ours].filter((name) => !exposed.includes(name)),
    [],
  );
});

test('a preflight allows any header', async (t) => {
  const { status, headers } = await request(await serve(t), tile('height.png'), {
    method: 'OPTIONS',
    headers: {
      'Access-Control-Request-Method': 'GET',
      'Access-Control-Request-Headers': 'if-none-match',
    },
  });
  assert.equal(status, 204);
  assert.equal(headers['access-control-allow-origin'], '*');
  assert.match(headers['access-control-allow-methods'], /GET/);
  assert.match(headers['access-control-allow-headers'], /\*/);
});

test('gzip holds the same bytes in fewer, where it pays', async (t) => {
  const daemon = await serve(t);
  for (const path of ['mesh.glb', 'objects.json', 'water.f32'].map((product) => tile(product))) {
    const [plain, packed] = [await get(daemon, path), await get(daemon, path, accepting('gzip'))];
    assert.equal(packed.headers['content-encoding'], 'gzip');
    assert.ok(packed.body.length < plain.body.length);
    assert.ok(gunzipSync(packed.body).equals(plain.body));
    assert.deepEqual(
      [plain.headers.vary, packed.headers.vary],
      ['Accept-Encoding', 'Accept-Encoding'],
    );
  }
  for (const path of [tile('height.png'), tile('objects.json?kind=hut'), '/healthz'])
    assert.equal(
      (await get(daemon, path, accepting('gzip'))).headers['content-encoding'],
      undefined,
    );
});

test('gzip is sent only to a client that gives it a weight above zero', async (t) => {
  const daemon = await serve(t);
  const coding = async (codings) =>
    (await get(daemon, tile('mesh.glb'), accepting(codings))).headers['content-encoding'];

  for (const codings of ['GZIP', 'br, gzip;q=0.5', 'gzip, br;q=0', '*', '*;q=0, gzip'])
    assert.equal(await coding(codings), 'gzip', codings);
  for (const codings of [
    '',
    'identity',
    'br',
    'gzip;q=0',
    'gzip; q=0.000, br',
    '*, gzip;q=0',
    '*;q=0',
  ])
    assert.equal(await coding(codings), undefined, codings);
});
