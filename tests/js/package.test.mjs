// The tarball as npm and TypeScript see it, and the manual's programs.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { ROOT } from '../e2e/daemon.mjs';
import { save } from '../e2e/support/fixtures.mjs';
import { TOKEN, makeWorld, revisionOf, serveSaved } from '../e2e/support/saved.mjs';
import { PROJECT, VERSION, outputOf } from './support/installed.mjs';

function programsOf(page) {
  const blocks = readFileSync(join(ROOT, page), 'utf8').matchAll(/^```js\n(import .*?)^```/gms);
  const programs = [...blocks].map((match) => match[1]);
  assert.notEqual(programs.length, 0, `${page} has no program`);
  return programs;
}

test("it has the library's version, no dependency and no licence", () => {
  const json = JSON.parse(readFileSync(join(PROJECT, 'node_modules/terraind/package.json')));
  assert.deepEqual([json.version, json.license], [VERSION, 'UNLICENSED']);
  assert.deepEqual(
    Object.keys(json).filter((key) => /dependencies/i.test(key)),
    [],
  );
});

test("the README's program digs 3 m, and saves that", async () => {
  const output = await outputOf(programsOf('README.md')[0]);
  const [before, after, triangles] = output.match(/\d[\d.]*/g).map(Number);
  assert.equal((before - after).toFixed(1), '3.0');
  assert.ok(triangles > 1000);
});

test("the manual's programs run, and let Node exit", async (t) => {
  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'home', 'hills', '42');
  for (const page of ['clients/js/README.md', 'docs/javascript.md', 'docs/game-servers.md'])
    for (const program of programsOf(page))
      await outputOf(
        program
          .replaceAll('http://localhost:8080', daemon.url)
          .replaceAll('process.env.TERRAIND_TOKEN', `'${TOKEN}'`),
      );
  assert.ok((await revisionOf(daemon, 'home')) > 0);
});

test('its types accept a right program, and refuse wrong calls', () => {
  const program = `
    import * as THREE from 'three';
    import RAPIER from '@dimforge/rapier3d-compat';
    import { open, decodeMesh, TerraindError, type Change, type World } from 'terraind';
    import { Ground } from 'terraind/rapier';
    import { Terrain } from 'terraind/three';

    const world: World = await open({ recipe: {}, seed: 42 }, { workers: 2 });
    const y: number = world.height(1, 2) + world.description.spawn[1];
    const positions: Float32Array = decodeMesh(await world.get('')).positions;
    new Blob([await world.export()]);
    world.on('change', (changes: Change[]) => changes[0].bounds.min);
    world.on('error', (error) => error instanceof TerraindError && error.code === 'gone');
    new THREE.Scene().add(new Terrain(THREE, world, { model: () => new THREE.Mesh() }).object);
    await new Ground(RAPIER, new RAPIER.World({ x: 0, y, z: 0 }), world).update([{ x: 0, z: 0 }]);
    // @ts-expect-error
    world.height('1', 2);
    // @ts-expect-error
    await world.load({ x: 0, z: 0 });
    // @ts-expect-error
    await open('hills:1', { worker: 2 });
    // @ts-expect-error
    world.on('changes', () => {});`;
  const flags = '--strict --noEmit --module nodenext --target esnext --types three'.split(' ');
  const tsc = join(ROOT, 'tests/node_modules/.bin/tsc');
  const { stdout } = spawnSync(tsc, [...flags, save(PROJECT, 'game.ts', program)], {
    cwd: PROJECT,
  });
  assert.equal(String(stdout), '');
});
