// The viewer in a real browser, against the real daemon.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { request } from '../e2e/support/http.mjs';
import { pictureFinished, pixelsOf, shareChanged } from './chromium.mjs';
import { cameraOf, countGpuObjects, goTo, paintSky, shareOfSky, useViewer } from './viewing.mjs';

const WORLD = 'hills:42';
const TOKEN = 'a-token-for-the-viewer-tests';
/** In a tunnel of caverns:42, with 7 m of rock overhead. */
const CAVE = [-560, 92, 1512];
const RECIPES = {
  plane: { tile_size: 64, sea_level: -10 },
  rough: {
    tile_size: 64,
    sea_level: -500,
    layers: [{ type: 'noise', wavelength: 160, amplitude: 40, octaves: 6 }],
    overhangs: { slope: 35, depth: 3, size: 20 },
  },
};

const brightness = (pixels) =>
  pixels.reduce((sum, byte, at) => sum + (at % 4 < 3 ? byte : 0), 0) / (0.75 * pixels.length);

describe('the viewer', () => {
  const { open, get } = useViewer({ recipes: RECIPES, token: TOKEN });

  /** A camera that looks down on a shore with trees on it. */
  async function findShore() {
    const { tile_size: size, spacing } = await (await get(`worlds/${WORLD}`)).json();
    for (let x = 0; x < 200; x++) {
      const tile = `worlds/${WORLD}/tiles/0/${x}/0`;
      const water = new Float32Array(await (await get(`${tile}/water.f32`)).arrayBuffer());
      const { origin, objects } = await (await get(`${tile}/objects.json`)).json();
      const wet = water.filter((level) => !Number.isNaN(level));
      if (wet.length > water.length / 5 && objects.length > 100) {
        const side = size * spacing;
        return [origin[0] + side / 2, `~${side / 2}`, side / 2, 0, -90].join();
      }
    }
    assert.fail(`${WORLD} has no wooded shore east of the origin`);
  }

  test('draws each recipe with no console error', async (t) => {
    const { recipes } = await (await get('recipes')).json();
    const { page, errors } = await open(t, 'world=plane:1');
    await pictureFinished(page);
    let last = await pixelsOf(page);
    for (const { name } of recipes.filter((recipe) => recipe.built_in)) {
      await goTo(page, `world=${name}:42`);
      const pixels = await pixelsOf(page);
      assert.ok(shareChanged(last, pixels) > 0.1, `${name} has a picture of its own`);
      assert.equal(await page.inputValue('#ground'), name === 'lowpoly' ? 'lowpoly' : 'clipmap');
      assert.deepEqual(errors, [], name);
      last = pixels;
    }
  });

  test('draws trees and water', async (t) => {
    const fragment = `world=${WORLD}&camera=${await findShore()}`;
    const { page, errors } = await open(t, fragment);
    await pictureFinished(page);
    const whole = await pixelsOf(page);

    await page.route('**/objects.json*', (route) =>
      route.fulfill({ json: { origin: [0, 0, 0], fraction: 1, objects: [] } }));
    await goTo(page, fragment);
    const treeless = await pixelsOf(page);
    assert.ok(shareChanged(whole, treeless) > 0.01, 'the trees show');

    await page.route('**/water.f32*', async (route) => {
      const { length } = await (await route.fetch()).body();
      await route.fulfill({ body: Buffer.from(new Float32Array(length / 4).fill(NaN).buffer) });
    });
    await goTo(page, fragment);
    assert.ok(shareChanged(treeless, await pixelsOf(page)) > 0.01, 'the water shows');
    assert.deepEqual(errors, []);
  });

  test('shows no sky through the borders of rings, tiles or chunks', async (t) => {
    const { page, errors } = await open(t, 'world=plane:1&camera=0,~2,0,0,60', paintSky);
    await pictureFinished(page);
    assert.ok(shareOfSky(await pixelsOf(page)) > 0.9, 'the test can see sky');

    const chunk = page.waitForResponse(/\/chunks\/0\/.*mesh\.glb\?.*v=/);
    for (const view of ['clipmap&camera=300,~42,-170,200,-45', 'smooth&camera=5,~25,9,40,-48']) {
      await goTo(page, `world=rough:1&distance=1&ground=${view}`);
      assert.equal(shareOfSky(await pixelsOf(page)), 0, view);
    }
    assert.equal((await chunk).status(), 200);
    assert.deepEqual(errors, []);
  });

  test('draws wireframes and tile borders, and keeps them in the URL', async (t) => {
    const { page, errors } = await open(t, 'world=lowpoly:42&camera=0,~60,0,0,-60');
    await pictureFinished(page);
    for (const option of ['borders', 'wireframe']) {
      const before = await pixelsOf(page);
      await page.$eval(`#${option}`, (box) => box.click());
      await pictureFinished(page);
      assert.ok(shareChanged(before, await pixelsOf(page)) > 0.005, option);
      assert.match(page.url(), new RegExp(`${option}=1`));
    }
    assert.deepEqual(errors, []);
  });

  test('is as steady at 10^9 m as at the origin', async (t) => {
    // The ground's patterns repeat within 2^30 m, so a plane must look the same at both.
    const view = (x) => `world=plane:1&camera=${x},~2,${x},30,-40`;
    const { page } = await open(t, view(0.3));
    await pictureFinished(page);
    const near = await pixelsOf(page);
    await goTo(page, view(2 ** 30 + 0.3));
    const far = await pixelsOf(page);
    assert.ok(shareChanged(near, far) < 0.001, 'the same picture');
    await goTo(page, view(2 ** 30 + 0.5));
    assert.ok(shareChanged(far, await pixelsOf(page)) > 0.02, 'a step of 20 cm shows');
  });

  test('keeps its GPU objects bounded on a long journey', async (t) => {
    const { page, errors } =
      await open(t, 'world=lowpoly:42&camera=0,~60,0,90,-20', countGpuObjects);
    await pictureFinished(page);
    const counts = () => page.evaluate(() => globalThis.gpuObjects);
    const start = await counts();
    for (let leg = 0; leg < 6; leg++) {
      const [x] = await cameraOf(page);
      // Each jump to the map's eastern edge leaves the finest tiles behind.
      await page.locator('#overview').evaluate(async (map) => {
        map.style.display = 'block';
        const { right, top, height } = map.getBoundingClientRect();
        const place = { clientX: right - 1, clientY: top + height / 2 };
        const before = location.hash.split(',')[0];
        while (location.hash.split(',')[0] === before) {
          map.dispatchEvent(new MouseEvent('click', place));
          await new Promise((resume) => setTimeout(resume, 600));
        }
      });
      await pictureFinished(page);
      assert.ok((await cameraOf(page))[0] > x);
    }
    const end = await counts();
    assert.ok(end.made > 2 * start.made, `made ${start.made}, then ${end.made}`);
    assert.ok(end.alive < 1.5 * start.alive, `kept ${start.alive}, then ${end.alive}`);
    assert.deepEqual(errors, []);
  });

  test('spreads a new tile outwards, so that it does not pop in', async (t) => {
    const { page } = await open(t, 'world=nowhere:1');
    const steps = await page.evaluate(async () => {
      const { TileStream } = await import('./viewer/stream/tile-stream.js');
      const stream = new TileStream({ download: async () => 1, install: () => 1 }, 64, 64, 2);
      stream.update([0, 0], 0, 0);
      await new Promise((resume) => setTimeout(resume));
      return Array.from({ length: 12 }, () => (stream.update([0, 0], 0, 0.1), stream.coverage[0]));
    });
    assert.ok(steps.every((reach, at) => reach - (steps[at - 1] ?? 0) < 8), String(steps));
    assert.equal(steps.at(-1), 64);
  });

  test('glides down to walk, and ends with the picture of reduced motion', async (t) => {
    const fragment = 'world=plane:1&move=walk&camera=0,40,0,0,-30';
    const { page, errors } = await open(t, fragment);
    await pictureFinished(page);
    const atOnce = await pixelsOf(page);
    await page.emulateMedia({ reducedMotion: 'no-preference' });
    await goTo(page, fragment);
    assert.match(await page.textContent('#readout'), /^x 0 y 2 z 0/);
    assert.ok(shareChanged(atOnce, await pixelsOf(page)) < 0.001);
    assert.deepEqual(errors, []);
  });

  test('walks in a cave by lamplight, and is stopped by its walls', async (t) => {
    const { page, errors } = await open(t, `world=caverns:42&move=walk&camera=${CAVE},120,0`);
    await pictureFinished(page);
    const light = brightness(await pixelsOf(page));
    assert.ok(light > 15 && light < 190, `a brightness of ${light}`);

    const start = await cameraOf(page);
    // Each turn of the wheel is a metre, whatever the frame rate.
    await page.locator('#view').evaluate(async (view) => {
      for (let step = 0; step < 15; step++) {
        view.dispatchEvent(new WheelEvent('wheel', { deltaY: -100 }));
        await new Promise(requestAnimationFrame);
      }
    });
    await pictureFinished(page);
    assert.match(await page.textContent('#readout'), /under rock/);
    const end = await cameraOf(page);
    const metres = Math.hypot(...[0, 1, 2].map((axis) => end[axis] - start[axis]));
    assert.ok(metres > 0.5 && metres < 12, `it walked ${metres} m of 15`);
    assert.deepEqual(errors, []);
  });

  test('saves a world, and shows a stroke in a second page', async (t) => {
    const { page, errors } = await open(t, 'world=plane:1&camera=0,~30,0,0,-70');
    await pictureFinished(page);
    const press = (id) => page.$eval(id, (button) => button.click());
    await press('#edit');
    assert.match(await page.textContent('#dialog'), /terraind token/);
    await page.fill('#name', 'garden');
    await page.fill('#token', 'not-the-token');
    await press('#confirm');
    await page.waitForSelector('#dialog-problem:not(:empty)', { state: 'attached' });
    assert.match(errors.splice(0).join(), /401/);

    // A world's token cannot make another, so the dialog asks again.
    const server = { url: new URL(page.url()).origin };
    const headers = { authorization: `Bearer ${TOKEN}` };
    const send = (method, path, body) => request(server, `/v1/worlds/${path}`, { method, headers, body });
    await send('PUT', 'yard', '{"recipe": "plane"}');
    await page.fill('#token', JSON.parse((await send('POST', 'yard/tokens', '{"author": "ada"}')).body).token);
    await press('#confirm');
    await page.waitForSelector('#dialog-problem:has-text("will not do")', { state: 'attached' });
    assert.match(errors.splice(0).join(), /403/);
    await page.fill('#token', TOKEN);
    await press('#confirm');
    await page.waitForURL(/world=garden/);
    await pictureFinished(page);

    const other = await open(t, new URL(page.url()).hash.slice(1));
    await pictureFinished(other.page);
    await page.addStyleTag({ content: '.panel { visibility: hidden }' });
    const strokes = [['raise', 'surface', /tiles\/.*height\.png/], ['lower', 'volume', /\/chunks\/0\//]];
    for (const [brush, target, reloaded] of strokes) {
      const before = await pixelsOf(other.page);
      await page.selectOption('#brush', brush, { force: true });
      await page.selectOption('#target', target, { force: true });
      const arrived = other.page.waitForResponse(reloaded);
      await page.mouse.click(100, 60);
      await arrived;
      await pictureFinished(other.page);
      assert.ok(shareChanged(before, await pixelsOf(other.page)) > 0.02, `${brush} the ${target}`);
    }

    const link = await other.page.getAttribute('[data-product="mesh.glb"]', 'href');
    assert.equal(link, 'v1/worlds/garden/tiles/0/0/0/mesh.glb');
    assert.deepEqual([...errors, ...other.errors], []);
  });

  test('loads new tiles in flight, and keeps the camera in the URL', async (t) => {
    const { page, errors } = await open(t, `world=${WORLD}&distance=5&camera=0,~1500,0,90,0`);
    await pictureFinished(page);
    const eastern = page.waitForResponse(/\/tiles\/\d+\/[1-9]\d*\/-?\d+\/height\.png\?/);
    await page.keyboard.down('Shift');
    await page.keyboard.down('KeyW');
    assert.equal((await eastern).status(), 200);
    await page.keyboard.up('KeyW');
    await page.waitForFunction(() => Number(/camera=([^,]+)/.exec(location.hash)[1]) > 100);
    assert.deepEqual(errors, []);
  });

  test('looks with one finger, and moves with two', async (t) => {
    const { page } = await open(t, 'world=plane:1&camera=0,5,0,0,0');
    await pictureFinished(page);
    await page.addStyleTag({ content: '.panel, aside { visibility: hidden }' });
    const session = await page.context().newCDPSession(page);
    const touch = (type, ...places) => session.send('Input.dispatchTouchEvent',
      { type, touchPoints: places.map((x, id) => ({ x, y: 60, id })) });
    await touch('touchStart', 40);
    await touch('touchMove', 140);
    await page.waitForURL(/camera=0,5,0,15,0/);
    await touch('touchStart', 140, 60);
    await page.waitForURL(/camera=[^,]+,5,-[1-9]/);
  });

  test('rolls a new seed, and moves by the buttons of a touch screen', async (t) => {
    const { page, errors } = await open(t, 'world=plane:1&camera=0,5,0,0,0');
    await pictureFinished(page);
    await page.dispatchEvent('#pad [aria-label=Up]', 'pointerdown');
    await page.waitForURL(/camera=0,(?!5,)[\d.]+,0,/);
    await page.dispatchEvent('#pad [aria-label=Up]', 'pointerup');

    const tile = page.waitForResponse(/worlds\/plane(:|%3A)(?!1\/)[\w-]+\/tiles/);
    await page.dispatchEvent('#dice', 'click');
    assert.equal((await tile).status(), 200);
    assert.ok(page.url().includes(`world=plane:${await page.inputValue('#seed')}`));
    assert.deepEqual(errors, []);
  });

  test('names a wrong world, as text', async (t) => {
    const { page } = await open(t, 'world=<b>nowhere:1');
    await assert.rejects(pictureFinished(page), /Cannot open “<b>nowhere:1”\. \S/);
  });

  test('says when the server is down, and resumes by itself', async (t) => {
    const { page } = await open(t, `world=${WORLD}&camera=0,15000,0,0,0`, (blank) =>
      blank.route('**/v1/**', (route) => route.abort()));
    await assert.rejects(pictureFinished(page), /not answering/);
    await page.unroute('**/v1/**');
    await page.waitForSelector('body[data-state=ready]', { state: 'attached' });
    assert.match(await page.textContent('#readout'), /[1-9]\d* tiles/);
  });

  test('says when WebGL2 is missing', async (t) => {
    const { page } = await open(t, `world=${WORLD}`, (blank) =>
      blank.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null)));
    await assert.rejects(pictureFinished(page), /needs WebGL2/);
  });
});
