// `terraind bake --for blender`, judged by what Blender makes of it.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { ROOT, temporaryFolder } from '../e2e/daemon.mjs';
import { LIFTED, bake, floatsOf, objectsUnder, regionOf } from '../e2e/support/bake.mjs';
import { serve } from '../e2e/support/fixtures.mjs';
import { decodePng } from '../e2e/support/png.mjs';
import { assertNear, sampleAt } from '../e2e/support/tiles.mjs';

function importScene(made) {
  const out = join(temporaryFolder(), 'scene.json');
  const script = ['--python-exit-code', '1', '--python', join(ROOT, 'tests/blender/describe.py')];
  execFileSync('blender', ['--background', '--factory-startup', ...script, '--', join(made.folder, 'scene.glb'), out]);
  return JSON.parse(readFileSync(out));
}

const pointsOf = (lines) => lines.flatMap((line) => line.points.flatMap(({ x, y, z }) => [x, y, z]));

/** From above. */
const areaOf = ({ vertices, faces }) =>
  faces
    .map((face) => face.map((k) => vertices[k]))
    .reduce((sum, [a, b, c]) => sum + ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2, 0);

test('Blender has the ground, its colour, the water, the road and every object', async (t) => {
  const daemon = await serve(t, { recipes: { lifted: LIFTED } });
  const made = bake(daemon, 'lifted:1', 'blender', '--at', '100,-20', '--size', '500');
  const { ground, water, roads, colors, objects } = importScene(made);
  const region = (product) => regionOf(daemon, 'lifted:1', made, product);
  const [heights, levels] = [floatsOf(await region('height.f32')), floatsOf(await region('water.f32'))];
  const picture = decodePng(await region('color.png'));

  assert.equal(made.side, 257);
  assert.equal(areaOf(ground), 512 * 512);
  assert.ok(ground.faces_up && water.faces_up);
  ground.vertices.forEach(([x, y, z], k) => {
    const [i, j] = [128 + x / 2, 128 - y / 2];
    assert.equal(z, heights[j * 257 + i]);
    assert.deepEqual(colors[k], sampleAt(picture, i, j));
  });

  const isWetCell = (_, k) => k % 257 < 256 && k < 256 * 257 && [0, 1, 257, 258].some((d) => levels[k + d] === 700);
  assert.equal(areaOf(water), 4 * levels.filter(isWetCell).length);
  assert.ok(water.vertices.every(([, , z]) => z === 700));

  assertNear(roads.vertices[0].slice(0, 2), [-100, -50], 0.001);
  assertNear(roads.vertices.flat(), pointsOf(made.list('roads')), 0.002);
  assert.equal(roads.edges, roads.vertices.length - 1);

  const truth = await objectsUnder(daemon, 'lifted:1', made);
  assert.equal(objects.length, truth.size);
  for (const { name, mesh, position, x_axis } of objects) {
    const { kind, variant, position: [x, y, z], yaw, scale } = truth.get(name.split(' ')[1]);
    assert.equal(mesh, variant ? `${kind} ${variant}` : kind);
    assertNear(position, [x - 100, -20 - z, y], 0.002);
    assertNear(x_axis, [scale * Math.cos(yaw), scale * Math.sin(yaw), 0], 0.003);
  }
});

test('Blender has the rivers as edges', () => {
  const made = bake(undefined, 'islands:7', 'blender', '--size', '2000', '--lod', '3', '--no-objects');
  const { rivers } = importScene(made);
  const lines = made.list('rivers');
  assert.ok(lines.length > 1);
  assert.equal(rivers.edges, lines.reduce((sum, line) => sum + line.points.length - 1, 0));
  const { x, y, z } = lines[0].points[0];
  assertNear(rivers.vertices[0], [x, y, z], 0.002);
});
