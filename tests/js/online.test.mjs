// A daemon's worlds: replicas, worlds that fetch, and what each does when things go wrong.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { RUGGED, plateau, save, serve, until } from '../e2e/support/fixtures.mjs';
import { get } from '../e2e/support/http.mjs';
import { encodeGreyPng } from '../e2e/support/png.mjs';
import * as saved from '../e2e/support/saved.mjs';
import { nextEvent, open, outputOf, terraind } from './support/installed.mjs';
import * as products from './support/products.mjs';
import { startProxy } from './support/proxy.mjs';

const { FLAT, HOLLOW, TOKEN: token, ask, edit, makeWorld, raise, serveSaved, worldPath } = saved;
const { EVERY_PRODUCT, assertSameProducts, daemonHashes, hashOfBytes } = products;

const AROUND = { x: 0, z: 0, radius: 40 };
const KINDS = {
  'a replica': { token },
  'a replica with workers': { token, workers: 2 },
  'a world that fetches': {},
};

/** The world "home", behind a proxy. */
async function serveHome(t, recipe = FLAT) {
  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'home', recipe);
  const proxy = await startProxy(t, daemon);
  return { daemon, proxy, url: proxy.url + worldPath('home') };
}

for (const [kind, options] of Object.entries(KINDS)) {
  test(`${kind} equals the daemon at each revision, while others edit`, async (t) => {
    const { daemon, url } = await serveHome(t, HOLLOW);
    const world = await open(t, url, options);
    assert.equal(world.mode, options.token ? 'replica' : 'fetching');
    await world.load(AROUND);
    const heard = [];
    world.on('change', (changes) => {
      heard.push(...changes);
      assert.ok(world.revision >= changes.at(-1).revision);
    });

    // Readers race with the edits. Each reply is held against the daemon's of its own revision.
    const seen = [];
    let isEditing = true;
    const readers = [0, 1, 2].map(async (first) => {
      for (let k = first, newest = 0; isEditing; k += 7) {
        const path = EVERY_PRODUCT[k % EVERY_PRODUCT.length];
        const { revision, bytes } = await world.reply(path);
        assert.ok(revision >= newest, `revision ${revision} came after ${newest}`);
        seen.push([(newest = revision), path, hashOfBytes(bytes)]);
        await new Promise(setImmediate);
      }
    });

    const [{ id }] = await world.objects({ x: 0, z: 0 });
    const strokes = saved.everyStroke(saved.seededRandom(3), [0, world.height(0, 0), 0], 6);
    const byRevision = [await daemonHashes(daemon, 'home')];
    for (const stroke of [...strokes, { brush: 'remove', object: id }]) {
      const { revision } = await edit(daemon, 'home', stroke);
      byRevision.push(await daemonHashes(daemon, 'home'));
      await until(() => heard.length === revision);
      assert.deepEqual(await products.worldHashes(world), byRevision[revision]);
      assert.ok(Math.abs(world.height(1, 1) - (await saved.heightAt(daemon, 'home', 1, 1))) < 1e-4);
    }
    isEditing = false;
    await Promise.all(readers);

    assert.ok(new Set(seen.map(([revision]) => revision)).size > 3);
    for (const [revision, path, hash] of seen) assert.equal(hash, byRevision[revision][path], path);
    const headers = options.token ? saved.AUTHORIZED : {}; // A token adds authors and times.
    const feed = await get(daemon, worldPath('home', '/changes'), { headers });
    assert.deepEqual(heard, JSON.parse(feed.body).changes);
  });

  test(`${kind} says where it is not loaded, and loads that`, async (t) => {
    const { daemon, url } = await serveHome(t);
    await edit(daemon, 'home', raise(5000, 0, 3));
    const world = await open(t, url, options);
    await world.load(AROUND);
    assert.deepEqual([world.isLoaded(0, 0, 40), world.height(-28, 28)], [true, 10]);

    assert.throws(() => world.height(5000, 0), {
      code: 'not_loaded',
      message: /\(5000, 0\).*world\.load/,
    });
    assert.equal(world.isLoaded(5000, 0), false);
    await until(() => world.isLoaded(5000, 0));
    assert.equal(world.height(5000, 0), 13);

    assert.throws(() => world.height(1e13, 0), { code: 'invalid', message: /must be within/ });
    await assert.rejects(world.load({ x: 0, z: 0, radius: 1e9 }), /radius is/);
    world.close();
    assert.throws(() => world.height(0, 0), { code: 'closed' });
  });

  test(`${kind} takes a world that is made anew, on another grid, with its loaded areas`, async (t) => {
    const { daemon, url } = await serveHome(t);
    const world = await open(t, url, options);
    const places = [0, 3000].map((x) => ({ x, z: 7, radius: 30 }));
    for (const place of places) await world.load(place);

    const [failure, reset] = [nextEvent(world, 'error'), nextEvent(world, 'reset')];
    await ask(daemon, 'DELETE', worldPath('home'));
    assert.equal((await failure).code, 'not_found');
    assert.equal(world.height(0, 0), 10);
    await makeWorld(daemon, 'home', { ...FLAT, ...plateau(20), tile_size: 64, spacing: 0.5 });
    await reset;
    assert.equal(world.description.tile_size, 64);
    for (const { x, z } of places) assert.equal(world.height(x + 29, z), 20);

    const change = nextEvent(world, 'change');
    await edit(daemon, 'home', raise(0, 0, 3));
    await change;
    assert.equal(world.height(0, 0), 23);
    await assertSameProducts(world, daemon, 'home');
  });

  test(`${kind} outlasts a restart, and learns what it missed`, async (t) => {
    const first = await saved.startSaved(t);
    await makeWorld(first, 'home', FLAT);
    const proxy = await startProxy(t, first);
    const world = await open(t, proxy.url + worldPath('home'), options);
    await world.load(AROUND);

    await first.stop('SIGKILL');
    const [far, change] = [world.points([[9000, 0]]), nextEvent(world, 'change')];
    const second = await saved.startSaved(t, { data: first.data });
    await edit(second, 'home', raise(0, 0, 3), raise(9000, 0, 4));
    proxy.daemon = second;
    assert.equal((await far)[0].height, 14);
    await change;
    assert.equal(world.height(0, 0), 13);
  });

  test(`${kind} lets Node exit once it is closed`, async (t) => {
    const { url } = await serveHome(t);
    const program = `import { open } from 'terraind';
      const world = await open('${url}', ${JSON.stringify(options)});
      await world.load({ x: 0, z: 0, radius: 9 });
      console.log(world.height(0, 0));
      world.close();
      process.on('exit', () => console.log(process.getActiveResourcesInfo().includes('Timeout')));`;
    assert.equal(await outputOf(program), '10\nfalse\n');
  });
}

