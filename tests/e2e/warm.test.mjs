// `terraind warm` leaves in the disk cache just what a server will look for.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { test } from 'node:test';
import { BINARY, launch, run, temporaryFolder } from './daemon.mjs';
import { RUGGED, save, serve } from './support/fixtures.mjs';
import { get, getJson, sourceOf } from './support/http.mjs';
import { tilePath } from './support/tiles.mjs';

const WORLD = 'rugged:1';
const SIDE = RUGGED.tile_size * RUGGED.spacing;
const recipes = temporaryFolder();
save(recipes, 'rugged.json', RUGGED);

const commandLine = (data, flags, world = WORLD) =>
  `warm ${world} --recipes ${recipes} --data ${data} ${flags}`.trim().split(' ');

/** A run that must succeed. Gives the figures of its summary. */
function warm(data, flags, world) {
  const { status, stdout, stderr } = run(commandLine(data, flags, world));
  assert.equal(status, 0, stderr);
  const [tiles, made, found] = `${stdout}`.match(/\d+/g).map(Number);
  return { tiles, made, found };
}

function assertRefused(args, expectedStatus, message) {
  const { status, stderr } = run(args);
  assert.equal(status, expectedStatus, stderr);
  assert.match(stderr, message);
}

/** The tiles of a lod that reach into a circle. */
function tilesWithin(lod, [x, z], radius) {
  const side = SIDE * 2 ** lod;
  const gap = (at, index) => Math.max(index * side - at, at - (index + 1) * side, 0);
  const tiles = [];
  for (let j = Math.floor((z - radius) / side); j * side <= z + radius; j++)
    for (let i = Math.floor((x - radius) / side); i * side <= x + radius; i++)
      if (Math.hypot(gap(x, i), gap(z, j)) <= radius) tiles.push([lod, i, j]);
  return tiles;
}

const source = (daemon, tile, product) => sourceOf(daemon, tilePath(WORLD, tile, product));

test('by default it warms three products around the spawn, with and without gzip', async (t) => {
  const data = temporaryFolder();
  const { tiles: count } = warm(data, '');
  const daemon = await serve(t, { data, args: ['--memory-cache', '0'] });
  const [x, , z] = (await getJson(daemon, `/v1/worlds/${WORLD}`)).spawn;

  const tiles = [0, 1, 2, 3].flatMap((lod) => tilesWithin(lod, [x, z], 4 * SIDE));
  assert.equal(count, tiles.length);
  for (const tile of tiles)
    for (const product of ['height.png', 'mesh.glb', 'objects.json'])
      for (const headers of [{}, { 'accept-encoding': 'gzip, br' }]) {
        const reply = await get(daemon, tilePath(WORLD, tile, product), { headers });
        assert.equal(reply.headers['x-cache'], 'disk', `${tile} ${product}`);
      }
});

test('it warms the places, lods and products that are named, and no others', async (t) => {
  const data = temporaryFolder();
  const product = 'height.png?min=-50&max=50';
  const places = '--at 10,10 --at 40,10 --at -5000,900';
  const flags = `${places} --radius 100 --lods 0,2-3 --product ${product}`;
  const circles = (at) => [0, 2, 3].flatMap((lod) => tilesWithin(lod, at, 100)).map(String);
  const tiles = new Set([...circles([10, 10]), ...circles([40, 10]), ...circles([-5000, 900])]);

  const respelt = '--product height.png?max=50.0&min=-50';
  const count = tiles.size;
  assert.deepEqual(warm(data, `${flags} ${respelt}`), { tiles: count, made: count, found: 0 });
  assert.deepEqual(warm(data, flags), { tiles: count, made: 0, found: count });

  const daemon = await serve(t, { data });
  for (const tile of tiles) assert.equal(await source(daemon, tile.split(','), product), 'disk');
  assert.equal(await source(daemon, [0, -2, -2], product), 'miss');
  assert.equal(await source(daemon, [1, 0, 0], product), 'miss');
  assert.equal(await source(daemon, [0, 0, 0], 'height.png'), 'miss');
});

test('a product is left out at the lods that lack it, and tiles beyond the edge too', () => {
  const objects = '--at 1,1 --radius 0 --lods 4-6 --product objects.json';
  assert.deepEqual(warm(temporaryFolder(), objects), { tiles: 1, made: 2, found: 0 });
  const corner = 2 ** 31 * RUGGED.spacing - 1;
  assert.equal(warm(temporaryFolder(), `--at ${corner},-${corner} --radius 9 --lods 0`).tiles, 1);
});

