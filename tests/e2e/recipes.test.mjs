// A designer's recipes, as they are saved and saved again under a running server.
import assert from 'node:assert/strict';
import { renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { plateau, save, serve, until } from './support/fixtures.mjs';
import { assertProblem, get, getJson, request } from './support/http.mjs';
import { encodeGreyPng } from './support/png.mjs';
import { assertNear, readTile, sampleAt, tilePath } from './support/tiles.mjs';

const ORIGIN = [0, 0, 0];
const heightsOf = (daemon, name) => readTile(daemon, `${name}:1`, ORIGIN, 'height.f32');
const levelOf = async (daemon, name) => (await heightsOf(daemon, name)).values[0];
const imageRecipe = (image) => ({ tile_size: 16, layers: [{ type: 'image', image, max: 655.35 }] });

test('each save is served at once, even at the same size and time', async (t) => {
  const daemon = await serve(t, { recipes: {} });
  for (const height of [10, 11, 12, 10, 13, 14, 15]) {
    utimesSync(save(daemon.recipes, 'own.json', plateau(height)), 0, 0);
    assert.equal(await levelOf(daemon, 'own'), height);
  }
});

test('a recipe that has rested is read again, whether written over or replaced', async (t) => {
  const daemon = await serve(t, { recipes: { own: plateau(10) } });
  const rest = (since = Date.now()) =>
    until(async () => (await heightsOf(daemon, 'own')) && Date.now() > since + 100);

  await rest();
  save(daemon.recipes, 'own.json', plateau(11));
  assert.equal(await levelOf(daemon, 'own'), 11);
  await rest();
  renameSync(save(daemon.recipes, 'own.tmp', plateau(12)), join(daemon.recipes, 'own.json'));
  assert.equal(await levelOf(daemon, 'own'), 12);
});

test('neither an old ETag nor the disk cache brings back an old tile', async (t) => {
  const path = tilePath('own:1', ORIGIN, 'height.f32');
  const before = await serve(t, { recipes: { own: plateau(10) } });
  const { etag } = (await get(before, path)).headers;
  await before.stop();

  const after = await serve(t, { recipes: { own: plateau(11) }, data: before.data });
  const { body } = await get(after, path, { headers: { 'If-None-Match': etag } });
  assert.equal(body.readFloatLE(0), 11);
});

test('a changed image is served at once, and a missing one is named', async (t) => {
  const daemon = await serve(t, { recipes: { own: imageRecipe('map.png') } });
  for (const level of [1000, 2000, 3000, 1000]) {
    save(
      daemon.recipes,
      'map.png',
      encodeGreyPng(4, 4, () => level),
    );
    assertNear(await levelOf(daemon, 'own'), level / 100, 0.001);
  }
  rmSync(join(daemon.recipes, 'map.png'));
  assertProblem(await request(daemon, '/v1/worlds/own:1'), 422, /own.json: layers\[0\]: map.png/);
});

test("an image's columns run east and its rows south, from a data: URI too", async (t) => {
  const png = encodeGreyPng(8, 6, (i, j) => 100 * i + 1000 * j);
  const recipes = { own: imageRecipe(`data:image/png;base64,${png.toString('base64')}`) };
  const heights = await heightsOf(await serve(t, { recipes }), 'own');
  assertNear(sampleAt(heights, 3, 2), 23, 0.001);
  assertNear(sampleAt(heights, 8 + 3, 6 + 2), 23, 0.001);
});

test("a user's recipe wins over a built-in one for as long as it exists", async (t) => {
  const daemon = await serve(t, { recipes: {} });
  const listed = async () =>
    (await getJson(daemon, '/v1/recipes')).recipes
      .filter((r) => r.name === 'hills')
      .map((r) => r.built_in);
  const builtIn = await heightsOf(daemon, 'hills');

  const path = save(daemon.recipes, 'hills.json', plateau(7));
  assert.equal(await levelOf(daemon, 'hills'), 7);
  assert.deepEqual(await listed(), [false]);

  rmSync(path);
  assert.deepEqual(await heightsOf(daemon, 'hills'), builtIn);
  assert.deepEqual(await listed(), [true]);
});

test('a copy of a built-in recipe is the same world', async (t) => {
  const daemon = await serve(t, { recipes: {} });
  const fingerprint = async (name) => (await getJson(daemon, `/v1/worlds/${name}:1`)).fingerprint;

  for (const { name } of (await getJson(daemon, '/v1/recipes')).recipes) {
    save(daemon.recipes, 'copy.json', (await get(daemon, `/v1/recipes/${name}`)).body);
    assert.equal(await fingerprint('copy'), await fingerprint(name));
  }
});

test('a mistake is reported in place of the old tiles, until it is mended', async (t) => {
  const daemon = await serve(t, { recipes: { own: plateau(10) } });
  const mistake = /own.json: sea_levl is not a known key; did you mean "sea_level"/;
  await heightsOf(daemon, 'own');

  save(daemon.recipes, 'own.json', { ...plateau(10), sea_levl: 3 });
  assertProblem(await request(daemon, tilePath('own:1', ORIGIN, 'height.f32')), 422, mistake);
  const { recipes } = await getJson(daemon, '/v1/recipes');
  assert.match(recipes.find((r) => r.name === 'own').error, mistake);

  save(daemon.recipes, 'own.json', plateau(11));
  assert.equal(await levelOf(daemon, 'own'), 11);
});

test('a mistake is reported even if quoting it cuts a character in two', async (t) => {
  const daemon = await serve(t, {
    recipes: { own: { ['é'.repeat(150)]: 1 }, odd: { [`x${'é'.repeat(150)}`]: 1 } },
  });
  const { recipes } = await getJson(daemon, '/v1/recipes');
  for (const name of ['own', 'odd']) {
    assertProblem(await request(daemon, `/v1/worlds/${name}:1`), 422, /not a known key/);
    assert.match(recipes.find((r) => r.name === name).error, /not a known key/);
  }
});

test('an empty recipe is a flat plane', async (t) => {
  const { values } = await heightsOf(await serve(t, { recipes: { own: {} } }), 'own');
  assert.deepEqual(values, new Float32Array(257 ** 2));
});

test('every file that looks like a recipe is served, or listed with what to do', async (t) => {
  const daemon = await serve(t, { recipes: { 'my world': {}, twin: plateau(1), 'twin-b': {} } });
  for (const file of ['Meadow.JSON', 'twin.JSON', 'hills.Json', '._twin.json'])
    save(daemon.recipes, file, plateau(2));
  writeFileSync(Buffer.from(join(daemon.recipes, 'h\xf6he.json'), 'latin1'), '{}');

  const { recipes } = await getJson(daemon, '/v1/recipes');
  assert.deepEqual(
    recipes.filter((r) => !r.built_in).map((r) => [r.name, /rename/.test(r.error)]),
    [
      ['Meadow', false],
      ['hills.Json', true],
      ['h?he', true],
      ['my world', true],
      ['twin', false],
      ['twin.JSON', true],
      ['twin-b', false],
    ],
  );
  assert.ok(recipes.find((r) => r.name === 'hills').built_in);
  assert.equal(await levelOf(daemon, 'Meadow'), 2);
  assert.equal(await levelOf(daemon, 'twin'), 1);
  assertProblem(await request(daemon, '/v1/worlds/Medow:1'), 404, /did you mean "Meadow"/);

  save(daemon.recipes, 'Meadow.json', plateau(3));
  assert.equal(await levelOf(daemon, 'Meadow'), 3);
});

test('the list decodes no image, but shows what a request has found', async (t) => {
  const recipes = { own: { ...imageRecipe('map.png'), description: 'Mine' } };
  const daemon = await serve(t, { recipes });
  const listed = async () =>
    (await getJson(daemon, '/v1/recipes')).recipes.find((r) => r.name === 'own');
  assert.match((await listed()).error, /map.png: there is no such file/);

  const png = encodeGreyPng(4, 4, () => 1000);
  save(daemon.recipes, 'map.png', png.subarray(0, 50));
  assert.equal((await listed()).description, 'Mine');
  await until(async () => {
    assertProblem(await request(daemon, '/v1/worlds/own:1'), 422, /cut short/);
    return /cut short/.test((await listed()).error);
  });

  save(daemon.recipes, 'map.png', png);
  assert.equal((await listed()).description, 'Mine');
  assertNear(await levelOf(daemon, 'own'), 10, 0.001);
});
