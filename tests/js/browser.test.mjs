// The installed package in Chromium, with and without a bundler.
import assert from 'node:assert/strict';
import { copyFileSync, cpSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { build } from 'vite';
import { launchChromium, newPage, pixelsOf, shareChanged } from '../browser/chromium.mjs';
import { ROOT, temporaryFolder } from '../e2e/daemon.mjs';
import { RUGGED, save } from '../e2e/support/fixtures.mjs';
import * as saved from '../e2e/support/saved.mjs';
import { PROJECT } from './support/installed.mjs';
import { EVERY_PRODUCT, daemonHashes, hashOfBytes } from './support/products.mjs';
import { serveFolder } from './support/site.mjs';

const { TOKEN: token, raise, worldPath } = saved;

async function visit(t, folder, path) {
  const browser = await launchChromium();
  t.after(() => browser.close());
  const opened = await newPage(browser, { width: 240, height: 150 });
  await opened.page.goto(`${await serveFolder(t, folder)}/${path}`);
  return opened;
}

const pageImporting = (from) => `<link rel="icon" href="data:,"><script type="module">
  import { open } from '${from}';
  window.terraind = { open };
</script>`;

const SITES = {
  async 'without a bundler'() {
    save(PROJECT, 'index.html', pageImporting('./node_modules/terraind/src/index.js'));
    return PROJECT;
  },
  async 'bundled by Vite'() {
    save(PROJECT, 'index.html', pageImporting('terraind'));
    const onwarn = ({ message }) => assert.fail(message);
    await build({ root: PROJECT, logLevel: 'error', build: { rollupOptions: { onwarn } } });
    return join(PROJECT, 'dist');
  },
};

for (const [how, makeSite] of Object.entries(SITES))
  test(`${how}, it generates in workers, follows a daemon and edits`, async (t) => {
    const daemon = await saved.serveSaved(t);
    await saved.makeEditedWorld(daemon, 'home');
    const { page, errors } = await visit(t, await makeSite(), 'index.html');
    const url = daemon.url + worldPath('home');

    for (const [source, options, name] of [
      ['lowpoly:42', {}, 'lowpoly:42'],
      [{ recipe: RUGGED, seed: 1 }, { workers: 2 }, 'rugged:1'],
      [url, {}, 'home'],
      [url, { token, workers: 2 }, 'home'],
    ]) {
      const files = await page.evaluate(
        async ([source, options, paths]) => {
          window.world?.close();
          const world = (window.world = await window.terraind.open(source, options));
          const text = (bytes) => Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');
          return Promise.all(paths.map(async (path) => btoa(text(await world.get(path)))));
        },
        [source, options, EVERY_PRODUCT],
      );
      const hashes = files.map((file) => hashOfBytes(Buffer.from(file, 'base64')));
      assert.deepEqual(hashes, Object.values(await daemonHashes(daemon, name)));
    }

    const before = await page.evaluate(
      async (stroke) => {
        await window.world.load({ x: 0, z: 0, radius: 50 });
        const height = window.world.height(0, 0);
        await window.world.edit([stroke]);
        return height;
      },
      raise(0, 0, 1),
    );
    await saved.edit(daemon, 'home', raise(0, 0, 2));
    await page.waitForFunction((y) => Math.abs(window.world.height(0, 0) - y) < 0.001, before + 3);
    assert.equal(await page.evaluate(() => crossOriginIsolated), false);
    assert.deepEqual(errors, []);
  });

test('the module and the worker may lie elsewhere, and a module that is missing is named', async (t) => {
  const [site, own] = [temporaryFolder(), join(PROJECT, 'node_modules/terraind')];
  cpSync(join(own, 'src'), join(site, 'src'), { recursive: true });
  renameSync(join(site, 'src/worker.js'), join(site, 'src/moved.js'));
  copyFileSync(join(own, 'terraind.wasm'), join(site, 'moved.wasm'));
  save(site, 'index.html', pageImporting('./src/index.js'));
  const { page } = await visit(t, site, 'index.html');
  const sizeWith = (given) =>
    page.evaluate(async (options) => {
      const world = await window.terraind.open('hills:1', { workers: 1, ...options });
      return (await world.get('tiles/0/0/0/height.r16')).length;
    }, given);

  await assert.rejects(sizeWith({}), /terraind.wasm did not load: .* gave 404.*option `wasm`/);
  await assert.rejects(sizeWith({ wasm: 'moved.wasm' }), /a worker failed/);
  assert.equal(await sizeWith({ wasm: 'moved.wasm', workerUrl: 'src/moved.js' }), 2 * 257 * 257);
});

test("it runs in a page's own worker", async (t) => {
  save(
    PROJECT,
    'own.js',
    `import { open } from './node_modules/terraind/src/index.js';
     postMessage((await open('hills:42')).height(10.5, -3));`,
  );
  const { page } = await visit(t, await SITES['without a bundler'](), 'index.html');
  const height = await page.evaluate(
    () =>
      new Promise((resolve, reject) => {
        const worker = new Worker('own.js', { type: 'module' });
        Object.assign(worker, { onmessage: ({ data }) => resolve(data), onerror: reject });
      }),
  );
  const theirs = await saved.heightAt(await saved.serveSaved(t), 'hills:42', 10.5, -3);
  assert.ok(Math.abs(height - theirs) < 1e-4);
});

test('the three.js example draws the ground, its objects and an edit', async (t) => {
  copyFileSync(join(ROOT, 'docs/examples/three.html'), join(PROJECT, 'three.html'));
  const { page, errors } = await visit(t, PROJECT, 'three.html?world=lowpoly:42');
  await page.waitForFunction(() => window.terrain);
  async function picture(change = () => {}) {
    await page.evaluate(change);
    await page.evaluate(async () => {
      const { renderer, terrain, scene, camera } = window;
      renderer.setAnimationLoop(null);
      await terrain.load(camera);
      renderer.render(scene, camera);
    });
    return pixelsOf(page);
  }

  const whole = await picture();
  const edited = await picture(() => {
    const { spawn } = window.world.description;
    return window.world.edit([{ brush: 'paint', center: spawn, radius: 120, material: 3 }]);
  });
  const bare = await picture(() => {
    for (const mesh of window.scene.getObjectsByProperty('name', 'objects')) mesh.visible = false;
  });
  const sky = await picture(() => window.terrain.dispose());
  assert.ok(shareChanged(whole, edited) > 0.02);
  assert.ok(shareChanged(edited, bare) > 0.005);
  assert.ok(shareChanged(bare, sky) > 0.4);
  assert.deepEqual(errors, []);
});

test('a browser gets all 16 bits of a height.png', async (t) => {
  const { url } = await saved.serveSaved(t);
  save(PROJECT, 'index.html', '<link rel="icon" href="data:,">');
  const { page } = await visit(t, PROJECT, 'index.html');
  const miss = await page.evaluate(async (tile) => {
    const { decodeFloats, decodeHeights } = await import('./node_modules/terraind/src/index.js');
    const bytes = async (product) => (await fetch(tile + product)).arrayBuffer();
    const { heights } = await decodeHeights(await bytes('height.png?step=auto'));
    const exact = decodeFloats(await bytes('height.f32'));
    return exact.reduce((most, height, k) => Math.max(most, Math.abs(height - heights[k])), 0);
  }, `${url}/v1/worlds/alpine:42/tiles/0/-20/16/`);
  assert.ok(miss > 0.015 && miss <= 1 / 64, `${miss}`);
});
