// Worlds that need no daemon, held against one.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { ROOT, run, temporaryFolder } from '../e2e/daemon.mjs';
import { RUGGED, plateau, save, serve } from '../e2e/support/fixtures.mjs';
import { get, getJson, postJson, request } from '../e2e/support/http.mjs';
import { encodeGreyPng } from '../e2e/support/png.mjs';
import * as saved from '../e2e/support/saved.mjs';
import { assertNear } from '../e2e/support/tiles.mjs';
import { open, outputOf, terraind } from './support/installed.mjs';
import { assertSameProducts, daemonHashes, worldHashes } from './support/products.mjs';

const { FLAT, HOLLOW, raise, worldPath } = saved;

test('each built-in recipe has its pinned fingerprint', async (t) => {
  const pinned = readFileSync(join(ROOT, 'tests/exact/pinned.txt'), 'utf8');
  const lines = [...pinned.matchAll(/^(?!every-)(\S+)\.json +fingerprint (\w+)/gm)];
  assert.notEqual(lines.length, 0);
  for (const [, name, fingerprint] of lines)
    assert.equal((await open(t, `${name}:probe`)).description.fingerprint, fingerprint, name);
});

test("every product of every built-in recipe is the daemon's", async (t) => {
  const daemon = await serve(t, { recipes: {} });
  for (const { name } of (await getJson(daemon, '/v1/recipes')).recipes) {
    const world = await open(t, `${name}:42`);
    await assertSameProducts(world, daemon, `${name}:42`);
    const theirs = await getJson(daemon, worldPath(`${name}:42`));
    assert.deepEqual({ ...theirs, ...world.description }, theirs);
    world.close();
  }
});

for (const workers of [0, 2])
  test(`queries give what the daemon's do, with ${workers} workers`, async (t) => {
    const daemon = await serve(t);
    const world = await open(t, { recipe: RUGGED, seed: 1 }, { workers });
    const path = (rest) => worldPath('rugged:1', rest);
    const random = saved.seededRandom(1);
    const places = Array.from({ length: 200 }, () => [random(-300, 300), random(-300, 300)]);

    const { points } = await postJson(daemon, path('/points'), { points: places });
    assert.deepEqual(await world.points(places.map((at) => Float64Array.from(at))), points);
    assertNear(
      places.map((at) => world.height(...at)),
      points.map((p) => p.height),
      1e-4,
    );

    const rays = [1, -1].map((y) => ({ origin: [3, 90, 4], direction: [0.2, y, 0] }));
    assert.deepEqual(
      await world.raycast(rays),
      (await postJson(daemon, path('/raycasts'), { rays })).hits,
    );

    const peaks = await world.find({ kind: 'peak', x: 5, z: 9, prominence: 5, count: 2 });
    const found = await getJson(daemon, path('/find?kind=peak&x=5&z=9&prominence=5&count=2'));
    assert.deepEqual([peaks, peaks.length], [found.places, 2]);
    const [from, to] = peaks.map(({ position: [x, , z] }) => [x, z]);
    assert.deepEqual(
      await world.route({ from, to: peaks[1].position, max_grade: 0.5 }),
      (await getJson(daemon, path(`/route?from=${from}&to=${to}&max_grade=0.5`))).points,
    );

    const heights = await world.heights({ x: -3, z: 5, width: 7, height: 4 });
    assert.deepEqual([heights.length, heights[2 * 7 + 1]], [28, world.height(-2 * 2, 7 * 2)]);

    const objects = await world.objects({ x: -2, z: 3 });
    assert.ok(objects.length > 0);
    for (const {
      position: [x, y, z],
    } of objects)
      assertNear(world.height(x, z), y, 0.01);

    const levels = 'region/height.r16?width=9&height=9&min=auto&max=auto';
    const [ours, { headers }] = [await world.reply(levels), await get(daemon, path(`/${levels}`))];
    assert.equal(ours.mediaType, headers['content-type']);
    assert.deepEqual(ours.heightRange, headers['x-height-range'].split(',').map(Math.fround));
  });

