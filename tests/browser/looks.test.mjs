// Every name in the built-in recipes picks the pattern or the model that was made for it.
import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { lookOfMaterial } from '../../server/viewer/render/materials.js';
import { lookOfKind } from '../../server/viewer/render/models.js';
import { ROOT } from '../e2e/daemon.mjs';

const FOLDER = join(ROOT, 'config/recipes');
const recipes = readdirSync(FOLDER).map((file) => JSON.parse(readFileSync(join(FOLDER, file))));

/** The names that share a look. Every name must have one. */
function namesAlike(names, lookOf) {
  const byLook = new Map();
  for (const name of [...new Set(names)].sort()) {
    const look = lookOf(name);
    assert.ok(look, `${name} has no look`);
    byLook.set(look, [...(byLook.get(look) ?? []), name]);
  }
  return [...byLook.values()].filter((alike) => alike.length > 1).map(String);
}

test('each material has a pattern, which only its like share', () => {
  const names = recipes.flatMap(({ materials = [] }) => materials.map(({ name }) => name));
  assert.deepEqual(namesAlike(names, lookOfMaterial),
    ['dune,sand', 'grass,jungle', 'moss,tundra', 'savanna,sedge,steppe']);
  assert.equal(lookOfMaterial('cheese'), undefined);
});

test('each kind of object has a model of its own', () => {
  const kinds = recipes.flatMap(({ objects = [] }) => objects.map(({ kind }) => kind));
  assert.ok(kinds.includes('baobab'));
  assert.deepEqual(namesAlike(kinds, lookOfKind), []);
  assert.equal(lookOfKind('teapot'), undefined);
});
