// The viewer in a real browser, against the real daemon.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { startDaemon } from '../e2e/daemon.mjs';
import { launchChromium, newPage, pictureFinished, pixelsOf, shareChanged } from './chromium.mjs';

const WORLD = 'hills:42';

describe('the viewer', () => {
  let daemon;
  let browser;

  before(async () => {
    daemon = await startDaemon();
    browser = await launchChromium();
  });

  after(async () => {
    await browser?.close();
    await daemon?.stop();
  });

  async function open(t, fragment, prepare) {
    const opened = await newPage(browser, { width: 200, height: 120 });
    t.after(() => opened.page.close());
    await prepare?.(opened.page);
    await opened.page.goto(`${daemon.url}/#detail=low&${fragment}`);
    return opened;
  }

  /** A camera that looks down on a shore with trees on it. */
  async function findShore() {
    const get = (path) => fetch(`${daemon.url}/v1/worlds/${WORLD}${path}`);
    const { tile_size: size, spacing } = await (await get('')).json();
    for (let x = 0; x < 200; x++) {
      const water = new Float32Array(await (await get(`/tiles/0/${x}/0/water.f32`)).arrayBuffer());
      const { origin, objects } = await (await get(`/tiles/0/${x}/0/objects.json`)).json();
      const wet = water.filter((level) => !Number.isNaN(level));
      if (wet.length > water.length / 5 && objects.length > 100) {
        const side = size * spacing;
        return [origin[0] + side / 2, `~${side / 2}`, side / 2, 0, -90].join();
      }
    }
    assert.fail(`${WORLD} has no wooded shore east of the origin`);
  }

  test('draws trees and water with no console error', async (t) => {
    const fragment = `world=${WORLD}&camera=${await findShore()}`;
    const picture = async (prepare) => {
      const { page, errors } = await open(t, fragment, prepare);
      await pictureFinished(page);
      const pixels = await pixelsOf(page);
      assert.deepEqual(errors, []);
      return pixels;
    };
    const whole = await picture();
    const treeless = await picture((page) => page.route('**/objects.json', (route) =>
      route.fulfill({ json: { origin: [0, 0, 0], fraction: 1, objects: [] } })));
    const dry = await picture((page) => page.route('**/water.f32', async (route) => {
      const { length } = await (await route.fetch()).body();
      await route.fulfill({ body: Buffer.from(new Float32Array(length / 4).fill(NaN).buffer) });
    }));
    assert.ok(shareChanged(whole, treeless) > 0.01, 'the trees show');
    assert.ok(shareChanged(whole, dry) > 0.01, 'the water shows');
  });

  test('loads new tiles in flight, and keeps the camera in the URL', async (t) => {
    const { page, errors } = await open(t, `world=${WORLD}&camera=0,~1500,0,90,0`);
    await pictureFinished(page);
    const eastern = page.waitForResponse(/\/tiles\/\d+\/[1-9]\d*\/-?\d+\/height\.f32$/);
    await page.keyboard.down('Shift');
    await page.keyboard.down('KeyW');
    assert.equal((await eastern).status(), 200);
    await page.keyboard.up('KeyW');
    await page.waitForFunction(() => Number(/camera=([^,]+)/.exec(location.hash)[1]) > 100);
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
