// The manual's 3d-tiles-renderer example, in a real browser against the real daemon.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { serve } from '../e2e/support/fixtures.mjs';
import { getJson } from '../e2e/support/http.mjs';
import { assertNear } from '../e2e/support/tiles.mjs';
import { pixelsOf } from './chromium.mjs';
import { openExample } from './examples.mjs';

const WORLD = '/v1/worlds/alpine:42';
const SKY = [176, 196, 222];

/** Runs in the page: the lods of the tiles on show, once lod 0 is among them and nothing loads. */
function settledLods() {
  const { tiles } = window;
  const shown = [...(tiles?.visibleTiles ?? [])];
  const lods = shown.map((tile) => Number(/tiles\/(\d+)\//.exec(tile.content.uri)[1]));
  return lods.includes(0) && tiles.loadProgress === 1 && lods;
}

/** Runs in the page: the height at which a ray from above meets the tiles. */
function heightShown([x, z]) {
  const { THREE, tiles } = window;
  const ray = new THREE.Raycaster(new THREE.Vector3(x, 1e4, z), new THREE.Vector3(0, -1, 0));
  return ray.intersectObject(tiles.group)[0].point.y;
}

test('3d-tiles-renderer refines from the root to lod 0', async (t) => {
  const daemon = await serve(t);
  const { page, errors } = await openExample(t, 'tiles3d.html', daemon.url + WORLD);
  const lods = await (await page.waitForFunction(settledLods, null, { polling: 100 })).jsonValue();
  assert.ok(Math.max(...lods) >= 5, `the distance should stay coarse, but the lods are ${lods}`);

  const { spawn, spawn_facing: facing } = await getJson(daemon, WORLD);
  const [x, z] = [spawn[0] + 170 * facing[0] + 7.3, spawn[2] + 170 * facing[1] + 7.3];
  const { height } = await getJson(daemon, `${WORLD}/point?x=${x}&z=${z}`);
  assertNear(await page.evaluate(heightShown, [x, z]), height, 0.25); // A mesh's default error.

  const pixels = await pixelsOf(page);
  const isSky = (at) => SKY.every((byte, channel) => pixels[at + channel] === byte);
  assert.ok(isSky(0));
  for (let at = pixels.length / 2; at < pixels.length; at += 4)
    assert.ok(!isSky(at), `the sky shows through the ground at pixel ${at / 4}`);
  assert.deepEqual(errors, []);
});
