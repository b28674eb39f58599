// Opening, saving and sharing worlds in the viewer, and what it says when that fails.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { pictureFinished, pixelsOf, shareChanged } from './chromium.mjs';
import { GROUND, PLANE, TOKEN, frames, hold, says, unfold, useApplication } from './using.mjs';
import { cameraOf, goTo } from './viewing.mjs';

const RECIPES = {
  earth: PLANE, // In place of the built-in one, which is costly.
  live: PLANE,
  knolls: {
    tile_size: 32,
    sea_level: -500,
    layers: [{ type: 'noise', wavelength: 300, amplitude: 80, octaves: 2 }],
    biomes: [{ name: 'low_land' }, { name: 'upland', where: [{ height: { min: 20 } }] }],
  },
};

describe("the viewer's worlds", () => {
  const { daemon, open, openDrawn, send, read, makeWorld, edit, writeRecipe } = useApplication(RECIPES);

  const openAnew = async (page) => {
    await page.goto('about:blank');
    await page.goto(daemon().url);
    await pictureFinished(page);
  };

  test('opens earth, then a saved world by name or from the list, then where it left off', async (t) => {
    const [first, second] = [await makeWorld('7'), await makeWorld('8')];
    const page = await open(t, '');
    await page.waitForURL(/world=earth:42/);
    await unfold(page, 'Saved worlds');
    await page.fill('#world-name', first.name);
    await page.press('#world-name', 'Enter');
    await page.waitForURL(new RegExp(`world=${first.name}`));
    assert.equal(await page.inputValue('#seed'), '');

    await page.click('#sign-in');
    await page.fill('#token', TOKEN);
    await page.click('#confirm');
    await page.click(`#saved-list :text-is("${second.name}")`);
    assert.equal(await page.inputValue('#seed'), '8');

    await goTo(page, `world=${second.name}&camera=12,34,56,78,-9`);
    await openAnew(page);
    assert.deepEqual(await cameraOf(page), [12, 34, 56, 78, -9]);
    assert.match(page.url(), new RegExp(`world=${second.name}`));
    await page.waitForSelector('#saved-list button', { state: 'attached' });
  });

  test('refuses a wrong token at once, and takes the corrected one', async (t) => {
    const { name } = await makeWorld();
    const page = await open(t, `world=${name}`);
    await page.click('#edit');
    await says(page, '#token-row', /folder where the server was started, run build\/terraind token/);
    await page.fill('#token', 'not-the-token');
    await page.click('#confirm');
    await says(page, '#dialog-problem', 'That token is wrong');
    assert.doesNotMatch(await page.evaluate(() => JSON.stringify(localStorage)), /not-the-token/);
    await page.fill('#token', TOKEN);
    await page.click('#confirm');
    await page.waitForSelector('#brushes');
  });

  test('refuses a name that is taken, shows a save under way, and cancels it', async (t) => {
    const { name } = await makeWorld('1');
    const page = await open(t, 'world=plane:1', { token: TOKEN });
    await page.click('#edit');
    await page.fill('#name', name);
    await page.click('#confirm');
    await says(page, '#dialog-problem', 'That name is taken');

    // Someone else is quicker.
    await page.route('**/worlds/raced', async (route) => {
      await send('PUT', '/raced', { recipe: 'plane', seed: '1' });
      await route.continue();
    });
    await page.fill('#name', 'raced');
    await Promise.all([page.waitForResponse('**/worlds/raced'), page.click('#confirm')]);
    await says(page, '#dialog-problem', 'That name is taken');

    const release = await hold(page, '**/worlds/regretted', 'PUT');
    await page.fill('#name', 'regretted');
    await Promise.all([page.waitForRequest('**/worlds/regretted'), page.click('#confirm')]);
    await says(page, '#dialog-progress', 'Saving…');
    await page.click('#cancel');
    await Promise.all([page.waitForResponse((reply) => reply.status() === 204), release()]);
    assert.equal((await send('GET', '/regretted')).status, 404);
    assert.match(page.url(), /world=plane:1/);
    assert.ok(await page.isHidden('#brushes'));
  });

  test('invites a guest with a token for that world alone', async (t) => {
    const { page, world } = await edit(t);
    await page.click('#invite');
    await page.fill('#guest', 'ada');
    await page.click('#confirm');
    await page.waitForSelector('#link');
    const { hash } = new URL(await page.inputValue('#link'));
    assert.ok(!hash.includes(TOKEN));

    const guest = await open(t, hash.slice(1));
    await pictureFinished(guest);
    assert.doesNotMatch(guest.url(), /token/);
    await guest.click('#edit');
    await Promise.all([guest.waitForResponse('**/edits'), guest.mouse.click(...GROUND)]);
    assert.equal((await world.history())[0].author, 'ada');
    assert.match(await guest.getAttribute('#invite:disabled', 'title'), /server's token/);

    const { tokens } = await read(`/${world.name}/tokens`);
    await send('DELETE', `/${world.name}/tokens/${tokens[0].id}`);
    await guest.mouse.click(...GROUND);
    await says(guest, '#dialog-problem', 'has ended');
    await guest.click('#cancel');
    await goTo(guest, hash.slice(1));
    await says(guest, '#notice', 'invitation is wrong, or has ended');
    await guest.click('#edit');
    await guest.fill('#token', TOKEN);
    await guest.click('#confirm');
    await guest.waitForSelector('#brushes');
    await frames(guest);
    assert.ok(await guest.isHidden('#notice'));
  });

  test('follows a recipe file, and shows a mistake over the last good world', async (t) => {
    const page = await open(t, 'world=live:1&camera=5,40,6,70,-8');
    await pictureFinished(page);
    const sun = await page.inputValue('#sun-heading');
    writeRecipe('live', { ...PLANE, sea_levle: 0 });
    await says(page, '#message', 'sea_levle');
    assert.ok(await page.isVisible('#overview'));

    // Another spawn would have another sun.
    const layers = [{ type: 'noise', wavelength: 50, amplitude: 0.2, base: 10 }];
    writeRecipe('live', { ...PLANE, layers, spawn: [300, 300] });
    await says(page, '#readout', '30 m up');
    await pictureFinished(page);
    assert.deepEqual(await cameraOf(page), [5, 40, 6, 70, -8]);
    assert.equal(await page.inputValue('#sun-heading'), sun);

    const { version } = await read('/live:1');
    const fetchTile = (x) => page.evaluate(async (url) => {
      const { getBytes } = await import('./viewer/stream/api.js');
      return (await getBytes(url)).byteLength;
    }, `v1/worlds/live:1/tiles/0/${x}/0/height.f32?v=${version}`);
    assert.equal(await fetchTile(900), 4 * 33 ** 2);
    writeRecipe('live', PLANE);
    await says(page, '#readout', '40 m up');
    await assert.rejects(fetchTile(901), /recipe has changed/);
  });

  test('leaves nothing of a world on the error screen, nor of an error on the next', async (t) => {
    const { page, world } = await edit(t);
    await send('DELETE', `/${world.name}`);
    await says(page, '#message', 'has been deleted');
    for (const id of ['#overview', '#downloads', '#edit', '#brushes'])
      assert.ok(await page.isHidden(id), id);

    const release = await hold(page, '**/v1/**');
    await page.selectOption('#recipe', 'plane');
    await says(page, '#notice', 'not answering');
    assert.ok(await page.isHidden('#message'));
    release();
    await pictureFinished(page);
    assert.ok(await page.isHidden('#notice'));
  });

  test('goes back from the dice, even if it hears of Back late', async (t) => {
    const page = await open(t, 'world=plane:1&camera=1,20,3,0,0');
    await page.addInitScript(() => addEventListener('hashchange', (event) => {
      if (event.isTrusted) event.stopImmediatePropagation();
    }));
    await page.reload();
    await pictureFinished(page);
    await page.click('#dice');
    await pictureFinished(page);
    await page.keyboard.down('w');
    await page.goBack();
    await page.waitForTimeout(700); // The page records its view in less.
    await page.keyboard.up('w');
    await page.evaluate(() => dispatchEvent(new Event('hashchange')));
    await page.waitForFunction(() => document.title.startsWith('plane:1 '));
    assert.match(page.url(), /world=plane:1&camera=1,20,3,0,0/);
  });

  test('steps through the recipes by arrow keys', async (t) => {
    const page = await open(t, 'world=knolls:1');
    await pictureFinished(page);
    const names = await page.$$eval('#recipe option', (options) => options.map(({ value }) => value));
    await page.focus('#recipe');
    for (const step of [1, 2]) {
      await page.keyboard.press('ArrowDown');
      await page.waitForURL(new RegExp(`world=${names[names.indexOf('knolls') + step]}:1`));
    }
  });

  test('goes to what find finds, and names the biome', async (t) => {
    const page = await open(t, 'world=knolls:1&camera=0,~60,0,0,0');
    await unfold(page, 'Find');
    await page.selectOption('#sought', { label: 'Peak' });
    await page.click('#find');
    const { places } = await read('/knolls:1/find?kind=peak&count=5');
    for (const at of [0, 3]) {
      const [x, , z] = places[at].position;
      if (at) await page.locator('#found button').nth(at).click();
      const { biome } = await read(`/knolls:1/point?x=${x}&z=${z}`);
      await says(page, '#readout', new RegExp(`x ${x} y \\S+ z ${z} .*${biome.replace('_', ' ')}`));
    }
  });

  test('stands on the ground once Walk is chosen, and lights it by the chosen sun', async (t) => {
    const { page, errors } = await openDrawn(t, 'world=knolls:1&camera=0,~56,0,0,-10');
    await pictureFinished(page);
    const [, high] = await cameraOf(page);
    await page.selectOption('#move', 'walk', { force: true });
    await pictureFinished(page);
    assert.match(await page.textContent('#readout'), / 2 m up/);
    assert.ok((await cameraOf(page))[1] < high - 53);

    const before = await pixelsOf(page);
    await page.$eval('#sun-elevation', (slider) => {
      slider.value = '4';
      slider.dispatchEvent(new Event('input'));
    });
    await page.waitForURL(/sun=\d+,4/);
    await pictureFinished(page);
    const after = await pixelsOf(page);
    assert.ok(shareChanged(before, after) > 0.1);
    await goTo(page, new URL(page.url()).hash.slice(1));
    assert.ok(shareChanged(after, await pixelsOf(page)) < 0.01, 'as if it had opened so');
    assert.deepEqual(errors, []);
  });
});