const ABSENCES = {
  'drops connections': (_, response) => response.destroy(),
  'never replies': () => true,
  'has lost the world': (_, response) => response.writeHead(404).end(),
};
for (const [absence, intercept] of Object.entries(ABSENCES))
  test(`with workers, what is loaded answers while the daemon ${absence}`, async (t) => {
    const { proxy, url } = await serveHome(t);
    const world = await open(t, url, { token, workers: 1 });
    await world.load(AROUND);
    await world.points([[0, 0]]);
    await world.edit([raise(0, 0, 3)]);

    proxy.intercept = intercept;
    const far = world.points([[9000, 0]]).catch(({ code }) => code); // It takes the only worker.
    for (let k = 0; k < 2; k++) assert.equal((await world.points([[0, 0]]))[0].height, 13);
    world.close();
    assert.equal(await far, absence === 'has lost the world' ? 'not_found' : 'closed');
  });

test('the calling thread never answers from before the reply of a worker', async (t) => {
  const { daemon, proxy, url } = await serveHome(t);
  const world = await open(t, url, { token, workers: 1, follow: false, retrySeconds: 0 });
  await world.load(AROUND);
  await edit(daemon, 'home', raise(0, 0, 3));
  assert.equal((await world.reply('point?x=9000&z=0')).revision, 1);
  proxy.intercept = ABSENCES['drops connections'];
  assert.equal((await world.points([[0, 0]]))[0].height, 13);
});

