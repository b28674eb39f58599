// Giving a saved world another recipe.
import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { ONLY_SQLITE, run, temporaryFolder } from './daemon.mjs';
import { plateau } from './support/fixtures.mjs';
import { serveGated, stopAt } from './support/gates.mjs';
import { assertProblem, getJson, request } from './support/http.mjs';
import {
  FLAT,
  HOLLOW,
  ask,
  edit,
  exportOf,
  heightAt,
  jsonOf,
  likeness,
  makeEditedWorld,
  makeWorld,
  raise,
  revisionOf,
  serveSaved,
  tryEdits,
  tryUndo,
  undo,
  worldPath,
} from './support/saved.mjs';
import { tilePath } from './support/tiles.mjs';

const flatAt = (height) => ({ ...plateau(height), range: FLAT.range });
const tryPatch = (daemon, name, recipe, key) =>
  ask(daemon, 'PATCH', worldPath(name), { recipe }, key && { 'idempotency-key': key });
const patch = async (...args) => jsonOf(await tryPatch(...args));

test('the world is its edits on the new recipe, and keeps its history and cursors', async (t) => {
  const daemon = await serveSaved(t);
  const other = { ...HOLLOW, caves: { width: 9 }, sea_level: -3 };
  const last = await makeEditedWorld(daemon, 'w');
  await undo(daemon, 'w', 2);
  const [{ cursor }, before] = [await getJson(daemon, worldPath('w')), await likeness(daemon, 'w')];
  const batches = `${await exportOf(daemon, 'w')}`.split('\n').slice(1, last + 1).map(JSON.parse);

  const waiting = getJson(daemon, worldPath('w', `/changes?cursor=${cursor}&wait=20`));
  assert.equal((await patch(daemon, 'w', other)).revision, last + 2);
  const { changes } = await waiting;
  assert.deepEqual(changes.map(({ target }) => target), ['surface', 'volume']);
  assert.ok(changes.every(({ bounds }) => bounds.min[0] < -2e9 && bounds.max[2] > 2e9));

  await makeWorld(daemon, 'replay', other);
  for (const { edits } of batches.toSpliced(1, 1)) await tryEdits(daemon, 'replay', edits);
  assert.deepEqual(await likeness(daemon, 'w'), await likeness(daemon, 'replay'));
  assert.notDeepEqual(await likeness(daemon, 'w'), before);
  assert.equal((await ask(daemon, 'PUT', worldPath('w'), { recipe: other })).status, 200);

  await patch(daemon, 'w', HOLLOW);
  await daemon.stop();
  assert.deepEqual(await likeness(await serveSaved(t, { data: daemon.data }), 'w'), before);
});

test('edits that no longer apply are named, and stay in the history and in exports', async (t) => {
  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'w', FLAT);
  await edit(daemon, 'w', raise(0, 0, 100));
  await edit(daemon, 'w', raise(0, 0, 50));
  const { skipped } = await patch(daemon, 'w', flatAt(60), 'key');
  assert.deepEqual(skipped.map(({ revision }) => revision), [2]);
  assert.match(skipped[0].detail, /range/);
  assert.deepEqual((await patch(daemon, 'w', flatAt(60), 'key')).skipped, skipped);
  assertProblem(await tryPatch(daemon, 'w', flatAt(61), 'key'), 409, /Idempotency-Key/);
  assertProblem(await tryUndo(daemon, 'w', { revisions: [3] }), 400, /changed the recipe/);

  const [data, input] = [temporaryFolder(), await exportOf(daemon, 'w')];
  assert.equal(run(['import', 'w', '-', '--data', data], { input }).stderr, '');
  for (const each of [daemon, await serveSaved(t, { data })]) {
    assert.deepEqual(await exportOf(each, 'w'), input);
    assert.equal(await heightAt(each, 'w', 0, 0), 160);
    await undo(each, 'w', 1);
    assert.equal(await heightAt(each, 'w', 0, 0), 110);
  }
});

