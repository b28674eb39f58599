// `terraind preview`, judged by the pixels that it writes.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { BINARY, launch, run, temporaryFolder } from './daemon.mjs';
import { save } from './support/fixtures.mjs';
import { serveGated, stopAt } from './support/gates.mjs';
import { decodePng, encodeGreyPng } from './support/png.mjs';
import { FLAT, edit, makeWorld, raise, serveSaved } from './support/saved.mjs';
import { sampleAt } from './support/tiles.mjs';

const GREY = [128, 128, 128];
const gradient = [0, 999].map((height) => ({ height, color: '#808080' }));

function preview(...args) {
  const file = join(temporaryFolder(), 'map.png');
  const { status, stderr } = run(['preview', ...args, '-o', file]);
  assert.equal(existsSync(file), status === 0, `${stderr}`);
  return status === 0 ? decodePng(readFileSync(file)) : `${stderr}`;
}

/** A cone, 1,000 m wide and 200 m high, whose tip is at (5000, -3000). It stands in the sea. */
function coneFolder() {
  const folder = temporaryFolder();
  const level = (i, j) => Math.round(65535 * Math.max(0, 1 - Math.hypot(i - 50, j - 50) / 50));
  save(folder, 'cone.png', encodeGreyPng(101, 101, level));
  const place = { pixel_size: 10, offset: [4500, -3500], edge: 'island' };
  const layers = [{ type: 'image', image: 'cone.png', min: -20, max: 200, ...place }];
  save(folder, 'cone.json', { layers, gradient });
  save(folder, 'plain.json', { sea_level: -5, gradient });
  return folder;
}

const isWater = ([red, , blue]) => blue > red + 40;

test("it frames the recipe's picture, with north up and the light from the north-west", () => {
  const map = preview('cone:1', '--recipes', coneFolder());
  assert.deepEqual([map.width, map.height], [1024, 1024]);
  const [lit, shaded] = [412, 612].map((at) => sampleAt(map, at, at));
  assert.ok(lit[0] > 140 && shaded[0] < 100 && lit[0] === lit[2], `${lit} and ${shaded}`);

  // The shore is 455 m from the tip, and a pixel is 1.233 m.
  for (const [i, j] of [[1, 0], [-1, 0], [0, 1], [0, -1]]) {
    assert.ok(!isWater(sampleAt(map, 512 + 362 * i, 512 + 362 * j)));
    assert.ok(isWater(sampleAt(map, 512 + 376 * i, 512 + 376 * j)));
  }
});

test('the scale bar is as long as it says, and level ground keeps its colour', () => {
  const map = preview('plain:1', '--recipes', coneFolder(), '--width', '3000', '--pixels', '300');
  assert.deepEqual([...sampleAt(map, 299, 150)], GREY);
  const row = Array.from({ length: 300 }, (_, i) => (sampleAt(map, i, 292)[0] < 64 ? '#' : ' '));
  assert.match(row.join(''), /^ +#{50} /); // 500 m
});

test('a sheet holds the same maps as single runs give, on any number of threads', () => {
  const flags = ['--at', '-1e6,300', '--width', '50000', '--pixels', '300'];
  const sheet = preview('alpine:1', 'alpine:2', 'hills:3', ...flags, '--threads', '3');
  const single = preview('hills:3', ...flags, '--threads', '1');
  assert.deepEqual([sheet.width, sheet.height], [604, 604]);
  for (let k = 0; k < 300; k++)
    assert.deepEqual(sampleAt(sheet, k, 304 + k), sampleAt(single, k, k));
  assert.notDeepEqual(sampleAt(sheet, 100, 100), sampleAt(sheet, 404, 100));
});

test("it shows a running server's saved world, with its edits", async (t) => {
  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'home', { ...FLAT, gradient });
  await edit(daemon, 'home', raise(20, 0, -15));
  const map = preview('home', '--data', daemon.data, '--width', '128', '--pixels', '128');
  assert.ok(isWater(sampleAt(map, 84, 64)));
  assert.deepEqual([...sampleAt(map, 44, 64)], GREY);
});

test('all of a map shows one revision, though the world is edited meanwhile', async (t) => {
  const daemon = await serveGated(t);
  await makeWorld(daemon, 'home', { ...FLAT, gradient });
  await edit(daemon, 'home', raise(-200, -200, -15));
  const file = join(temporaryFolder(), 'map.png');
  const args = ['home', '--data', daemon.data, '--width', '512', '--pixels', '512', '--threads', '1'];

  const release = await stopAt(daemon, 'after FROM blocks', () =>
    once(launch(['preview', ...args, '-o', file], daemon.gatedEnv), 'close'),
  );
  await edit(daemon, 'home', raise(200, 200, -15));
  await release();
  const map = decodePng(readFileSync(file));
  assert.deepEqual([56, 456].map((at) => isWater(sampleAt(map, at, at))), [true, false]);
});

test('a file that cannot be written whole is removed', () => {
  const file = join(temporaryFolder(), 'map.png');
  const limited = ['-c', 'ulimit -f 8 && exec "$@"', 'sh', BINARY];
  const { status, stderr } = spawnSync('sh', [...limited, 'preview', 'hills:1', '-o', file]);
  assert.deepEqual([status, existsSync(file)], [1, false]);
  assert.match(`${stderr}`, /cannot write .*File too large/);
});

test('mistakes are named, and write nothing', () => {
  assert.match(preview('alpin:1'), /did you mean "alpine"/);
  assert.match(preview('alpine:1', '--at', '5'), /must be X,Z/);
  assert.match(preview('alpine:1', '--at', '3e9,0'), /past the world's end/);
  assert.match(preview('alpine:1', '--width', '1e9'), /at most 67108864 for 1024 pixels/);
  assert.match(preview('alpine:1', 'alpine:2', '--pixels', '5000'), /at most 4096 for 2 worlds/);
  assert.match(`${run(['preview', 'alpine:1']).stderr}`, /-o map\.png/);
});
