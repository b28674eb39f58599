// Taking batches back, and who made them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { run, temporaryFolder } from './daemon.mjs';
import { assertProblem, getJson, request } from './support/http.mjs';
import {
  FLAT,
  HOLLOW,
  ask,
  dig,
  edit,
  everyStroke,
  exportOf,
  heightAt,
  jsonOf,
  likeness,
  makeWorld,
  raise,
  seededRandom,
  serveSaved,
  tryEdits,
  tryUndo,
  undo,
  worldPath,
} from './support/saved.mjs';
import { tilePath } from './support/tiles.mjs';

const editAs = async (daemon, name, author, ...edits) =>
  jsonOf(await ask(daemon, 'POST', worldPath(name, '/edits'), { author, edits }));

const changesSince = (daemon, name, cursor) =>
  getJson(daemon, worldPath(name, `/changes?cursor=${cursor}`));

test('random undos leave what a replay of the rest gives, in the world and in its import', async (t) => {
  const daemon = await serveSaved(t);
  const random = seededRandom(7);
  await makeWorld(daemon, 'w', HOLLOW);
  const ground = await heightAt(daemon, 'w', 0, 0);
  const log = [null];

  for (let round = 0; round < 5; round++) {
    for (const stroke of everyStroke(random, [0, ground, 0], 14)) {
      await edit(daemon, 'w', stroke);
      log.push({ stroke });
    }
    const revisions = [1, 2, 3].map(() => Math.floor(random(1, log.length)));
    log.push(await undo(daemon, 'w', ...revisions, log.length - 2));

    const fallen = new Set();
    for (let k = log.length - 1; k > 0; k--)
      if (!fallen.has(k)) for (const earlier of log[k].undone ?? []) fallen.add(earlier);
    await makeWorld(daemon, `replay${round}`, HOLLOW);
    for (const [k, entry] of log.entries())
      if (entry?.stroke && !fallen.has(k)) await edit(daemon, `replay${round}`, entry.stroke);
    assert.deepEqual(await likeness(daemon, 'w'), await likeness(daemon, `replay${round}`));
  }

  const [data, input] = [temporaryFolder(), await exportOf(daemon, 'w')];
  assert.equal(run(['import', 'w', '-', '--data', data], { input }).stderr, '');
  const other = await serveSaved(t, { data });
  assert.deepEqual(await exportOf(other, 'w'), input);
  for (const each of [daemon, other]) await undo(each, 'w', log.length - 1);
  assert.deepEqual(await likeness(other, 'w'), await likeness(daemon, 'w'));
});

test('a later batch that no longer applies is skipped and named, until a redo', async (t) => {
  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'w', FLAT);
  await edit(daemon, 'w', raise(0, 0, -100));
  await edit(daemon, 'w', raise(500, 0, 1), raise(0, 0, 250));
  const heights = () => Promise.all([0, 500].map((x) => heightAt(daemon, 'w', x, 0)));

  const { revision, undone, skipped } = await undo(daemon, 'w', 1);
  assert.deepEqual([revision, undone, skipped.map((batch) => batch.revision)], [3, [1], [2]]);
  assert.match(skipped[0].detail, /edits\[1\].*range/);
  assert.deepEqual(await heights(), [10, 10]);

  assert.deepEqual((await undo(daemon, 'w', 3)).skipped, []);
  assert.deepEqual(await heights(), [160, 11]);
});

test("all of one author's since a revision, and who made what only with the token", async (t) => {
  const daemon = await serveSaved(t);
  const griefer = 'Zoë "<b>" {"revision":';
  await makeWorld(daemon, 'w', FLAT);
  const start = Date.now();
  for (const [author, lift] of [[griefer, 1], [griefer, 2], ['ann', 4], [griefer, 8], [undefined, 16]])
    await editAs(daemon, 'w', author, raise(0, 0, lift), raise(99, 0, 1));

  const reply = jsonOf(await tryUndo(daemon, 'w', { author: griefer, since: 1 }));
  assert.deepEqual(reply.undone, [4, 2]);
  assert.equal(await heightAt(daemon, 'w', 0, 0), 10 + 1 + 4 + 16);
  jsonOf(await tryUndo(daemon, 'w', { revisions: [3], author: 'ann' }));

  const { changes } = jsonOf(await ask(daemon, 'GET', worldPath('w', '/changes')));
  const authors = Object.fromEntries(changes.map(({ revision, author }) => [revision, author]));
  assert.deepEqual(Object.values(authors), [griefer, griefer, 'ann', griefer, null, null, 'ann']);
  for (const { time } of changes) assert.ok(Date.parse(time) >= start && Date.parse(time) <= Date.now());
  for (const change of (await getJson(daemon, worldPath('w', '/changes'))).changes)
    assert.deepEqual(Object.keys(change), ['revision', 'target', 'bounds', 'removed']);

  const lines = `${await exportOf(daemon, 'w')}`.trim().split('\n').map(JSON.parse);
  assert.equal(lines[1].author, griefer);
  assert.deepEqual(lines.slice(6), [{ revisions: [4, 2] }, { author: 'ann', revisions: [3] }]);
});

