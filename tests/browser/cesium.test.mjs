// The manual's CesiumJS example, in a real browser against the real daemon.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { serve } from '../e2e/support/fixtures.mjs';
import { getJson } from '../e2e/support/http.mjs';
import { assertNear } from '../e2e/support/tiles.mjs';
import { pixelsOf } from './chromium.mjs';
import { openExample } from './examples.mjs';

const WORLD = '/v1/worlds/alpine:42';
const SKY = [176, 196, 222];

/** Runs in the page: how far a ray from above goes before it meets the tiles. */
function distanceDown([x, y, z]) {
  const { Cesium, scene, toGlobe } = window;
  const ray = new Cesium.Ray(toGlobe(x, y, z), new Cesium.Cartesian3(-1, 0, 0));
  return Cesium.Cartesian3.distance(ray.origin, scene.pickFromRay(ray).position);
}

test('CesiumJS refines compressed tiles from the root to lod 0', async (t) => {
  const daemon = await serve(t);
  const { page, errors } = await openExample(t, 'cesium.html', daemon.url + WORLD);
  await page.waitForResponse(/tiles\/0\/.*mesh\.glb\?v=\w+&compression=meshopt&uvs=0&weights=0$/);
  await page.waitForFunction(() => window.tileset.tilesLoaded, null, { polling: 100 });

  const pixels = await pixelsOf(page);
  const isSky = (at) => SKY.every((byte, channel) => Math.abs(pixels[at + channel] - byte) < 2);
  assert.ok(isSky(0));
  for (let at = pixels.length / 2; at < pixels.length; at += 4)
    assert.ok(!isSky(at), `the sky shows through the ground at pixel ${at / 4}`);

  const { spawn, spawn_facing: facing } = await getJson(daemon, WORLD);
  const [x, z] = [spawn[0] + 170 * facing[0] + 7.3, spawn[2] + 170 * facing[1] + 7.3];
  const { height } = await getJson(daemon, `${WORLD}/point?x=${x}&z=${z}`);
  assertNear(await page.evaluate(distanceDown, [x, height + 50, z]), 50, 0.3);
  assert.deepEqual(errors, []);
});
