// A sample has one value, whichever tile holds it and however the server is run.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { run } from './daemon.mjs';
import { RUGGED, serve } from './support/fixtures.mjs';
import { getJson } from './support/http.mjs';
import { PRODUCTS, RASTERS, column, readTile, row } from './support/tiles.mjs';

const CELLS = RUGGED.tile_size;
const reachAt = (lod) => 2 ** (31 - lod) / CELLS;

/** The north-west tile of each block of four. */
const CORNERS = {
  'around the origin': [0, -1, -1],
  'at negative indices': [2, -1001, -78],
  "in the world's north-west corner": [0, -reachAt(0), -reachAt(0)],
  "in the world's south-east corner": [0, reachAt(0) - 2, reachAt(0) - 2],
  'at the edge of the coarsest lod': [16, reachAt(16) - 2, -reachAt(16)],
};

for (const [where, [lod, x, z]] of Object.entries(CORNERS))
  test(`neighbours share their edge ${where}`, async (t) => {
    const daemon = await serve(t);
    for (const product of RASTERS) {
      const read = (east, south) =>
        readTile(daemon, 'rugged:1', [lod, x + east, z + south], product);
      const [nw, ne, sw, se] = await Promise.all([read(0, 0), read(1, 0), read(0, 1), read(1, 1)]);
      assert.deepEqual(column(nw, CELLS), column(ne, 0), product);
      assert.deepEqual(column(sw, CELLS), column(se, 0), product);
      assert.deepEqual(row(nw, CELLS), row(sw, 0), product);
      assert.deepEqual(row(ne, CELLS), row(se, 0), product);
      if (product === 'height.f32') assert.notDeepEqual(row(nw, 0), row(nw, CELLS));
    }
  });

test('no two objects overlap or share an id, across tile borders too', async (t) => {
  const daemon = await serve(t);
  const all = [];
  for (const x of [0, -1])
    for (const z of [-1, 0]) {
      const { origin, objects } = await readTile(daemon, 'rugged:1', [0, x, z], 'objects.json');
      all.push(
        ...objects.map((o) => ({
          ...o,
          x: origin[0] + o.position[0],
          z: origin[2] + o.position[2],
        })),
      );
    }
  assert.ok(all.length > 100);
  assert.equal(new Set(all.map((o) => o.id)).size, all.length);

  const overlap = (a, b) => Math.hypot(a.x - b.x, a.z - b.z) < a.radius + b.radius - 0.003;
  assert.deepEqual(
    all.filter((a) => all.some((b) => a !== b && overlap(a, b))),
    [],
  );
});

/** Every product at every corner, all asked for at once. */
async function survey(t, args) {
  const daemon = await serve(t, { args });
  const places = Object.values(CORNERS).filter(([lod]) => lod <= 4);
  return Promise.all(
    places.flatMap((at) => PRODUCTS.map((p) => readTile(daemon, 'rugged:1', at, p))),
  );
}

test('values depend on neither --threads nor --simd', async (t) => {
  const expected = await survey(t, ['--threads', '1', '--simd', 'baseline']);

  for (const [threads, simd] of [
    ['7', 'baseline'],
    ['2', 'avx2'],
    ['3', 'avx512'],
  ]) {
    const skip = /this processor has/.test(run(['get', '/healthz', '--simd', simd]).stderr);
    await t.test(`${threads} threads, ${simd}`, { skip }, async (t) =>
      assert.deepEqual(await survey(t, ['--threads', threads, '--simd', simd]), expected),
    );
  }
});

test('the fingerprint follows the seed and what a recipe computes, not its name', async (t) => {
  const recipes = {
    a: RUGGED,
    b: { description: 'A copy', ...RUGGED },
    c: { ...RUGGED, sea_level: 1 },
  };
  const daemon = await serve(t, { recipes });
  const fingerprint = async (world) => (await getJson(daemon, `/v1/worlds/${world}`)).fingerprint;
  const heights = (world) => readTile(daemon, world, [0, 0, 0], 'height.f32');

  assert.equal(await fingerprint('a:1'), await fingerprint('b:1'));
  assert.notEqual(await fingerprint('a:1'), await fingerprint('c:1'));
  assert.notEqual(await fingerprint('a:1'), await fingerprint('a:01'));
  assert.notDeepEqual(await heights('a:1'), await heights('a:01'));
});