test('paths and keys mean the same in every kind of world', async (t) => {
  const { url } = await serveHome(t);
  const offline = await open(t, { recipe: FLAT, seed: 1 });
  for (const world of [offline, await open(t, url, { token })]) {
    assert.equal((await world.json('/point?x=0&z=0')).height, 10);
    const raiseBy = (metres, key) => world.edit([raise(0, 0, metres)], { key });
    await assert.rejects(raiseBy(1e3, 'a key'), { code: 'invalid' });
    assert.deepEqual(await raiseBy(1, 'a key'), await raiseBy(1, 'a key'));
    await assert.rejects(raiseBy(2, 'a key'), { code: 'conflict' });
    for (const key of ['ключ', '', 'a key ', 'k'.repeat(201)])
      await assert.rejects(raiseBy(1, key), { code: 'invalid', message: /^key must be/ });
    assert.equal(world.revision, 1);
  }
});

test("a seed world's URL says that it never changes, and asks for no token", async (t) => {
  const world = await open(t, (await serveSaved(t)).url + worldPath('hills:1'));
  const refusal = { code: 'invalid', message: /seed world, which never changes/ };
  await assert.rejects(world.edit([raise(0, 0, 1)]), refusal);
  await assert.rejects(world.export(), refusal);
});

test('a replica that meets the 410 in a call answers it from the new world', async (t) => {
  const { daemon, url } = await serveHome(t);
  const world = await open(t, url, { token, follow: false, workers: 2 });
  await ask(daemon, 'DELETE', worldPath('home'));
  await makeWorld(daemon, 'home', plateau(20));
  let resets = 0;
  world.on('reset', () => resets++);
  const answers = await Promise.all([0, 900, 1800, 2700].map((x) => world.points([[x, 0]])));
  assert.deepEqual([answers.map(([{ height }]) => height), resets], [[20, 20, 20, 20], 1]);
});

test('a replica that is told to start afresh gets its areas back', async (t) => {
  const { daemon, url } = await serveHome(t);
  const world = await open(t, url, { token, follow: false });
  for (const x of [0, 3000]) await world.load({ ...AROUND, x });
  const dabs = Array(1000).fill({ brush: 'paint', center: [0, 0, 0], radius: 1, material: 1 });
  for (let k = 0; k < 21; k++) await edit(daemon, 'home', ...dabs);
  await edit(daemon, 'home', raise(0, 0, 3));
  await world.sync();
  assert.deepEqual([world.height(0, 0), world.height(3000, 0)], [13, 10]);
});

test('an edit shows when it resolves, and counts once though its reply was lost', async (t) => {
  const { daemon, proxy, url } = await serveHome(t);
  const world = await open(t, url, { token });
  await world.load(AROUND);
  let heard = 0;
  world.on('change', (changes) => (heard += changes.length));

  let losses = 2;
  proxy.intercept = async ({ path }, response, forward) => {
    if (!path.endsWith('/edits') || losses-- <= 0) return false;
    await forward();
    return response.destroy();
  };
  assert.equal((await world.edit([raise(0, 0, 3)])).revision, 1);
  assert.deepEqual([losses, world.height(0, 0), heard], [-1, 13, 1]);

  await Promise.all([1, 2, 3].map(() => world.edit({ edits: [raise(0, 0, 1)] })));
  for (const key of ['once', 'once']) await world.edit([raise(0, 0, 1)], { key });
  assert.deepEqual([world.height(0, 0), heard, world.revision], [17, 5, 5]);
  await assert.rejects(world.edit([raise(0, 0, 1e3)]), { code: 'invalid', message: /range/ });
  assert.deepEqual(Buffer.from(await world.export()), await saved.exportOf(daemon, 'home'));
});

