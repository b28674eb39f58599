// Worlds on their way between worlds.db and PostgreSQL, and commands beside running nodes.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { ROOT, run, startDaemon, temporaryFolder } from '../e2e/daemon.mjs';
import { save } from '../e2e/support/fixtures.mjs';
import { get, getJson } from '../e2e/support/http.mjs';
import * as saved from '../e2e/support/saved.mjs';
import { tilePath } from '../e2e/support/tiles.mjs';
import { server, startNodes } from './cluster.mjs';

const { AUTHORIZED, FLAT, HOLLOW, ask, edit, jsonOf, makeWorld, raise, startSaved, worldPath } = saved;
const copy = (to, data, url) => run(['copy', '--to', to, '--data', data, '--database', url]);

function assertRan({ status, stdout, stderr }, output) {
  assert.equal(status, 0, stderr);
  assert.match(`${stdout}`, output);
}

/** All that a client could hold of the world "w". */
async function holdings(node, { token }) {
  const changes = await get(node, worldPath('w', '/changes'), { headers: { authorization: `Bearer ${token}` } });
  return {
    likeness: await saved.likeness(node, 'w'),
    changes: `${changes.body}`,
    exported: `${await saved.exportOf(node, 'w')}`,
    tokens: jsonOf(await ask(node, 'GET', worldPath('w', '/tokens'))),
    retried: jsonOf(await saved.tryEdits(node, 'w', [raise(0, 0, 1)], 'k\xe9y')),
    etag: (await get(node, tilePath('w', [0, 0, 0], 'mesh.glb'))).headers.etag,
    worlds: jsonOf(await ask(node, 'GET', '/v1/worlds')),
  };
}

test('a node says that it does not use the worlds.db in its folder', async (t) => {
  const first = await startSaved(t);
  await first.stop();
  const node = await startDaemon({ data: first.data, args: ['--database', server.createDatabase()] });
  await node.stop();
  assert.match(node.log(), /warning .*worlds\.db is not used .*terraind copy/);
});

test('a copy there and back keeps bits, revisions, cursors, keys and tokens, and so does a backup', async (t) => {
  const first = await startSaved(t);
  await makeWorld(first, 'plain', FLAT);
  await saved.makeEditedWorld(first, 'w');
  jsonOf(await ask(first, 'PATCH', worldPath('w'), { recipe: { ...HOLLOW, sea_level: 1 } }));
  await saved.undo(first, 'w', 2);
  await saved.tryEdits(first, 'w', [raise(0, 0, 1)], 'k\xe9y');
  const player = await saved.makeToken(first, 'w', { author: 'Åsa' });
  const expected = await holdings(first, player);

  const url = server.createDatabase();
  assert.match(copy('postgresql', first.data, url).stderr, /holds the data folder/);
  await first.stop();
  assertRan(copy('postgresql', first.data, url), /copied 2 saved worlds/);
  assert.match(copy('postgresql', first.data, url).stderr, /the database has saved worlds already/);
  assert.match(copy('sqlite', first.data, url).stderr, /worlds\.db has saved worlds already/);
  const { nodes: [node] } = await startNodes(t, 1, [], url);
  assert.deepEqual(await holdings(node, player), expected);

  const [back, restored] = [temporaryFolder(), temporaryFolder()];
  assertRan(copy('sqlite', back, url), /copied 2/);
  assertRan(run(['backup', join(restored, 'worlds.db'), '--database', url]), /^$/);
  const all = [node, await startSaved(t, { data: back }), await startSaved(t, { data: restored })];
  const later = [];
  for (const each of all) {
    assert.deepEqual(await holdings(each, player), expected);
    await makeWorld(each, 'new', FLAT);
    await saved.undo(each, 'w', 1);
    later.push(await saved.likeness(each, 'w'));
  }
  assert.deepEqual(later, Array(3).fill(later[0]));
});

test('a file of format 1 is copied too, and can then be undone', async (t) => {
  const [url, ...folders] = [server.createDatabase(), temporaryFolder(), temporaryFolder()];
  const file = gunzipSync(readFileSync(join(ROOT, 'tests/e2e/formats/1.db.gz')));
  for (const folder of folders) save(folder, 'worlds.db', file);
  assertRan(copy('postgresql', folders[0], url), /copied/);
  const both = [(await startNodes(t, 1, [], url)).nodes[0], await startSaved(t, { data: folders[1] })];
  const { name } = jsonOf(await ask(both[0], 'GET', '/v1/worlds')).worlds.find((w) => w.revision > 1);
  for (const node of both) await saved.undo(node, name, 1);
  assert.deepEqual(await saved.likeness(both[0], name), await saved.likeness(both[1], name));
});

test('import, get and bake work beside running nodes, with the same settings', async (t) => {
  const { nodes: [node], url } = await startNodes(t, 1);
  await makeWorld(node, 'w', FLAT);
  await edit(node, 'w', raise(0, 0, 3), { brush: 'pad', center: [40, 0], radius: 5 });
  const folder = temporaryFolder();
  const settings = ['--data', node.data, '--database', url];
  const file = save(folder, 'w.jsonl', (await get(node, worldPath('w', '/export'), { headers: AUTHORIZED })).body);

  assertRan(run(['import', 'twin', file, ...settings]), /imported twin at revision 1/);
  assert.equal((await getJson(node, worldPath('twin', '/point?x=0&z=0'))).height, 13);
  assert.match(run(['import', 'twin', file, ...settings]).stderr, /"twin" exists/);
  assertRan(run(['get', worldPath('twin', '/point?x=0&z=0'), ...settings]), /"height":13/);
  const bake = ['bake', 'twin', '--for', 'gis', '--size', '100', '--at', '0,0', '-o', join(folder, 'out')];
  assertRan(run([...bake, ...settings]), /twin at revision 1/);
});
