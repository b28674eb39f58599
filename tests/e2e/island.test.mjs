// The manual's worked example gives the map that it promises.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { ROOT, temporaryFolder } from './daemon.mjs';
import { save, serve } from './support/fixtures.mjs';
import { getJson } from './support/http.mjs';

test('a sketch becomes an island with a desert, a flat start, and villages joined by roads', async (t) => {
  const [, script] = /^```js\n(.*?)^```/ms.exec(readFileSync(join(ROOT, 'docs/island.md'), 'utf8'));
  assert.ok(script.split('\n').length < 60);
  const daemon = await serve(t, { recipes: {} });
  save(daemon.recipes, 'sketch.png', readFileSync(join(ROOT, 'docs/examples/sketch.png')));
  const file = save(temporaryFolder(), 'island.mjs', script);
  await promisify(execFile)(process.execPath, [file, daemon.url, daemon.recipes]);

  const point = (x, z) => getJson(daemon, `/v1/worlds/island:1/point?x=${x}&z=${z}`);
  assert.equal((await point(2350, 1200)).biome, 'desert');
  assert.equal((await point(-1000, 500)).biome, 'forest');
  assert.ok((await point(4000, 4000)).height < 0);

  const { spawn, recipe } = await getJson(daemon, '/v1/worlds/island:1');
  const [pads, paths] = ['pad', 'path'].map((type) => recipe.features.filter((f) => f.type === type));
  assert.deepEqual([pads.length, paths.length], [4, 3]);
  assert.ok(Math.hypot(...spawn.map((value, axis) => value - pads[0].center[axis])) < 0.01);
  for (const { center: [x, y, z] } of pads)
    for (const [dx, dz] of [[0, 0], [35, 35], [-35, 35], [35, -35]])
      assert.ok(Math.abs((await point(x + dx, z + dz)).height - y) < 0.01);

  for (const { points } of paths) {
    const road = await Promise.all(points.map(([x, , z]) => point(x, z)));
    for (let k = 1; k < road.length; k++) {
      if (road[k].water !== null || road[k - 1].water !== null) continue;
      const run = Math.hypot(points[k][0] - points[k - 1][0], points[k][2] - points[k - 1][2]);
      const grade = Math.abs(road[k].height - road[k - 1].height) / run;
      assert.equal(road[k].material, 'road');
      assert.ok(grade < 0.11, `the grade is ${grade} at ${points[k]}`);
    }
  }
});
