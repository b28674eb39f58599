// A worlds.db of each format still opens, and means what it meant when it was written.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { temporaryFolder } from './daemon.mjs';
import { save } from './support/fixtures.mjs';
import { getJson } from './support/http.mjs';
import {
  ask,
  chunkPath,
  edit,
  exportOf,
  hashOf,
  heightAt,
  jsonOf,
  raise,
  serveSaved,
  tryEdits,
  worldPath,
} from './support/saved.mjs';
import { readTile } from './support/tiles.mjs';

const fixture = (name) => readFileSync(new URL(`formats/${name}`, import.meta.url));

/** Decoded values around the origin, where the world `kept` has a stroke of every brush. */
async function valuesOf(daemon) {
  const values = {
    worlds: jsonOf(await ask(daemon, 'GET', '/v1/worlds')).worlds,
    point: await getJson(daemon, worldPath('kept', '/point?x=0&z=0')),
    cursor: (await getJson(daemon, worldPath('kept', '/changes'))).cursor,
    export: hashOf(await exportOf(daemon, 'kept')),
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