test('no write is dropped when the workers outrun the disk', () => {
  const data = temporaryFolder();
  save(recipes, 'flat.json', { tile_size: 512 });
  const flags = '--at 0,0 --radius 3500 --lods 0 --product height.f32 --threads 64';
  const { tiles } = warm(data, flags, 'flat:1');
  assert.deepEqual(warm(data, flags, 'flat:1'), { tiles, made: 0, found: tiles });
});

for (const signal of ['SIGINT', 'SIGTERM'])
  test(`${signal} stops it, and what it had done stays: the nearest tiles`, async () => {
    const data = temporaryFolder();
    const flags = '--at 0,0 --lods 0 --product height.png --radius';
    const child = launch(commandLine(data, `${flags} ${150 * SIDE}`));
    let log = '';
    child.stderr.on('data', (text) => (log += text)).once('data', () => child.kill(signal));
    assert.deepEqual(await once(child, 'close'), [1, null]);

    const [done, total] = /stopped after (\d+) of (\d+) tiles/.exec(log).slice(1).map(Number);
    assert.ok(done >= total / 10 && done < total, log);
    const again = warm(data, `${flags} ${(Math.sqrt(done / Math.PI) + 1) * SIDE}`);
    assert.equal(again.found, done);
    assert.equal(again.made, again.tiles - done);
  });

test('a cache that is too small is reported, and keeps the nearest tiles', async (t) => {
  const data = temporaryFolder();
  const flags = '--at 0,0 --radius 2000 --lods 0 --product height.f32 --cache-size 2MB';
  assertRefused(commandLine(data, flags), 1, /too small: these \d+ tiles come to about 1\d\.\d MB/);

  const daemon = await serve(t, { data, args: ['--cache-size', '2MB'] });
  for (const tile of tilesWithin(0, [0, 0], 3 * SIDE))
    assert.equal(await source(daemon, tile, 'height.f32'), 'disk');
});

test('evicting older entries is no failure', () => {
  const data = temporaryFolder();
  const flags = '--radius 400 --lods 0 --product height.f32 --cache-size 2MB';
  for (const x of [0, 1e4, 2e4, 3e4]) warm(data, `--at ${x},0 ${flags}`);
  assert.equal(warm(data, `--at 3e4,0 ${flags}`).made, 0);
  assert.equal(warm(data, `--at 0,0 ${flags}`).found, 0);
});

test('it says why it cannot do what was asked', async (t) => {
  const daemon = await serve(t);
  assertRefused(commandLine(daemon.data, ''), 1, /another terraind holds the data folder/);

  for (const [flags, status, message, world] of [
    ['--cache-size 0', 1, /the disk cache is off/],
    ['--cache-size 1kB', 1, /the disk cache is off/],
    ['--cache-size 500kB --product height.f32', 1, /too small for a single reply/, 'hills:1'],
    ['--radius 1e12', 1, /spans \d+ tiles, but at most 5000000/],
    ['--at 1e10,0', 1, /outside the world/],
    ['--product mesh.gbl', 1, /did you mean "mesh.glb"/],
    ['--product objects.json?kind=oak', 1, /oak is not a known kind/],
    ['--product objects.json --lods 5', 1, /from 0 to 4 for objects/],
    ['', 1, /did you mean "hills"/, 'hils:1'],
    ['--radius -1', 2, /--radius is "-1"/],
    ...['5', '1,', '1,2,3', 'nan,0'].map((at) => [`--at ${at}`, 2, /must be X,Z/]),
    ...['17', '3-1', '0,', '-1', '1x'].map((lods) => [`--lods ${lods}`, 2, /must be like 0-3/]),
  ])
    assertRefused(commandLine(temporaryFolder(), flags, world), status, message);
});

test('progress is a bar on a terminal, and plain lines elsewhere', () => {
  const args = commandLine(temporaryFolder(), '--at 1,1 --radius 0');
  assert.equal(run(args).stderr, '100%  1 of 1 tiles\n');

  const terminal = spawnSync('script', ['-qec', `'${BINARY}' ${args.join(' ')}`, '/dev/null']);
  assert.match(`${terminal.stdout}`, /\r\[#{30}\] 100% {2}1 of 1 tiles\r\nTiles: 1\./);
});
