// What the viewer's tests share: a daemon, a browser, and ways to look into a page.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before } from 'node:test';
import { startDaemon, temporaryFolder } from '../e2e/daemon.mjs';
import { launchChromium, newPage, pictureFinished } from './chromium.mjs';

/** Software draws slowly, so pages are small and see little, unless a fragment says otherwise. */
const VIEWPORT = { width: 200, height: 120 };
const cheaply = (fragment) => `#${fragment}&detail=low&distance=0.5`;

/** Runs a daemon and a browser for the current suite. */
export function useViewer({ recipes, token }) {
  let daemon;
  let browser;
  const folder = temporaryFolder();
  const writeRecipe = (name, recipe) =>
    writeFileSync(join(folder, `${name}.json`), JSON.stringify(recipe));

  before(async () => {
    for (const [name, recipe] of Object.entries(recipes)) writeRecipe(name, recipe);
    daemon = await startDaemon({ args: ['--recipes', folder], env: { TERRAIND_TOKEN: token } });
    browser = await launchChromium();
  });

  after(async () => {
    await browser?.close();
    await daemon?.stop();
  });

  return {
    daemon: () => daemon,
    writeRecipe,
    get: (path) => fetch(`${daemon.url}/v1/${path}`),
    async open(t, fragment, prepare, { viewport = VIEWPORT, ...device } = {}) {
      const opened = await newPage(browser, viewport, device);
      t.after(() => opened.page.close());
      await prepare?.(opened.page);
      await opened.page.goto(`${daemon.url}/${cheaply(fragment)}`);
      return opened;
    },
  };
}

/** Shows another view, which is quicker than a new page: the shaders stay compiled. */
export async function goTo(page, fragment) {
  await page.evaluate((hash) => {
    history.pushState(null, '', hash);
    dispatchEvent(new Event('hashchange'));
  }, cheaply(fragment));
  await pictureFinished(page);
}

/** x, y, z, heading and pitch, once the URL has caught up with the readout. */
export async function cameraOf(page) {
  const camera = await page.waitForFunction(() => {
    const numbers = /camera=([^&]+)/.exec(location.hash)?.[1].split(',').map(Number);
    const shown = document.getElementById('readout').textContent.match(/-?\d+/g).slice(0, 3);
    return shown.every((metres, axis) => Math.abs(metres - numbers?.[axis]) < 0.6) && numbers;
  });
  return camera.jsonValue();
}

/** Makes whatever is behind the ground magenta, which nothing else is. */
export function paintSky(page) {
  return page.route('**/sky.glsl', async (route) => {
    const source = await (await route.fetch()).text();
    const body = source.replace('toScreen(color)', 'vec3(1.0, 0.0, 1.0)');
    assert.notEqual(body, source);
    await route.fulfill({ body });
  });
}

/** After paintSky. A pixel that is only partly sky counts too. */
export function shareOfSky(pixels) {
  const isSky = (green, at) =>
    at % 4 === 1 && Math.min(pixels[at - 1], pixels[at + 1]) > green + 20;
  return (4 * pixels.filter(isSky).length) / pixels.length;
}

/** Counts WebGL's objects in `gpuObjects`: those ever made, and those not yet deleted. */
export function countGpuObjects(page) {
  return page.addInitScript(() => {
    const counts = (globalThis.gpuObjects = { made: 0, alive: 0 });
    const { prototype } = WebGL2RenderingContext;
    for (const kind of ['Buffer', 'Texture', 'VertexArray', 'Framebuffer']) {
      const [create, remove] = [prototype[`create${kind}`], prototype[`delete${kind}`]];
      prototype[`create${kind}`] = function () {
        counts.made++;
        counts.alive++;
        return create.call(this);
      };
      prototype[`delete${kind}`] = function (object) {
        counts.alive--;
        remove.call(this, object);
      };
    }
  });
}
