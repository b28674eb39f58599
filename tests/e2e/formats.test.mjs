// A worlds.db of each format still opens, and means what it meant when it was written.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { launch, run, temporaryFolder } from './daemon.mjs';
import { save } from './support/fixtures.mjs';
import { serveGated, stopAt } from './support/gates.mjs';
import { getJson } from './support/http.mjs';
import {
  ask,
  chunkPath,
  edit,
  exportOf,
  hashOf,
  heightAt,
  jsonOf,
  likeness,
  raise,
  serveSaved,
  tryEdits,
  undo,
  worldPath,
} from './support/saved.mjs';
import { readTile } from './support/tiles.mjs';

const fixture = (name) => readFileSync(new URL(`formats/${name}`, import.meta.url));

/** An export as 0.1.0 wrote it, which said nothing of itself. */
const asFirstRelease = (exported) => `${exported}`.replace(/"export":{.*?},/, '');

/** Decoded values around the origin, where the world `kept` has a stroke of every brush. */
async function valuesOf(daemon) {
  const { height, normal, weights, water } = await getJson(
    daemon,
    worldPath('kept', '/point?x=0&z=0'),
  );
  const values = {
    worlds: jsonOf(await ask(daemon, 'GET', '/v1/worlds')).worlds,
    point: { height, normal, weights, water },
    cursor: (await getJson(daemon, worldPath('kept', '/changes'))).cursor,
    export: hashOf(Buffer.from(asFirstRelease(await exportOf(daemon, 'kept')))),
  };
  for (const lod of [0, 2])
    for (const at of [-1, 0]) {
      const read = (product) => readTile(daemon, 'kept', [lod, at, at], product);
      const density = async (y) =>
        (await ask(daemon, 'GET', chunkPath('kept', [lod, at, y, at], 'density.f32'))).body;
      values[`${lod}/${at}/${at}`] = {
        heights: hashOf((await read('height.f32')).values),
        weights: hashOf((await read('weights.png')).values),
        objects: (await read('objects.json')).objects.map(({ id }) => id).join(' '),
        density: hashOf(Buffer.concat([await density(-1), await density(0)])),
      };
    }
  return values;
}

test('format 1 gives its pinned values, remembers its keys, and can be edited', async (t) => {
  const data = temporaryFolder();
  save(data, 'worlds.db', gunzipSync(fixture('1.db.gz')));
  const daemon = await serveSaved(t, { data });
  assert.deepEqual(await valuesOf(daemon), JSON.parse(fixture('1.json')));

  const retry = await tryEdits(daemon, 'kept', [raise(0, 0, 2.5)], 'first-batch');
  assert.equal(jsonOf(retry).revision, 1);
  assert.equal((await edit(daemon, 'untouched', raise(0, 0, 1))).revision, 1);
  assert.equal(await heightAt(daemon, 'untouched', 0, 0), 11);
});

test('format 2 gives its pinned values, keeps its tokens, and can be undone and imported', async (t) => {
  const { token, values, undone } = JSON.parse(fixture('2.json'));
  const [data, imported] = [temporaryFolder(), temporaryFolder()];
  save(data, 'worlds.db', gunzipSync(fixture('2.db.gz')));
  const daemon = await serveSaved(t, { data });
  assert.deepEqual(await valuesOf(daemon), values);

  assert.equal(run(['import', 'kept', '-', '--data', imported], { input: fixture('2.jsonl') }).status, 0);
  const copy = await serveSaved(t, { data: imported });
  assert.deepEqual(await likeness(copy, 'kept'), await likeness(daemon, 'kept'));

  const headers = { authorization: `Bearer ${token}` };
  const body = { author: 'ada', since: 0 };
  jsonOf(await ask(daemon, 'POST', worldPath('kept', '/undo'), body, headers));
  assert.deepEqual((await valuesOf(daemon))['0/0/0'], undone);
});

test('batches of format 1 can be undone, which changes only the tiles that they reached', async (t) => {
  const data = temporaryFolder();
  save(data, 'worlds.db', gunzipSync(fixture('1.db.gz')));
  const daemon = await serveSaved(t, { data });
  await edit(daemon, 'kept', raise(900, 0, 1));
  const far = async () => (await ask(daemon, 'GET', worldPath('kept', '/tiles/0/9/0/height.f32'))).headers.etag;
  const [etag, before] = [await far(), await likeness(daemon, 'kept')];

  const [start, , ...rest] = `${await exportOf(daemon, 'kept')}`.trim().split('\n').map(JSON.parse);
  await ask(daemon, 'PUT', worldPath('replay'), start);
  for (const { edits } of rest) await edit(daemon, 'replay', ...edits);
  const { revision } = await undo(daemon, 'kept', 1);
  assert.deepEqual(await likeness(daemon, 'kept'), await likeness(daemon, 'replay'));
  assert.notDeepEqual(await likeness(daemon, 'kept'), before);
  assert.equal(await far(), etag);

  await undo(daemon, 'kept', revision);
  assert.deepEqual(await likeness(daemon, 'kept'), before);
});

test('a kill at any step of the migration leaves a file that opens whole', async (t) => {
  const { gatedEnv: env, gates, held } = await serveGated(t);
  for (const gate of [
    'before CREATE TABLE footprints',
    'after ALTER TABLE batches ADD author',
    'after PRAGMA user_version',
    'before SELECT id, recipe FROM worlds',
    'before VACUUM',
    'after VACUUM',
  ]) {
    const data = temporaryFolder();
    save(data, 'worlds.db', gunzipSync(fixture('1.db.gz')));
    let child;
    const release = await stopAt({ gates, held }, gate, () => {
      child = launch(['--listen', '127.0.0.1:0', '--data', data], env);
    });
    child.kill('SIGKILL');
    await once(child, 'close');
    await release();
    assert.deepEqual(await valuesOf(await serveSaved(t, { data })), JSON.parse(fixture('1.json')), gate);
  }
});

test('a file of format 1 gives back the space of a world that is deleted', async (t) => {
  const data = temporaryFolder();
  save(data, 'worlds.db', gunzipSync(fixture('1.db.gz')));
  const daemon = await serveSaved(t, { data });
  const size = () => statSync(join(data, 'worlds.db')).size;
  const before = size();
  await ask(daemon, 'DELETE', worldPath('kept'));
  assert.ok(size() < before / 4, `${size()} of ${before} bytes are left`);
});

test("0.1.0's worlds and exports of an ambiguous picture keep their ground", async (t) => {
  const tile = worldPath('painted', '/tiles/0/0/0/height.f32');
  const [stored, imported] = [temporaryFolder(), temporaryFolder()];
  save(stored, 'worlds.db', gunzipSync(fixture('1-picture.db.gz')));
  const input = fixture('1-picture.jsonl');
  assert.equal(run(['import', 'painted', '-', '--data', imported], { input }).status, 0);

  // The two hashes are what 0.1.0 gave. `get` reads the file as it is, and a server migrates it.
  const HEIGHTS = '7db2775bed29a38d';
  assert.equal(hashOf(run(['get', tile, '--data', stored]).stdout), HEIGHTS);
  for (const data of [stored, imported]) {
    const daemon = await serveSaved(t, { data });
    const { fingerprint, recipe, seed } = jsonOf(await ask(daemon, 'GET', worldPath('painted')));
    assert.equal(fingerprint, '335de77d19aefb8bbc633a87ce3890d4');
    assert.equal(hashOf((await ask(daemon, 'GET', tile)).body), HEIGHTS);
    assert.equal((await ask(daemon, 'PUT', worldPath('painted'), { recipe, seed })).status, 200);
  }
});