test('another grid or a wrong recipe is refused, and changes nothing', async (t) => {
  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'w', FLAT);
  for (const [body, status, cause] of [
    [{ recipe: { ...FLAT, spacing: 2 } }, 409, /spacing of 2.*grid cannot change/],
    [{ recipe: { ...FLAT, tile_size: 512 } }, 409, /tile_size of 512/],
    [{ recipe: { layers: 1 } }, 400, /layers/],
    [{ recipe: 'nothing' }, 400, /nothing/],
    [{ recipe: FLAT, seed: '2' }, 400, /seed/],
    [FLAT, 400, /must hold one/],
  ])
    assertProblem(await ask(daemon, 'PATCH', worldPath('w'), body), status, cause);
  assert.equal(await revisionOf(daemon, 'w'), 0);
  assertProblem(await tryPatch(daemon, 'nobody', FLAT), 404, /no saved world/);
});

test('readers are served the old world until the new one is whole', ONLY_SQLITE, async (t) => {
  const daemon = await serveGated(t);
  await makeWorld(daemon, 'w', FLAT);
  await edit(daemon, 'w', raise(0, 0, 1));
  const release = await stopAt(daemon, 'before UPDATE worlds SET recipe', () =>
    tryPatch(daemon, 'w', flatAt(20)),
  );
  assert.equal(await heightAt(daemon, 'w', 0, 0), 11);
  await release();
  assert.equal(await heightAt(daemon, 'w', 0, 0), 21);
});

test('a few keys are not taken for a whole recipe', async (t) => {
  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'w', FLAT);
  assertProblem(await ask(daemon, 'PATCH', worldPath('w'), { recipe: { sea_level: 3 } }), 400, /nothing is merged/);
  assert.equal(await heightAt(daemon, 'w', 0, 0), 10);
  await patch(daemon, 'w', { ...FLAT, layers: [] });
  assert.equal(await heightAt(daemon, 'w', 0, 0), 0);
});

test('no reply mixes one recipe with the edits or the revision of another', async (t) => {
  const daemon = await serveSaved(t, { args: ['--threads', '2'] });
  await makeWorld(daemon, 'w', FLAT);
  await edit(daemon, 'w', { brush: 'flatten', center: [0, 5, 0], radius: 4, falloff: 'constant' });
  const plainAt = (revision) => 9 + Number(revision);
  let isDone = false;

  async function read(k) {
    while (!isDone) {
      const { status, headers, body } =
        k % 2
          ? await request(daemon, tilePath('w', [0, 0, 0], 'height.f32'))
          : await ask(daemon, 'POST', worldPath('w', '/points'), { points: [[0, 0], [9, 0]] });
      assert.equal(status, 200, `${body}`);
      const heights =
        k % 2 ? [body.readFloatLE(0), body.readFloatLE(36)] : JSON.parse(body).points.map((p) => p.height);
      assert.deepEqual(heights, [5, plainAt(headers['x-revision'])]);
    }
  }
  const readers = Promise.all(Array.from({ length: 24 }, (_, k) => read(k)));
  readers.catch(() => (isDone = true));
  for (let revision = 2; revision < 80 && !isDone; revision++) await patch(daemon, 'w', flatAt(plainAt(revision)));
  isDone = true;
  await readers;
});

test('the old edition gives its space back', ONLY_SQLITE, async (t) => {
  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'w', FLAT);
  await edit(daemon, 'w', { brush: 'sculpt', center: [0, 0, 0], radius: 256, strength: 50 });
  const sizeAfter = async (recipe) => {
    await patch(daemon, 'w', recipe);
    return statSync(join(daemon.data, 'worlds.db')).size;
  };
  const first = await sizeAfter(flatAt(20));
  assert.ok((await sizeAfter(flatAt(30))) < 1.1 * first);
  assert.ok((await sizeAfter(flatAt(190))) < first / 2);
});
