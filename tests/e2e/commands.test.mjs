// The command line: --help, --version, get and check.
import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { run, temporaryFolder } from './daemon.mjs';
import { RUGGED, plateau, save } from './support/fixtures.mjs';
import { encodeGreyPng } from './support/png.mjs';

const check = (content) => run(['check', save(temporaryFolder(), 'own.json', content)]);
const fingerprintOf = (content) => /fingerprint (\w+)/.exec(check(content).stdout)[1];

test('--version and --help answer on standard output', () => {
  assert.match(run(['--version']).stdout.toString(), /^terraind \d+\.\d+\.\d+\S*\n$/);

  const { status, stdout } = run(['get', '--help']);
  assert.equal(status, 0);
  for (const part of [
    /get PATH/,
    /check FILE\.\.\./,
    /--cache-size SIZE +\(default "?1GB/,
    /baseline\|avx2\|avx512/,
  ])
    assert.match(stdout.toString(), part);
});

test('a wrong command line exits with 2', () => {
  for (const [args, message] of [
    [['chek', 'a.json'], /did you mean "check"/],
    [['get'], /usage: terraind get PATH/],
    [['check'], /usage: terraind check FILE/],
    [['get', '/healthz', '-o'], /--output needs a value/],
  ]) {
    const { status, stdout, stderr } = run(args);
    assert.deepEqual([status, stdout.length], [2, 0]);
    assert.match(stderr, message);
  }
});

test('get writes its file and nothing else', () => {
  const [cwd, recipes] = [temporaryFolder(), temporaryFolder()];
  save(recipes, 'own.json', plateau(7));
  const path = '/v1/worlds/own:1/tiles/0/0/0/height.f32';

  assert.equal(run(['get', path, '-o', 'tile.f32', '--recipes', recipes], { cwd }).status, 0);
  assert.deepEqual(readdirSync(cwd), ['tile.f32']);
  assert.equal(readFileSync(join(cwd, 'tile.f32')).readFloatLE(0), 7);
});

test('a get that fails says why, exits with 1, and leaves no file', () => {
  const cwd = temporaryFolder();
  for (const [args, message] of [
    [['/v1/worlds/hils:1', '-o', 'world.json'], /did you mean "hills"/],
    [['/healthz', '-o', 'no/folder'], /cannot write no\/folder/],
  ]) {
    const { status, stderr } = run(['get', ...args], { cwd });
    assert.equal(status, 1);
    assert.match(stderr, message);
  }
  assert.deepEqual(readdirSync(cwd), []);
});

test('check goes on after a wrong file', () => {
  const cwd = temporaryFolder();
  save(cwd, 'good.json', { range: [-10, 90] });
  const { status, stdout, stderr } = run(['check', 'absent.json', 'good.json'], { cwd });
  assert.equal(status, 1);
  assert.match(stdout.toString(), /^good.json: ok, range -10 to 90 m/);
  assert.match(stderr, /absent.json: cannot be read.*1 of 2 not valid/s);
});

test('check names the file, the place and what is allowed', () => {
  const layer = (keys) => ({ layers: [{ type: 'noise' }, { type: 'noise', ...keys }] });
  for (const [content, message] of [
    [layer({ octaves: 40 }), /layers\[1\].octaves is 40, but must be a whole number from 1 to 16/],
    [layer({ octaves: '4' }), /layers\[1\].octaves is "4", but must be/],
    [layer({ warp: { distanse: 1 } }), /layers\[1\].warp.distanse .* did you mean "distance"/],
    [layer({ form: 'rigid' }), /must be "plain", "ridged" or "billow"/],
    [layer({ type: 'nosie' }), /layers\[1\].* did you mean "noise"/],
    [layer({ type: 'image', image: 'own.json' }), /layers\[1\]: own.json: .*PNG/],
    [layer({ type: 'image', image: 'absent.png' }), /absent.png: .* starts at the recipe's folder/],
    [{ objects: [{ per_hectare: 1 }] }, /objects\[0\].kind is missing/],
    [{ tile_size: 100 }, /tile_size is 100, but must be 16, 32/],
    ['{\n"spacing": 1,\n}', /line 3, column 1: is not JSON/],
    ['{"spacing": 1, "spacing": 2}', /duplicate/],
    ['[]', /must be an object/],
    ['', /is empty/],
    [Buffer.from('\ufeff{}', 'utf16le'), /save it as UTF-8/],
  ]) {
    const { status, stderr } = check(content);
    assert.equal(status, 1);
    assert.match(stderr, /own\.json: /);
    assert.match(stderr, message);
  }
});

test('a recipe reads the same however it was saved', () => {
  const text = JSON.stringify(RUGGED, null, '\t');
  for (const variant of [
    `\ufeff${text}`,
    text.replaceAll('\n', '\r\n'),
    text.replace(/(: \d+)(,?)$/gm, '$1.0$2'),
    Object.fromEntries(Object.entries(RUGGED).reverse()),
    { ...RUGGED, sea_level: 0, range: null },
  ])
    assert.equal(fingerprintOf(variant), fingerprintOf(text));
});

test('check refuses a file that could not be served under its name', () => {
  const cwd = temporaryFolder();
  const verdict = (name) => run(['check', save(cwd, name, {})]);
  for (const name of ['my world.json', 'a.b.json', 'own.Json', 'own', `${'a'.repeat(65)}.json`]) {
    assert.equal(verdict(name).status, 1);
    assert.match(verdict(name).stderr, /cannot be served under this name: rename it/);
  }
  assert.equal(verdict('Meadow.JSON').status, 0);
  assert.equal(verdict('Meadow.json').status, 0);
  assert.match(verdict('Meadow.JSON').stderr, /Meadow.json has its name/);
});

test('check warns of a tall layer that rivers cannot follow, and names what to use', () => {
  const cwd = temporaryFolder();
  save(cwd, 'hill.png', encodeGreyPng(16, 16, (i, j) => 256 * i * j));
  const image = { type: 'image', image: 'hill.png', max: 600 };
  const noise = (amplitude) => ({ type: 'noise', amplitude });
  const [drainage, rivers, erosion] = ['drainage', 'rivers', 'erosion'].map((type) => ({ type }));

  for (const [layers, warning] of [
    [[drainage, image], /layers\[1\].*up to 600 m.*"land_map".*image first and then "rivers"/],
    [[drainage, erosion, noise(200)], /layers\[2\].*"noise".*"mountain_map"/],
    [[image, rivers, image], /layers\[2\].*put it before "rivers"/],
    [[image, rivers, noise(200)], /layers\[2\].*"runoff"/],
    [[image, noise(200), rivers], /layers\[1\].*same for every seed/],
    [[image, image, noise(2), rivers, erosion, noise(2)], /^$/],
    [[drainage, erosion, noise(5)], /^$/],
    [[image, noise(200)], /^$/],
  ]) {
    const { status, stderr } = run(['check', save(cwd, 'stack.json', { layers })]);
    assert.equal(status, 0, stderr);
    assert.match(stderr, warning);
  }
});

test('check warns of a picture that is so dark that it may be in metres', () => {
  const image = `data:image/png;base64,${encodeGreyPng(4, 4, () => 603).toString('base64')}`;
  const verdict = (keys) => check({ layers: [{ type: 'image', image, ...keys }] });
  assert.equal(verdict({}).status, 0);
  assert.match(verdict({}).stderr, /at most 0.92 m high.*"encoding": "metres"/);
  for (const keys of [{ encoding: 'metres' }, { max: 65535 }]) assert.equal(verdict(keys).stderr, '');
});

test('a config file may name its schema', () => {
  const config = save(temporaryFolder(), 'settings.json', { $schema: 'settings.schema.json' });
  const { status, stderr } = run(['get', '/v1/recipes', '--config', config]);
  assert.equal(status, 0, stderr);
});

test('check refuses a valid recipe whose world could not be served', () => {
  const layers = [{ type: 'noise' }, ...Array(15).fill({ type: 'erosion', largest: 2000 })];
  const { status, stderr } = run(['check', save(temporaryFolder(), 'deep.json', { layers })]);
  assert.equal(status, 1);
  assert.match(stderr, /description needs more work .* fewer erosion layers/);
});

test('check warns of paintings and layers that can have no effect', () => {
  const cwd = temporaryFolder();
  const paint = (name, isWhite) => save(cwd, name, encodeGreyPng(32, 32, (i) => 65535 * isWhite(i)));
  paint('west.png', (i) => i < 16);
  paint('east.png', (i) => i > 16);
  paint('black.png', () => false);
  paint('white.png', () => true);
  paint('dim.png', (i) => (i < 4 ? 1 : i < 20 ? 32768 / 65535 : 0));
  const map = (image) => ({ image, pixel_size: 500 });
  const painted = (land, ranges) => ({
    maps: { land: map(land), ranges: map(ranges) },
    layers: [{ type: 'landscape', land_map: 'land', mountain_map: 'ranges' }],
  });

  for (const [recipe, warning] of [
    [painted('west.png', 'west.png'), /^$/],
    [painted('west.png', 'east.png'), /mountain_map lies in the sea/],
    [painted('black.png', 'east.png'), /is all sea/],
    [painted('white.png', 'east.png'), /land all round/],
    [painted('dim.png', 'west.png'), /halfway between land and sea/],
    [{ maps: { land: map('west.png') } }, /maps.land: nothing reads/],
    [{ layers: [{ type: 'runoff' }] }, /only a plane to erode/],
  ]) {
    const { status, stderr } = run(['check', save(cwd, 'idle.json', recipe)]);
    assert.equal(status, 0, stderr);
    assert.match(stderr, warning);
    assert.match(run(['preview', 'idle:1', '--recipes', '.', '--pixels', '64', '-o', 'map.png'], { cwd }).stderr, warning);
  }
});

test('a command says how to reach a recipe file', () => {
  const preview = (world) => run(['preview', world, '-o', 'map.png'], { cwd: temporaryFolder() }).stderr;
  assert.match(preview('island:1'), /recipe files need --recipes FOLDER/);
  assert.match(preview('recipes/island.json'), /say NAME:SEED --recipes FOLDER/);
});

test('preview does not write over a picture that its world is made from', () => {
  const cwd = temporaryFolder();
  const picture = save(cwd, 'hill.png', encodeGreyPng(4, 4, () => 0));
  save(cwd, 'hill.json', { layers: [{ type: 'image', image: 'hill.png' }] });
  const { status, stderr } = run(['preview', 'hill:1', '--recipes', cwd, '-o', picture]);
  assert.notEqual(status, 0);
  assert.match(stderr, /is a file that hill:1 is made from/);
});
