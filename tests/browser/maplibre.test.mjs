// The manual's MapLibre example, in a real browser against the real daemon.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { serve } from '../e2e/support/fixtures.mjs';
import { getJson } from '../e2e/support/http.mjs';
import { assertNear } from '../e2e/support/tiles.mjs';
import { pixelsOf, shareChanged } from './chromium.mjs';
import { openExample } from './examples.mjs';

const WORLD = '/v1/worlds/alpine:42';
const MOUNTAINSIDE = [17_000, 6_000];

/** Calls a method of the map, and waits until all that it needs has been loaded and drawn. */
function callMap(page, method, ...args) {
  return page.evaluate(
    async ([method, args]) => {
      window.map[method](...args);
      await window.map.once('idle');
    },
    [method, args],
  );
}

test('MapLibre shows a world from its TileJSON', async (t) => {
  const daemon = await serve(t);
  const { page, errors } = await openExample(t, 'maplibre.html', daemon.url + WORLD);
  await page.waitForFunction(() => 'toLngLat' in window);
  const lngLatOf = (place) => page.evaluate((place) => window.toLngLat(...place), place);
  const center = await lngLatOf(MOUNTAINSIDE);

  await t.test('it reports the heights that `point` does', async () => {
    // Terrain is read from tiles that are up to two zooms coarser than the view.
    await callMap(page, 'jumpTo', { center, zoom: 20, pitch: 0 });
    for (const offset of [-2.3, -1.1, 0, 0.7, 1.9]) {
      const [x, z] = [MOUNTAINSIDE[0] + 2 * offset, MOUNTAINSIDE[1] - offset];
      const place = await lngLatOf([x, z]);
      const shown = await page.evaluate((place) => window.map.queryTerrainElevation(place), place);
      const { height } = await getJson(daemon, `${WORLD}/point?x=${x}&z=${z}`);
      assertNear(shown, height, 0.05); // MapLibre blends pixels, which rounds off the triangles.
    }
  });

  await t.test('both hillshade and 3D terrain shape the picture', async () => {
    await callMap(page, 'jumpTo', { center, zoom: 11, pitch: 50 });
    const whole = await pixelsOf(page);
    await callMap(page, 'removeLayer', 'hillshade');
    const unshaded = await pixelsOf(page);
    await callMap(page, 'setTerrain', null);
    const flat = await pixelsOf(page);

    assert.ok(shareChanged(whole, unshaded) > 0.2);
    assert.ok(shareChanged(unshaded, flat) > 0.2);
  });

  assert.deepEqual(errors, []);
});
