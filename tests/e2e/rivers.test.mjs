// rivers.json and water.f32 tell of the same rivers, from one tile to the next.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { serve } from './support/fixtures.mjs';
import { assertNear, readTile, sampleAt } from './support/tiles.mjs';

const WORLD = 'alpine:42';
const SIDE_M = 256;
const ROUNDING_M = 0.002;

/** A tile's lines, with their points [x, level, z, width] in the world's space. */
async function readLines(daemon, address) {
  const { origin, rivers } = await readTile(daemon, WORLD, address, 'rivers.json');
  return rivers.map(({ points }) =>
    points.map(([x, level, z, width]) => [origin[0] + x, level, origin[2] + z, width]),
  );
}

/** The 5 by 5 tiles of lod 0 around the highest of the large rivers near x = z = start. */
async function tilesAroundRiver(daemon, start) {
  let points = [];
  for (let step = 0; points.length === 0; step++) {
    assert.ok(step < 100, 'there is no river');
    const address = [5, Math.floor(start / (32 * SIDE_M)) + step, Math.floor(start / (32 * SIDE_M))];
    points = (await readLines(daemon, address)).flat().filter(([, level]) => level > 5);
  }
  const [x, , z] = points.reduce((a, b) => (b[1] > a[1] ? b : a));
  const [west, north] = [x, z].map((metres) => Math.floor(metres / SIDE_M) - 2);
  return Array.from({ length: 25 }, (_, k) => [0, west + (k % 5), north + Math.floor(k / 5)]);
}

const isSame = (a, b) => a.every((value, i) => Math.abs(value - b[i]) <= ROUNDING_M);

for (const start of [0, -300_000, 1e9]) {
  test(`lines meet across the edges of tiles, ${start} m out`, async (t) => {
    const daemon = await serve(t);
    const tiles = await tilesAroundRiver(daemon, start);
    const lines = (await Promise.all(tiles.map((tile) => readLines(daemon, tile)))).flat();
    const [, west, north] = tiles[0];

    const crossings = (points) =>
      points.filter(([x, , z]) => {
        const inTiles = [x / SIDE_M - west, z / SIDE_M - north];
        return inTiles.every((at) => at > 0 && at < 5) && inTiles.some(Number.isInteger);
      });
    const exits = crossings(lines.map((line) => line.at(-1)));
    const entries = crossings(lines.map((line) => line[0]));

    assert.ok(exits.length >= 3, `${exits.length} lines leave a tile`);
    assert.equal(entries.length, exits.length);
    for (const exit of exits)
      assert.ok(
        entries.some((entry) => isSame(entry, exit)),
        `a line stops at ${exit}`,
      );
  });

  test(`lines run downhill, through water at their level, ${start} m out`, async (t) => {
    const daemon = await serve(t);
    let checked = 0;

    for (const tile of await tilesAroundRiver(daemon, start)) {
      const water = await readTile(daemon, WORLD, tile, 'water.f32');
      const heights = await readTile(daemon, WORLD, tile, 'height.f32');
      for (const line of await readLines(daemon, tile))
        line.forEach(([x, level, z, width], k) => {
          const at = [Math.round(x - tile[1] * SIDE_M), Math.round(z - tile[2] * SIDE_M)];
          assert.ok(k === 0 || level <= line[k - 1][1], `a river rises at ${x}, ${z}`);
          assertNear(sampleAt(water, ...at), level, 0.25 + width / 4);
          assert.ok(sampleAt(heights, ...at)[0] < sampleAt(water, ...at)[0]);
          checked++;
        });
    }
    assert.ok(checked > 50, `only ${checked} points`);
  });
}

test('a line says where it ends, and the next tile takes up its id', async (t) => {
  const daemon = await serve(t);
  const rivers = async (x, z) => (await readTile(daemon, WORLD, [5, x, z], 'rivers.json')).rivers;
  const ends = new Set();

  for (let x = -24; x < 24; x++)
    for (const { points, id, ends: end } of await rivers(x, x)) {
      ends.add(end);
      assert.equal(typeof id, 'string');
      if (points.at(-1)[0] !== 32 * SIDE_M) continue;
      const entry = [0, ...points.at(-1).slice(1)];
      const onward = (await rivers(x + 1, x)).find((line) => isSame(line.points[0], entry));
      assert.deepEqual([end, onward.id], ['tile_edge', id]);
    }
  assert.deepEqual([...ends].sort(), ['lake', 'river', 'sea', 'tile_edge']);
});

test('a lod shows only the rivers that are an eighth as wide as its spacing', async (t) => {
  const daemon = await serve(t);
  const [[, x, z]] = await tilesAroundRiver(daemon, 0);
  const narrowest = async (lod) => {
    const points = (await readLines(daemon, [lod, x >> lod, z >> lod])).flat();
    return points.reduce((least, [, , , width]) => Math.min(least, width), Infinity);
  };
  assert.ok((await narrowest(4)) < 4);
  assertNear(await narrowest(6), 9, 1 + ROUNDING_M);
});

test('a world without drainage has no rivers', async (t) => {
  assert.deepEqual(await readTile(await serve(t), 'hills:42', [0, -3, 7], 'rivers.json'), {
    origin: [-768, 0, 1792],
    rivers: [],
  });
});
