// A batch of edits is whole, has one place in the order, applies once, and is seen at once.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { RUGGED, until } from './support/fixtures.mjs';
import { assertProblem, get, getJson, sourceOf } from './support/http.mjs';
import {
  FLAT,
  chunkPath,
  edit,
  exportOf,
  heightAt,
  jsonOf,
  likeness,
  makeWorld,
  raise,
  revisionOf,
  serveSaved,
  tryEdits,
  worldPath,
} from './support/saved.mjs';
import { readTile, tilePath } from './support/tiles.mjs';

const args = ['--threads', '4'];

test('a batch with one wrong edit names it, and changes nothing', async (t) => {
  const daemon = await serveSaved(t, { args: ['--memory-cache', '0', '--cache-size', '0'] });
  await makeWorld(daemon, 'w', FLAT);
  const before = await likeness(daemon, 'w');
  const good = raise(0, 0, 1);

  for (const [wrong, detail] of [
    [{ ...good, brush: 'sculp' }, /sculp.*sculpt/],
    [{ ...good, radius: 300 }, /radius is 300/],
    [{ ...good, strength: 500 }, /out of the world's range/],
    [{ ...good, center: [1e12, 0, 0] }, /of the origin/],
    [{ ...good, brush: 'smooth', strength: 2 }, /strength/],
    [{ ...good, brush: 'paint', material: 'jam' }, /jam/],
    [{ brush: 'remove', object: '0:0:0' }, /0:0:0/],
  ]) {
    const reply = await tryEdits(daemon, 'w', [good, wrong]);
    assertProblem(reply, 400, detail);
    assertProblem(reply, 400, /edits\[1\]/);
  }
  assertProblem(await tryEdits(daemon, 'w', []), 400, /edits/);
  assertProblem(await tryEdits(daemon, 'hills:1', [good]), 400, /is a seed world/);
  assert.equal(await revisionOf(daemon, 'w'), 0);
  assert.deepEqual(await likeness(daemon, 'w'), before);

  assert.deepEqual(await edit(daemon, 'w', good, raise(100, 0, -2)), {
    revision: 1,
    bounds: { min: [-6, 6, -6], max: [106, 13, 6] },
    removed: [],
    placed: [],
    unchanged: [],
  });
});

test('a removed object is gone at every lod, and the others stay', async (t) => {
  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'w', RUGGED);
  const objects = async (lod) => (await readTile(daemon, 'w', [lod, 0, 0], 'objects.json')).objects;
  const before = [await objects(0), await objects(1)];
  const { id } = before[0].find((fine) => before[1].some((coarse) => coarse.id === fine.id));

  await edit(daemon, 'w', { brush: 'remove', object: id });
  for (const lod of [0, 1])
    assert.deepEqual(
      await objects(lod),
      before[lod].filter((object) => object.id !== id),
    );
  const [change] = (await getJson(daemon, worldPath('w', '/changes'))).changes;
  assert.deepEqual([change.target, change.removed], ['objects', [id]]);
});

test('concurrent editors get one order, which is that of their revisions', async (t) => {
  const daemon = await serveSaved(t, { args });
  await makeWorld(daemon, 'shared', FLAT);
  await makeWorld(daemon, 'alone', FLAT);
  // No two of these commute.
  const strokes = Array.from({ length: 40 }, (_, k) => ({
    brush: 'flatten',
    center: [k % 3, k, 0],
    radius: 9,
    strength: 0.25,
  }));
  const replies = await Promise.all(strokes.map((stroke) => edit(daemon, 'shared', stroke)));

  for (let revision = 1; revision <= strokes.length; revision++)
    await edit(daemon, 'alone', strokes[replies.findIndex((reply) => reply.revision === revision)]);
  assert.deepEqual(await likeness(daemon, 'shared'), await likeness(daemon, 'alone'));
  assert.deepEqual(await exportOf(daemon, 'shared'), await exportOf(daemon, 'alone'));
});

test('an Idempotency-Key applies a batch once in its world, and gives the same reply', async (t) => {
  const daemon = await serveSaved(t, { args });
  const send = (name, key, lift = 1) => tryEdits(daemon, name, [raise(0, 0, lift)], key);
  for (const name of ['a', 'b']) await makeWorld(daemon, name, FLAT);

  const [first, ...retries] = await Promise.all([1, 2, 3, 4].map(() => send('a', 'one')));
  assertProblem(await send('a', 'two', 900), 400, /range/);
  assert.equal(jsonOf(await send('a', 'two')).revision, 2);
  for (const retry of [...retries, await send('a', 'one')])
    assert.deepEqual(jsonOf(retry), jsonOf(first));
  assert.equal(await heightAt(daemon, 'a', 0, 0), 12);

  assertProblem(await send('a', 'one', 2), 409, /used for other edits/);
  assertProblem(await send('a', 'k'.repeat(201)), 400, /1 to 200/);
  assert.equal(jsonOf(await send('b', 'one', 2)).revision, 1);
});

for (const [cache, flag] of [
  ['memory', '--cache-size'],
  ['disk', '--memory-cache'],
])
  test(`a read after an edit's reply sees it, under load, through the ${cache} cache`, async (t) => {
    const daemon = await serveSaved(t, { args: [...args, flag, '0'] });
    await makeWorld(daemon, 'w', FLAT);
    // Each batch lifts the origin by a metre, so a reply's first sample tells its revision.
    const views = [
      [tilePath('w', [0, 0, 0], 'height.f32'), (body) => body.readFloatLE()],
      [tilePath('w', [0, -1, -1], 'height.f32'), (body) => body.readFloatLE(body.length - 4)],
      [chunkPath('w', [0, 0, 0, 0], 'density.f32'), (body) => body.readFloatLE()],
    ];
    let acknowledged = 0;
    let editing = true;

    async function read([path, originOf], etag = '') {
      const least = acknowledged;
      const { headers, body } = await get(daemon, path, { headers: { 'if-none-match': etag } });
      const shown = originOf(body) - 10;
      assert.ok(shown >= least, `${path} is at ${shown} after ${least}`);
      assert.equal(Number(headers['x-revision']), shown);
      return headers.etag;
    }
    const readers = [...views, ...views].map(async (view) => {
      while (editing) await read(view);
    });
    async function editor() {
      let etag;
      for (let round = 0; round < 30; round++) {
        acknowledged = (await edit(daemon, 'w', raise(0, 0, 1))).revision;
        etag = await read(views[0], etag);
        if (round % 10 === 0)
          await until(async () => (await sourceOf(daemon, views[0][0])) === cache);
      }
    }
    await Promise.all([editor().finally(() => (editing = false)), ...readers]);
  });
