// What the tests of the viewer's panels and brushes share. They look at the page and the server
// and not at the picture, so nothing is drawn, which makes a page quick to open.
import assert from 'node:assert/strict';
import { request } from '../e2e/support/http.mjs';
import { pictureFinished } from './chromium.mjs';
import { useViewer } from './viewing.mjs';

export const TOKEN = 'a-token-for-the-viewer-tests';
/** Level ground at 0 m, with a kind of object that only a brush plants. */
export const PLANE = {
  tile_size: 32,
  sea_level: -50,
  range: [-100, 100],
  materials: [{ name: 'grass' }, { name: 'gravel', where: [{ height: { min: 90 } }] }],
  objects: [{ kind: 'pine', per_hectare: 0 }],
};
/** A pixel beside the panels, at which a camera that looks down sees ground. */
export const GROUND = [480, 300];
const DESKTOP = { viewport: { width: 800, height: 500 } };
const TIMEOUT_MS = 30_000;

function skipDrawing() {
  for (const name of ['drawArrays', 'drawElements', 'drawArraysInstanced', 'drawElementsInstanced'])
    WebGL2RenderingContext.prototype[name] = () => {};
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (kind, options) {
    return getContext.call(this, kind, { ...options, antialias: false });
  };
}

export const frames = (page, count = 3) => page.evaluate(async (left) => {
  while (left--) await new Promise(requestAnimationFrame);
}, count);

export const says = (page, id, hasText) => page.locator(id, { hasText }).waitFor();

export const unfold = (page, title) => page.click(`summary:text-is("${title}")`);

/** Holds back the requests that match, until the function that it gives is called. */
export async function hold(page, pattern, method) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(pattern, async (route) => {
    if (!method || route.request().method() === method) await released;
    await route.continue().catch(() => {}); // The page may have given up on it.
  });
  return release;
}

/** Runs a daemon and a browser for the current suite. */
export function useApplication(recipes = {}) {
  const viewer = useViewer({ recipes: { plane: PLANE, ...recipes }, token: TOKEN });
  let worldCount = 0;

  async function send(method, path, body) {
    const options = { method, headers: { authorization: `Bearer ${TOKEN}` }, body: JSON.stringify(body) };
    return request(viewer.daemon(), `/v1/worlds${path}`, options);
  }
  const read = async (path) => JSON.parse((await send('GET', path)).body);

  async function open(t, fragment, { token, device } = {}) {
    const opened = await viewer.open(t, `${fragment}&distance=0.1`, async (page) => {
      page.setDefaultTimeout(TIMEOUT_MS);
      await page.addInitScript(skipDrawing);
      if (token) await page.addInitScript((held) => localStorage.setItem('terraind token', held), token);
    }, { ...DESKTOP, ...device });
    return opened.page;
  }

  /** A new saved world, and ways to look into it. */
  async function makeWorld(seed = '1') {
    const name = `world-${++worldCount}`;
    assert.equal((await send('PUT', `/${name}`, { recipe: 'plane', seed })).status, 201);
    return {
      name,
      /** The body of each revision. */
      history: async () => String((await send('GET', `/${name}/export`)).body)
        .trim().split('\n').slice(1).map((line) => JSON.parse(line)),
      point: ([x, , z]) => read(`/${name}/point?x=${x}&z=${z}`),
    };
  }

  /** A page on a new saved world, with a brush in hand. */
  async function edit(t, { view = 'camera=0,40,0,0,-90', edits, device } = {}) {
    const world = await makeWorld();
    if (edits) await send('POST', `/${world.name}/edits`, { edits });
    const page = await open(t, `world=${world.name}&${view}`, { token: TOKEN, device });
    await pictureFinished(page);
    await page.click('#edit');
    /** Does something, and gives the reply to the request that it causes. */
    const causing = async (kind, action) =>
      (await Promise.all([page.waitForResponse(`**/${kind}`), action()]))[0].json();
    return { page, world, causing };
  }

  return { ...viewer, send, read, open, makeWorld, edit, openDrawn: viewer.open };
}
