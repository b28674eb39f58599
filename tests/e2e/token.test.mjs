// Where the token comes from, and what it guards.
import assert from 'node:assert/strict';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { run, temporaryFolder } from './daemon.mjs';
import { save, serve } from './support/fixtures.mjs';
import { assertProblem, get, request } from './support/http.mjs';
import {
  FLAT,
  HOLLOW,
  TOKEN,
  ask,
  edit,
  jsonOf,
  makeWorld,
  raise,
  serveSaved,
  worldPath,
} from './support/saved.mjs';
import { PRODUCTS } from './support/tiles.mjs';

const accepts = async (daemon, token) =>
  (await request(daemon, '/v1/worlds', { headers: { authorization: `Bearer ${token}` } }))
    .status === 200;

test('the first start makes a private token, which lasts and is never logged', async (t) => {
  const data = temporaryFolder();
  const print = () => run(['token', '--data', data]);
  assert.match(print().stderr, /folder where the server was started, or give its --data.*no token yet/);

  const daemon = await serve(t, { data, args: ['--access-log'] });
  const token = print().stdout.toString().trim();
  assert.match(token, /^[0-9a-f]{32}$/);
  assert.ok(await accepts(daemon, token));
  for (const file of ['token', 'worlds.db', 'worlds.db-wal'])
    assert.equal(statSync(join(data, file)).mode & 0o777, 0o600, file);
  await daemon.stop();
  assert.match(daemon.log(), /GET \/v1\/worlds 200/);
  assert.ok(!daemon.log().includes(token));

  assert.ok(await accepts(await serve(t, { data }), token));
  assert.ok(!(await accepts(await serve(t), token)));
});

test('a token file wins over the variable, and with either none is made', async (t) => {
  const file = save(temporaryFolder(), 'secret', '\ufefffrom-a-file\r\n');
  for (const [args, right, wrong] of [
    [[], TOKEN, 'from-a-file'],
    [['--token-file', file], 'from-a-file', TOKEN],
  ]) {
    const daemon = await serveSaved(t, { args });
    assert.deepEqual([await accepts(daemon, right), await accepts(daemon, wrong)], [true, false]);
    assert.ok(!existsSync(join(daemon.data, 'token')));
  }
});

test('a token that cannot be used stops the start, and is not quoted', () => {
  const folder = temporaryFolder();
  for (const [file, message] of [
    [save(folder, 'empty', '\n'), /empty: a token must be/],
    [save(folder, 'spaced', 'two words'), /spaced: a token must be/],
    [join(folder, 'absent'), /absent: cannot be read/],
  ]) {
    const flags = ['--listen', '127.0.0.1:0', '--data', folder, '--token-file', file];
    const { status, stderr } = run(flags, { timeout: 60_000 });
    assert.equal(status, 1);
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /two words/);
  }
});

test('without it nothing is written, listed or exported; with it nothing is stored', async (t) => {
  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'w', FLAT);
  const guarded = [
    ['PUT', worldPath('new'), { recipe: FLAT }],
    ['POST', worldPath('w', '/edits'), { edits: [raise(0, 0, 1)] }],
    ['GET', worldPath('w', '/export')],
    ['GET', '/v1/worlds'],
    ['DELETE', worldPath('w')],
  ];
  const wrong = ['Bearer', `Bearer ${TOKEN}x`, `Bearer ${TOKEN.slice(0, -1)}`, TOKEN];

  for (const [method, path, body] of guarded)
    for (const headers of [{}, ...wrong.map((authorization) => ({ authorization }))]) {
      const reply = await request(daemon, path, { method, headers, body: JSON.stringify(body) });
      assertProblem(reply, 401, /Authorization: Bearer/);
      assert.equal(reply.headers['www-authenticate'], 'Bearer');
    }
  assert.deepEqual(jsonOf(await ask(daemon, 'GET', '/v1/worlds')), {
    worlds: [{ name: 'w', seed: '1', revision: 0 }],
  });

  for (const [method, path, body] of [['GET', worldPath('w')], ...guarded]) {
    const { status, headers } = await ask(daemon, method, path, body);
    assert.ok(status < 300, path);
    assert.deepEqual([headers['cache-control'], headers.etag], ['no-store', undefined], path);
  }
});

test("no open reply holds a saved world's seed, recipe or fingerprint", async (t) => {
  const daemon = await serveSaved(t, { args: ['--access-log'] });
  await makeWorld(daemon, 'w', { ...HOLLOW, description: 'hidden-recipe' }, 'hidden-seed');
  await edit(daemon, 'w', raise(0, 0, 1));
  const { seed, recipe, fingerprint } = jsonOf(await ask(daemon, 'GET', worldPath('w')));
  assert.deepEqual([seed, recipe.description], ['hidden-seed', 'hidden-recipe']);
  const secret = new RegExp(`hidden|${fingerprint}`);

  const own = ['', '/changes', '/point?x=0&z=0', '/map/color.json', '/3d/tileset.json']
    .concat(['/chunks/0/0/0/0/mesh.glb', ...PRODUCTS.map((name) => `/tiles/0/0/0/${name}`)])
    .map((rest) => worldPath('w', rest));
  for (const path of [...own, '/metrics', '/v1/recipes']) {
    const { headers, body } = await get(daemon, path);
    assert.doesNotMatch(JSON.stringify(headers) + body, secret, path);
  }
  assert.doesNotMatch(daemon.log(), secret);

  const headers = { authorization: 'Bearer wrong' };
  assertProblem(await request(daemon, worldPath('w'), { headers }), 401, /Bearer/);
});
