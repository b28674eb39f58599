// Making, listing and deleting saved worlds.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { test } from 'node:test';
import { run } from './daemon.mjs';
import { RUGGED, save } from './support/fixtures.mjs';
import { assertProblem, get, request, sourceOf } from './support/http.mjs';
import { encodeGreyPng } from './support/png.mjs';
import {
  FLAT,
  ask,
  edit,
  exportOf,
  heightAt,
  jsonOf,
  likeness,
  makeWorld,
  raise,
  serveSaved,
  startSaved,
  tryEdits,
  worldPath,
} from './support/saved.mjs';
import { tilePath } from './support/tiles.mjs';

const put = (daemon, name, body) => ask(daemon, 'PUT', worldPath(name), body);
const list = async (daemon) => jsonOf(await ask(daemon, 'GET', '/v1/worlds')).worlds;

test('PUT makes a world once, agrees with the same again, and refuses another', async (t) => {
  const daemon = await serveSaved(t);
  const made = { name: 'home', seed: '42', revision: 0 };
  assert.deepEqual(jsonOf(await put(daemon, 'home', { recipe: 'rugged', seed: 42 }), 201), made);
  assert.deepEqual(await likeness(daemon, 'home'), await likeness(daemon, 'rugged:42'));

  await edit(daemon, 'home', raise(0, 0, 1));
  for (const same of [{ recipe: 'rugged', seed: '42' }, { recipe: RUGGED }])
    assert.deepEqual(jsonOf(await put(daemon, 'home', same)), { ...made, revision: 1 });
  assertProblem(await put(daemon, 'home', { recipe: 'rugged', seed: 43 }), 409, /another seed/);
  assertProblem(await put(daemon, 'home', { recipe: 'hills', seed: 42 }), 409, /another recipe/);
});

test('of many PUTs at once one makes the world, and all learn its random seed', async (t) => {
  const daemon = await serveSaved(t, { args: ['--threads', '4'] });
  const replies = await Promise.all([1, 2, 3, 4].map(() => put(daemon, 'a', { recipe: FLAT })));
  assert.deepEqual(replies.map((reply) => reply.status).sort(), [200, 200, 200, 201]);

  const [seed, ...others] = new Set(replies.map((reply) => JSON.parse(reply.body).seed));
  assert.deepEqual(others, []);
  assert.match(seed, /^[0-9a-f]{16}$/);
  assert.notEqual(jsonOf(await put(daemon, 'b', { recipe: FLAT }), 201).seed, seed);
});

test('a wrong PUT names its mistake, and makes nothing', async (t) => {
  const daemon = await serveSaved(t);
  for (const [name, body, detail] of [
    ['a', {}, /recipe/],
    ['a', { recipe: 'ruged' }, /ruged.*rugged/],
    ['a', { recipe: { tile_size: 3 } }, /recipe.*tile_size/],
    ['a', { recipe: { layers: [{ type: 'image', image: 'a.png' }] } }, /data: URI/],
    ['a', { recipe: 'hills', seed: 'a b' }, /seed/],
    ['a', { recipe: 'hills', sead: 1 }, /sead/],
    ['a.b', { recipe: 'hills' }, /1 to 64 of/],
    ['a'.repeat(65), { recipe: 'hills' }, /1 to 64 of/],
    ['hills:1', { recipe: 'hills' }, /is a seed world/],
  ])
    assertProblem(await put(daemon, name, body), 400, detail);
  assert.deepEqual(await list(daemon), []);
});

test('a world keeps its own copy of a recipe file and its image', async (t) => {
  const layers = [{ type: 'image', image: 'ramp.png', min: 0, max: 50 }];
  const daemon = await serveSaved(t, { recipes: { drawn: { tile_size: 16, layers } } });
  const image = encodeGreyPng(16, 16, (i, j) => 256 * i * j);
  save(daemon.recipes, 'ramp.png', image);
  const original = await likeness(daemon, 'drawn:1');
  await makeWorld(daemon, 'copy', 'drawn');
  await daemon.stop();
  rmSync(daemon.recipes, { recursive: true });

  const again = await serveSaved(t, { data: daemon.data });
  assert.deepEqual(await likeness(again, 'copy'), original);
  const { recipe } = JSON.parse(await exportOf(again, 'copy'));
  assert.equal(recipe.layers[0].image, `data:image/png;base64,${image.toString('base64')}`);
});

test('worlds are listed by name, and DELETE takes away just one', async (t) => {
  const daemon = await startSaved(t);
  for (const name of ['c', 'a', 'b']) {
    await makeWorld(daemon, name, FLAT, `seed-${name}`);
    await edit(daemon, name, raise(0, 0, 2));
  }
  const deleted = await ask(daemon, 'DELETE', worldPath('b'));
  assert.deepEqual([deleted.status, deleted.body.length], [204, 0]);

  async function assertGone(server) {
    const kept = ['a', 'c'].map((name) => ({ name, seed: `seed-${name}`, revision: 1 }));
    assert.deepEqual(await list(server), kept);
    assert.equal(await heightAt(server, 'c', 0, 0), 12);
    for (const reply of [
      await request(server, tilePath('b', [0, 0, 0], 'height.f32')),
      await tryEdits(server, 'b', [raise(0, 0, 1)]),
      await ask(server, 'DELETE', worldPath('b')),
    ])
      assertProblem(reply, 404, /no saved world "b"/);
  }
  await assertGone(daemon);
  await daemon.stop();
  await assertGone(await serveSaved(t, { data: daemon.data }));
});

test('a world that is made again gets no tile and no 304 from the old one', async (t) => {
  const daemon = await serveSaved(t);
  const path = tilePath('w', [0, 0, 0], 'height.f32');
  const seen = [];
  for (const lift of [1, 2]) {
    await makeWorld(daemon, 'w', FLAT);
    for (const height of [10, 10 + lift]) {
      const reply = await get(daemon, path, { headers: { 'if-none-match': seen.join(', ') } });
      assert.deepEqual([reply.body.readFloatLE(), reply.headers['x-cache']], [height, 'miss']);
      seen.push(reply.headers.etag);
      await edit(daemon, 'w', raise(0, 0, lift));
    }
    await ask(daemon, 'DELETE', worldPath('w'));
  }
});

test('`terraind get` and `warm` see a saved world with its edits', async (t) => {
  const daemon = await startSaved(t);
  const data = ['--data', daemon.data];
  const path = tilePath('w', [0, 0, 0], 'height.f32');
  await makeWorld(daemon, 'w', FLAT);
  await edit(daemon, 'w', raise(0, 0, 3));
  assert.equal(run(['get', path, ...data]).stdout.readFloatLE(), 13);
  await daemon.stop();

  const warmed = run(['warm', 'w', '--at', '0,0', '--product', 'height.f32', ...data]);
  assert.equal(warmed.status, 0, warmed.stderr);
  const again = await serveSaved(t, { data: daemon.data });
  assert.equal(await sourceOf(again, path), 'disk');
  assert.equal((await get(again, path)).body.readFloatLE(), 13);
});