for (const workers of [0, 1])
  test(`a mistake gets the daemon's message, with ${workers} workers`, async (t) => {
    const daemon = await serve(t);
    const world = await open(t, 'hills:1', { workers });
    const detail = async (path) => JSON.parse((await request(daemon, path)).body).detail;

    for (const [path, code] of [
      ['tiles/17/0/0/height.png', 'invalid'],
      ['tiles/0/0/0/mesh.glb?eror=1', 'invalid'],
      ['tiles/0/0/0/hieght.png', 'not_found'],
    ]) {
      const message = await detail(worldPath('hills:1', `/${path}`));
      await assert.rejects(world.get(path), { name: 'TerraindError', code, message });
    }
    assert.throws(() => world.height(3e9, 0), {
      message: await detail(worldPath('hills:1', '/point?x=3e9&z=0')),
    });
    const message = await detail(worldPath('hills:a.b'));
    await assert.rejects(terraind.open('hills:a.b'), { message });
  });

test('wrong arguments are named', async (t) => {
  for (const [source, options, message] of [
    ['alpine', {}, /^the world is "alpine", but must be like "earth:42"/],
    [undefined, {}, /^the world is undefined/],
    ['alpin:1', {}, /alpine/],
    [{ recipe: '', seed: 1 }, {}, /is empty/],
    ['hills:1\0x', {}, /NUL/],
    [{ recipe: 'hills' }, {}, /^seed is undefined/],
    [{ recipe: 'hills', seed: 2 ** 60 }, {}, /^seed is/],
    [{ recipe: { spacing: NaN }, seed: 1 }, {}, /spacing is "NaN"/],
    ['localhost:8080/v1/worlds/home', {}, /^the URL is "localhost.*must be like http:/],
    [new Uint8Array(), {}, /empty|line/],
    ['hills:1', { worker: 2 }, /^an option is "worker", but must be one of .*workers/],
    ['hills:1', { workers: 1e6 }, /^workers must be a whole number from 0 to 64/],
    ['hills:1', { token: 'a\nb' }, /^token must be a string of printable ASCII[^\n]*$/],
    ['hills:1', { token: '' }, /^token must be .*not empty/],
    ['hills:1', { token: Buffer.from('a') }, /^token must be a string/],
    ['hills:1', { memoryMib: 15 }, /^memoryMib must be a whole number from 16/],
    ['hills:1', 'secret', /^the options must be an object(?!.*secret)/],
    ['alpine', '42', /^the world is "alpine", but must be like "earth:42"/],
    [{ recipe: 'hills', seed: 1, workers: 2 }, {}, /"workers".*second argument/],
    [{ recipe: Promise.resolve(FLAT), seed: 1 }, {}, /^recipe is a promise.*await/],
  ])
    await assert.rejects(terraind.open(source, options), { name: 'TerraindError', message });

  const world = await open(t, 'hills:1');
  assert.throws(() => world.height(0, undefined), /z is undefined, but must be a number/);
  await assert.rejects(world.load({ x: 0, z: 0 }), /radius is undefined/);
  await assert.rejects(world.get(), /path is undefined/);
  await assert.rejects(world.edit([{ ...raise(0, 0, 1), strength: NaN }]), /strength is "NaN"/);
  await assert.rejects(world.heights({ width: 1e6, height: 1 }), /width/);
  assert.throws(() => terraind.decodeMesh(new Uint8Array(3)), /not a whole mesh.bin/);
  assert.equal(world.revision, 0);
});

test('what JavaScript would coerce or ignore is refused', async (t) => {
  const world = await open(t, 'hills:1', null);
  const { tileSide, tilesWithin, touchesChunk, touchesTile } = terraind;
  const [grid, tile] = [world.description, { lod: 0, x: 0, z: 0 }];
  const change = { target: 'surface', bounds: { min: [0, 0, 0], max: [1, 1, 1] } };
  const decoders = ['Floats', 'Mesh', 'Collider', 'Json'].map((name) => terraind[`decode${name}`]);
  const controller = new AbortController();

  for (const [call, message] of [
    ...decoders.map((decode) => [() => decode(world.get('')), /is a promise.*await/]),
    ...decoders.map((decode) => [() => decode(8), /is 8, but must be a Uint8Array/]),
    [() => terraind.decodeJson(new Uint8Array(3)), /not whole JSON/],
    [() => tileSide(world, 0), /world\.description/],
    [() => tilesWithin(world, 0, { x: 0, z: 0, radius: 1 }), /world\.description/],
    [() => touchesTile(world, tile, change), /world\.description/],
    [() => touchesChunk(world, 0, [0, 0, 0], change), /world\.description/],
    [() => tileSide(grid), /^lod is undefined/],
    [() => tilesWithin(grid, 0, { x: 0, z: 0 }), /^radius is undefined/],
    [() => touchesTile(grid, { lod: 0, x: 0, y: 0 }, change), /^z is undefined/],
    [() => touchesTile(grid, tile, [change]), /^the change is an array/],
    [() => touchesChunk(grid, 0, tile, change), /^the chunk is an object/],
    [() => world.height(null, null), /^x is null/],
    [() => world.height(0, []), /^z is an array/],
    [() => world.height(1n, 0), /^x is 1n/],
    [() => world.on('change'), /^the listener is undefined/],
    [() => world.load(), /^the area is undefined/],
    [() => world.heights(), /^the region is undefined/],
    [() => world.objects({ ...tile, kind: 'tree' }), /^a key of the tile is "kind"/],
    [() => world.points([[1n, 0]]), /^points cannot be JSON/],
    [() => world.get('', { signal: controller }), /controller\.signal/],
    [() => world.get('', controller.signal), /like \{signal\}/],
    [() => world.json('tiles/0/0/0/height.png'), /use get for image\/png/],
    [() => world.edit(raise(0, 0, 1)), /must be an array of edits/],
    [() => world.edit([raise(0, 0, 1)], { id: 'a' }), /^an option is "id"/],
  ])
    await assert.rejects(async () => call(), { code: 'invalid', message }, String(call));
});

test("a recipe may be a file's bytes", async (t) => {
  const recipe = Buffer.from(`\ufeff${JSON.stringify(FLAT)}`);
  assert.equal((await open(t, { recipe, seed: 1 })).height(0, 0), 10);
});

test('a listener that throws spoils neither the edit nor the other listeners', async () => {
  const program = `import { open } from 'terraind';
    process.on('uncaughtException', (error) => console.log(error));
    const world = await open('hills:1');
    world.on('change', () => { throw 'thrown'; });
    world.on('change', () => console.log('heard'));
    console.log((await world.edit([${JSON.stringify(raise(0, 0, 1))}])).revision);`;
  assert.equal(await outputOf(program), 'heard\nthrown\n1\n');
});

test('closing warns of nothing, though a worker has many edits to apply', async () => {
  const program = `import { open } from 'terraind';
    const world = await open('hills:1', { workers: 1 });
    for (let k = 0; k < 12; k++) world.edit([${JSON.stringify(raise(0, 0, 1))}]);
    world.close();`;
  assert.equal(await outputOf(program), '');
});

for (const workers of [0, 2])
  test(`edits, and the changes that they tell of, are the daemon's, with ${workers} workers`, async (t) => {
    const daemon = await saved.serveSaved(t);
    await saved.makeWorld(daemon, 'home', HOLLOW);
    const world = await open(t, { recipe: HOLLOW, seed: '1' }, { workers });
    const heard = [];
    world.on('change', (changes) => heard.push(...changes));
    await worldHashes(world);

    const [{ id }] = await world.objects({ x: 0, z: 0 });
    const strokes = saved.everyStroke(saved.seededRandom(2), [0, world.height(0, 0), 0], 6);
    for (const batch of [
      strokes.slice(0, 5),
      [...strokes.slice(5), { brush: 'remove', object: id }],
    ]) {
      assert.deepEqual(await world.edit(batch), await saved.edit(daemon, 'home', ...batch));
      await assertSameProducts(world, daemon, 'home');
      assertNear(world.height(1, 1), await saved.heightAt(daemon, 'home', 1, 1), 1e-4);
    }
    assert.deepEqual(heard, (await getJson(daemon, worldPath('home', '/changes'))).changes);
  });

test('an export goes both ways, as bytes or as text, and one that is cut short is refused', async (t) => {
  const daemon = await saved.serveSaved(t);
  const revision = await saved.makeEditedWorld(daemon, 'home');
  const file = await saved.exportOf(daemon, 'home');
  const expected = await daemonHashes(daemon, 'home');
  const notepad = `\ufeff${file}`.replaceAll('\n', '\r\n');
  for (const source of [file, new Uint8Array(file).buffer, String(file), notepad])
    assert.deepEqual(await worldHashes(await open(t, source, { workers: 1 })), expected);
  await assert.rejects(terraind.open(file.subarray(0, file.lastIndexOf('{"edits"'))), {
    code: 'invalid',
  });

  const world = await open(t, file);
  assert.equal((await world.edit([raise(0, 0, 2)])).revision, revision + 1);
  const data = temporaryFolder();
  const ours = save(temporaryFolder(), 'ours.jsonl', Buffer.from(await world.export()));
  assert.equal(run(['import', 'copy', ours, '--data', data]).status, 0);
  await assertSameProducts(world, await saved.serveSaved(t, { data }), 'copy');
});

test('a recipe and a reply that grow the memory spoil nothing', async (t) => {
  const png = encodeGreyPng(2048, 2048, (i, j) => 16 * (i + j));
  const image = `data:image/png;base64,${png.toString('base64')}`;
  const recipe = { layers: [{ type: 'image', image, pixel_size: 1, min: 0, max: 1000 }] };
  const daemon = await serve(t, { recipes: { big: recipe } });
  const world = await open(t, { recipe, seed: '1' });
  const [height, early] = [world.height(700, 900), await world.get('tiles/0/1/1/height.f32')];

  const region = await world.heights({ width: 4000, height: 4000 });
  assert.deepEqual([region[900 * 4000 + 700], world.height(700, 900)], [height, height]);
  assert.deepEqual(
    Buffer.from(early),
    (await get(daemon, worldPath('big:1', '/tiles/0/1/1/height.f32'))).body,
  );
});

test('a closed world says so, to the calls that were waiting too', async () => {
  const world = await terraind.open({ recipe: FLAT, seed: 1 }, { workers: 1 });
  const waiting = Promise.allSettled([0, 1, 2].map((x) => world.get(`tiles/0/${x}/0/mesh.glb`)));
  world.close();
  world.close();
  assert.deepEqual(
    (await waiting).map(({ reason }) => reason.code),
    ['closed', 'closed', 'closed'],
  );
  assert.throws(() => world.height(0, 0), { code: 'closed' });
  await assert.rejects(world.edit([raise(0, 0, 1)]), { code: 'closed' });
});

test('a call that is aborted while it waits for a worker is not done', async (t) => {
  const world = await open(t, { recipe: FLAT, seed: 1 }, { workers: 1 });
  const controller = new AbortController();
  const calls = [world.get(''), world.get('', { signal: controller.signal }), world.get('')];
  controller.abort();
  const results = await Promise.allSettled(calls);
  assert.deepEqual(
    results.map(({ reason }) => reason?.name),
    [undefined, 'AbortError', undefined],
  );
});

test("a call that is aborted while a worker does it rejects with the signal's reason", async (t) => {
  const world = await open(t, { recipe: FLAT, seed: 1 }, { workers: 1 });
  const controller = new AbortController();
  const call = world.get('', { signal: controller.signal });
  controller.abort(new Error('too far'));
  await assert.rejects(call, /too far/);
});

test('a worker that cannot start fails the opening', async () => {
  const workerUrl = join(temporaryFolder(), 'missing.js');
  await assert.rejects(terraind.open('hills:1', { workers: 2, workerUrl }), /a worker failed/);
});

test('busy workers keep Node running, and idle ones do not', async () => {
  const program = `import { open } from 'terraind';
    const world = await open('hills:1', { workers: 2 });
    world.get('tiles/0/0/0/height.f32').then((bytes) => console.log(bytes.length));`;
  assert.equal(await outputOf(program), `${4 * 257 * 257}\n`);
});

test('a world undoes and redoes, in its workers and its export too', async (t) => {
  const world = await open(t, { recipe: FLAT, seed: 1 }, { workers: 1 });
  const heights = async (w) => [w.height(0, 0), (await w.points([[0, 0]]))[0].height];
  await world.edit({ edits: [raise(0, 0, 1)], author: 'ann' });
  await world.edit([raise(0, 0, 2)]);
  assert.deepEqual((await world.undo({ author: 'ann', since: 0 })).undone, [1]);
  assert.deepEqual(await heights(world), [12, 12]);

  const copy = await open(t, await world.export());
  await copy.undo(3);
  assert.deepEqual(await heights(copy), [13, 13]);
  await assert.rejects(world.undo(1), { message: /undone already/ });
  await assert.rejects(world.undo('1'), { code: 'invalid' });
});

test('a placed object is listed, and only its first removal takes it', async (t) => {
  const recipe = { ...plateau(10), objects: [{ kind: 'hut', per_hectare: 0 }] };
  const world = await open(t, { recipe, seed: 1 });
  const { placed } = await world.edit([{ brush: 'place', kind: 'hut', position: [-3, 4.5] }]);
  const [hut] = await world.objects({ lod: 2, x: -1, z: 0 });
  assert.deepEqual([hut.id, hut.position, hut.placed], [placed[0], [-3, 10, 4.5], true]);
  const clear = [{ brush: 'clear', center: [0, 0, 0], radius: 9 }];
  assert.deepEqual((await world.edit(clear)).removed, placed);
  assert.deepEqual((await world.edit(clear)).removed, []);
});