test('only the tiles that it reached change, and the feed tells of them', async (t) => {
  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'w', { ...FLAT, tile_size: 64 });
  await edit(daemon, 'w', raise(32, 32, 1), dig([160, 8, 32], 4));
  await edit(daemon, 'w', raise(34, 32, 1), raise(96, 32, 1));
  const { cursor } = await getJson(daemon, worldPath('w'));
  const etags = (product) =>
    Promise.all(
      [0, 1, 2, 3].map(async (x) => (await request(daemon, tilePath('w', [0, x, 0], product))).headers.etag),
    );
  const before = [await etags('height.f32'), await etags('chunks.json')];

  const waiting = getJson(daemon, worldPath('w', `/changes?cursor=${cursor}&wait=20`));
  await undo(daemon, 'w', 1);
  const differ = (a, b) => a.map((etag, k) => etag !== b[k]);
  assert.deepEqual(differ(before[0], await etags('height.f32')), [true, false, false, false]);
  assert.deepEqual(differ(before[1], await etags('chunks.json')), [true, false, true, false]);

  const { changes } = await waiting;
  assert.deepEqual(changes.map(({ target }) => target).sort(), ['surface', 'volume']);
  for (const { target, bounds } of changes) {
    const x = target === 'surface' ? 32 : 160;
    assert.ok(bounds.min[0] < x - 3 && bounds.min[0] > x - 9 && bounds.max[0] > x + 3 && bounds.max[0] < x + 9);
  }
});

test('a removed object comes back, which clients are told to fetch', async (t) => {
  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'w', HOLLOW);
  const objects = async () => (await getJson(daemon, tilePath('w', [0, 0, 0], 'objects.json'))).objects;
  const all = await objects();
  for (const { id } of [all[0], all[1], all[0]]) await edit(daemon, 'w', { brush: 'remove', object: id });
  await undo(daemon, 'w', 1);
  assert.deepEqual(await objects(), all.slice(2)); // The third batch now takes the first object.

  const { cursor } = await getJson(daemon, worldPath('w'));
  await undo(daemon, 'w', 3);
  assert.deepEqual(await objects(), all.toSpliced(1, 1));
  const [{ target, bounds }] = (await changesSince(daemon, 'w', cursor)).changes;
  assert.equal(target, 'surface');
  assert.ok(bounds.min[0] < all[0].position[0] && all[0].position[0] < bounds.max[0]);
});

test('an undo that changes nothing still has its entry, and a key applies one once', async (t) => {
  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'w', FLAT);
  await editAs(daemon, 'w', 'ann', raise(0, 0, 0));
  const { cursor } = await getJson(daemon, worldPath('w'));
  const send = (body) => tryUndo(daemon, 'w', body, 'once');
  const first = jsonOf(await send({ author: 'ann', since: 0 }));
  assert.deepEqual(jsonOf(await send({ since: 0, author: 'ann' })), first);
  assertProblem(await send({ revisions: [2] }), 409, /Idempotency-Key/);
  assertProblem(await tryEdits(daemon, 'w', [raise(0, 0, 1)], 'once'), 409, /Idempotency-Key/);

  const { changes } = await changesSince(daemon, 'w', cursor);
  assert.deepEqual(changes.map(({ revision, target }) => [revision, target]), [[2, 'objects']]);
});

test('a wrong undo is refused with its cause', async (t) => {
  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'w', FLAT);
  await editAs(daemon, 'w', 'ann', raise(0, 0, 1));
  await undo(daemon, 'w', 1);
  for (const [body, status, cause] of [
    [{}, 400, /either revisions, or both author and since/],
    [{ author: 'ann' }, 400, /both author and since/],
    [{ revisions: [1], author: 'ann', since: 0 }, 400, /either/],
    [{ revisions: [] }, 400, /revisions/],
    [{ revisions: [0] }, 400, /revisions\[0\]/],
    [{ revisions: [2, 3] }, 400, /revisions\[1\] is 3, but the world is at revision 2/],
    [{ revisions: [1] }, 409, /undone already/],
    [{ author: 'Ann', since: 0 }, 409, /"Ann" has made nothing/],
    [{ author: 'a'.repeat(101), since: 0 }, 400, /author has 101 bytes/],
  ])
    assertProblem(await tryUndo(daemon, 'w', body), status, cause);
  assertProblem(await tryUndo(daemon, 'hills:1', { revisions: [1] }), 400, /seed world/);
});

test('an undo that is too large for memory is done all the same', async (t) => {
  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'w', FLAT);
  await edit(daemon, 'w', raise(0, 0, 1));
  for (let x = 0; x < 10; x++) {
    const strokes = Array.from({ length: 7 }, (_, z) => ({ ...raise(600 * x, 600 * z, 2), radius: 256 }));
    await editAs(daemon, 'w', 'griefer', ...strokes);
  }
  const { cursor } = await getJson(daemon, worldPath('w'));
  const tile = () => request(daemon, tilePath('w', [0, 2, 0], 'height.f32'));
  const spoilt = await tile();

  const { revision } = jsonOf(await tryUndo(daemon, 'w', { author: 'griefer', since: 0 }));
  assert.deepEqual([await heightAt(daemon, 'w', 0, 0), await heightAt(daemon, 'w', 600, 0)], [11, 10]);
  assert.notDeepEqual((await tile()).body, spoilt.body);
  assert.ok((await changesSince(daemon, 'w', cursor)).changes[0].everywhere);

  await undo(daemon, 'w', revision);
  assert.deepEqual((await tile()).body, spoilt.body);
});