test('503s are waited out, for as long as retrySeconds allows', async (t) => {
  const { proxy, url } = await serveHome(t);
  const refused = new Set();
  const busy = (response) => response.writeHead(503).end('<html>Busy</html>');
  proxy.intercept = ({ path }, response) =>
    !refused.has(path) && refused.add(path) && busy(response);
  const world = await open(t, url, { token });
  await world.load(AROUND);
  await world.edit([raise(0, 0, 3)]);
  assert.equal(world.height(0, 0), 13);

  proxy.intercept = (_, response) => busy(response);
  await assert.rejects(terraind.open(url, { retrySeconds: 0 }), {
    code: 'unavailable',
    status: 503,
  });
  const waiting = world.points([[9000, 0]]);
  world.close();
  await assert.rejects(waiting, { code: 'closed' });
});

test('a wrong URL or token is named at once', async (t) => {
  const { daemon, proxy, url } = await serveHome(t);
  await assert.rejects(terraind.open(url, { token: 'wrong' }), {
    code: 'unauthorized',
    message: /`token` is wrong/,
  });
  await assert.rejects(terraind.open(`${url}x`), { code: 'not_found', message: /homex/ });
  await assert.rejects(terraind.open(daemon.url), /must be a world's/);
  await assert.rejects((await open(t, url)).edit([raise(0, 0, 1)]), {
    code: 'unauthorized',
    message: /`token` is missing/,
  });
  assert.equal((await open(t, `${url}/`, { token: `${token}\r\n` })).mode, 'replica');

  let attempts = 0;
  proxy.intercept = ({ path }, response) =>
    path.endsWith('hills:1') && ++attempts && response.destroy();
  await assert.rejects(terraind.open(proxy.url + worldPath('hills:1')), /is not answering/);
  assert.equal(attempts, 1);
});

test('joining costs what the area holds, and not the length of the history', async (t) => {
  const { daemon, proxy, url } = await serveHome(t, { ...FLAT, tile_size: 256 });
  async function costOfJoining(height) {
    proxy.log.length = 0;
    const world = await open(t, url, { token, follow: false });
    await world.load({ x: 0, z: 0, radius: 300 });
    assert.equal(terraind.decodeFloats(await world.get('tiles/0/0/0/height.f32'))[0], height);
    assert.deepEqual(
      proxy.log.map(({ path }) => path),
      [worldPath('home'), worldPath('home', '/blocks')],
    );
    return proxy.log.reduce((sum, { size }) => sum + size, 0);
  }
  assert.ok((await costOfJoining(10)) < 5000);
  await edit(daemon, 'home', raise(0, 0, 1));
  const early = await costOfJoining(11);

  for (let k = 0; k < 100; k++)
    await edit(daemon, 'home', raise(0, 0, k % 2 ? -1 : 1), raise(5000 + 100 * k, 0, 1));
  const late = await costOfJoining(11);
  assert.ok(late < early + 100, `${early} bytes became ${late}`);
});

test('without the token the seed stays secret, and heights are equal to the bit', async (t) => {
  const { url } = await serveHome(t, { ...RUGGED, spacing: 0.7 });
  const [fetching, replica] = [await open(t, url), await open(t, url, { token })];
  assert.equal(fetching.description.seed, undefined);
  await assert.rejects(fetching.export(), { code: 'unauthorized' });

  const random = saved.seededRandom(4);
  for (const middle of [0, -1e9, 2 ** 31 * 0.7 - 30]) {
    for (const world of [fetching, replica]) await world.load({ x: middle, z: middle, radius: 45 });
    for (let k = 0; k < 2000; k++) {
      const place = [middle + random(-30, 30), middle + random(-30, 30)];
      assert.equal(fetching.height(...place), replica.height(...place));
    }
  }
});

test('a world that fetches forgets the tiles that it has not used for longest', async (t) => {
  const { url } = await serveHome(t, { ...FLAT, tile_size: 512 });
  const world = await open(t, url, { memoryMib: 16 }); // Fifteen tiles.
  for (let x = 0; x < 17; x++) {
    await world.load({ x: 512 * x, z: 1, radius: 0 });
    world.height(1, 1);
  }
  assert.deepEqual(
    [0, 1, 2, 3].map((x) => world.isLoaded(512 * x, 1)),
    [true, false, false, true],
  );
});

test('a seed world is generated here if it can be, and is otherwise fetched with v', async (t) => {
  const pictured = {
    ...RUGGED,
    layers: [{ type: 'image', image: 'hill.png', pixel_size: 4, max: 90 }],
  };
  const daemon = await serve(t, { recipes: { rugged: RUGGED, pictured } });
  save(
    daemon.recipes,
    'hill.png',
    encodeGreyPng(16, 16, (i, j) => 256 * i * j),
  );
  const proxy = await startProxy(t, daemon);

  async function assertMode(name, mode) {
    const world = await open(t, proxy.url + worldPath(name));
    proxy.log.length = 0;
    assert.equal(world.mode, mode);
    await assertSameProducts(world, daemon, name);
    assert.equal(proxy.log.length, mode === 'local' ? 0 : EVERY_PRODUCT.length);
    for (const { path } of proxy.log) assert.ok(path.endsWith(`v=${world.description.version}`));
    return world;
  }
  const world = await assertMode('rugged:1', 'local');
  await assertMode('pictured:1', 'fetching');

  proxy.intercept = async ({ path }, response, forward) => {
    if (path !== worldPath('rugged:2')) return false;
    const other = { ...JSON.parse((await forward()).body), fingerprint: '0'.repeat(32) };
    return response.setHeader('content-type', 'application/json').end(JSON.stringify(other));
  };
  await assertMode('rugged:2', 'fetching');

  save(daemon.recipes, 'rugged.json', plateau(7));
  await until(async () => (await world.sync(), world.height(0, 0) === 7));
});

test('a saved world is generated here even if it was made from image files', async (t) => {
  const pictured = {
    ...FLAT,
    layers: [{ type: 'image', image: 'hill.png', max: 90, pixel_size: 4 }],
  };
  const daemon = await serveSaved(t, { recipes: { pictured } });
  save(
    daemon.recipes,
    'hill.png',
    encodeGreyPng(16, 16, (i, j) => 256 * i * j),
  );
  await makeWorld(daemon, 'home', 'pictured');
  const world = await open(t, daemon.url + worldPath('home'), { token });
  assert.equal(world.mode, 'replica');
  await assertSameProducts(world, daemon, 'home');
});

for (const [kind, options] of Object.entries(KINDS))
  test(`${kind} follows undos and a change of recipe`, async (t) => {
    const { daemon, url } = await serveHome(t, HOLLOW);
    const world = await open(t, url, options);
    await world.load(AROUND);
    const [{ id }] = await world.objects({ x: 0, z: 0 });
    const ground = world.height(0, 0);
    await edit(daemon, 'home', raise(0, 0, 3), saved.dig([5, ground, 5], 4));
    await edit(daemon, 'home', { brush: 'remove', object: id });
    await world.sync();
    await assertSameProducts(world, daemon, 'home');

    await (options.token ? world.undo([1, 2]) : saved.undo(daemon, 'home', 1, 2).then(() => world.sync()));
    assert.equal(world.height(0, 0), ground);
    assert.equal((await world.objects({ x: 0, z: 0 }))[0].id, id);
    await assertSameProducts(world, daemon, 'home');

    const reset = nextEvent(world, 'reset');
    const recipe = { ...FLAT, tile_size: HOLLOW.tile_size, spacing: HOLLOW.spacing };
    saved.jsonOf(await ask(daemon, 'PATCH', worldPath('home'), { recipe }));
    await reset;
    assert.deepEqual([world.height(0, 0), world.revision], [10, 4]);
  });

test('a compressed mesh comes from the daemon, and a world without one says so', async (t) => {
  const daemon = await serve(t);
  const path = 'tiles/0/0/0/mesh.glb?error=1&compression=meshopt';
  const online = await open(t, daemon.url + worldPath('rugged:1'));
  const { body } = await get(daemon, worldPath('rugged:1', `/${path}`));
  assert.ok(body.equals(await online.get(path)));
  await assert.rejects((await open(t, 'hills:1')).get(path), /meshes that a daemon sends/);
});
