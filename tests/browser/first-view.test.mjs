// What the viewer downloads before its first picture is complete.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { settle, useScenes } from './undrawn.mjs';

/** The page's own files and its map take the rest of 16 MB. */
const MAX_BYTES = 15.5e6;

describe('the first view', () => {
  const { open, wire } = useScenes();

  for (const world of ['alpine:42', 'earth:42']) {
    test(`of ${world} takes at most 16 MB`, async (t) => {
      wire.bytes = 0;
      const scene = await open(t, world);
      await settle(scene);
      t.diagnostic(`${wire.bytes} bytes`);
      assert.ok(wire.bytes < MAX_BYTES, `${wire.bytes} bytes`);
      assert.ok(scene.viewMetres >= 50_000);
      scene.terrain.stream.coverage.forEach((samples, lod) => assert.ok(samples >= 200 * 2 ** lod));
    });
  }
});
