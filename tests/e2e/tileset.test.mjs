// The tree of 3D Tiles, walked as a client walks it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { decodeFloats } from '../../clients/js/src/decode.js';
import { RUGGED, serve } from './support/fixtures.mjs';
import { decodeGlb } from './support/glb.mjs';
import { assertProblem, get, getJson, request } from './support/http.mjs';
import { FLAT, edit, makeWorld, serveSaved, worldPath } from './support/saved.mjs';

const FOLDER = '/v1/worlds/rugged:1/3d';

const resolveUri = (uri, from) => new URL(uri, `http://localhost${from}`).pathname;

const holds = ({ boundingVolume: { box } }, point) =>
  point.every((along, axis) => Math.abs(along - box[axis]) <= box[3 + 4 * axis]);

const cornersOf = ({ boundingVolume: { box } }) =>
  [-1, 1].map((side) => [0, 1, 2].map((axis) => box[axis] + side * box[3 + 4 * axis]));

/** Yields {tile, content} from the root to the leaf at (x, z), through external tilesets. */
async function* descend(daemon, path, [x, z]) {
  const { asset, geometricError, root } = await getJson(daemon, path);
  assert.deepEqual([asset.version, root.refine], ['1.1', 'REPLACE']);
  assert.ok(geometricError >= root.geometricError);

  const isThere = (tile) => holds(tile, [x, -z, tile.boundingVolume.box[2]]);
  for (let tile = root; tile; tile = tile.children?.find(isThere)) {
    const content = tile.content && resolveUri(tile.content.uri, path);
    yield { tile, content };
    if (content?.endsWith('.json')) {
      assert.equal(tile.children, undefined);
      yield* descend(daemon, content, [x, z]);
    }
  }
}

async function assertSoundBranch(daemon, place) {
  const ancestors = [];
  const lods = [];
  for await (const { tile, content } of descend(daemon, `${FOLDER}/tileset.json`, place)) {
    for (const above of ancestors) {
      assert.ok(cornersOf(tile).every((corner) => holds(above, corner)));
      assert.ok(tile.geometricError <= above.geometricError);
    }
    ancestors.push(tile);
    if (!content?.endsWith('.glb')) continue;

    lods.push(Number(/tiles\/(\d+)/.exec(content)[1]));
    const { origin, vertices } = decodeGlb((await get(daemon, content)).body);
    for (const { POSITION } of vertices) {
      const [x, y, z] = POSITION.map((along, axis) => along + origin[axis]);
      assert.ok(holds(tile, [x, -z, y]), `${content} leaves its box at ${[x, y, z]}`);
    }
  }
  assert.deepEqual(lods, [13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0]);
  assert.equal(ancestors.at(-1).geometricError, 0);
}

test('every lod lies on the way to a leaf, and each box holds all that is under it', async (t) => {
  const daemon = await serve(t);
  await assertSoundBranch(daemon, [1, 1]);
  await assertSoundBranch(daemon, [-70_001, 333]);
  await assertSoundBranch(daemon, [524_287, -524_287]);
});

test('boxes hold the skirts of ground that fills its range', async (t) => {
  const daemon = await serve(t, { recipes: { rugged: { ...RUGGED, range: [-4, 4] } } });
  await assertSoundBranch(daemon, [-5, -5]);
});

test('the root reaches 2^18 samples each way, whatever the size of a tile', async (t) => {
  for (const size of [16, 512]) {
    const daemon = await serve(t, { recipes: { rugged: { tile_size: size, spacing: 0.5 } } });
    const { root } = await getJson(daemon, `${FOLDER}/tileset.json`);
    const [least, most] = cornersOf(root).map((corner) => corner.slice(0, 2));
    assert.deepEqual([...least, ...most], [-131072, -131072, 131072, 131072]);
  }
});

test('any tile of the world has a tileset, and nothing else does', async (t) => {
  const daemon = await serve(t);
  const path = `${FOLDER}/16/-1024/1023.json`;
  const { root } = await getJson(daemon, path);
  await get(daemon, resolveUri(root.content.uri, path));

  assertProblem(await request(daemon, `${FOLDER}/17/0/0.json`), 400, /lod is "17"/);
  assertProblem(await request(daemon, `${FOLDER}/16/0/1024.json`), 400, /z is "1024"/);
  assertProblem(await request(daemon, `${FOLDER}/tileset.json?error=1`), 400, /error/);
});

const heightOf = ({ boundingVolume: { box } }) => 2 * box[11];

for (const name of ['peaks', 'gorges', 'earth', 'alpine', 'canyons'])
  test(`the boxes of ${name} are tight, and hold the finest ground`, async (t) => {
    const daemon = await serve(t);
    const world = `/v1/worlds/${name}:7`;
    const { range, spawn } = await getJson(daemon, world);
    for (const place of [[spawn[0] + 1900, spawn[2]], [-51_234, 33_333]]) {
      const tiles = [];
      for await (const step of descend(daemon, `${world}/3d/tileset.json`, place)) tiles.push(step);
      const heights = decodeFloats((await get(daemon, tiles.at(-1).content.replace('mesh.glb', 'height.f32'))).body);
      const [low, high] = [Math.min, Math.max].map((pick) => heights.reduce((a, b) => pick(a, b)));
      for (const { tile } of tiles) for (const y of [low, high]) assert.ok(holds(tile, [place[0], -place[1], y]));
      assert.ok(heightOf(tiles.at(-1).tile) < 2 * (high - low) + 40);
      assert.ok(heightOf(tiles.at(-1).tile) < range[1] - range[0]);
    }
  });

test('boxes hold spires that coarse lods leave out, and a tower that is built later', async (t) => {
  const layers = [{ type: 'noise', wavelength: 5, amplitude: 300, octaves: 1 }];
  await assertSoundBranch(await serve(t, { recipes: { rugged: { ...RUGGED, layers } } }), [9000, -9000]);

  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'w', { ...FLAT, range: [-50, 900] });
  const top = async () => cornersOf((await getJson(daemon, worldPath('w', '/3d/4/0/0.json'))).root)[1][2];
  assert.ok((await top()) < 100);
  await edit(daemon, 'w', { brush: 'sculpt', center: [99, 0, 99], radius: 2, strength: 800 });
  assert.ok((await top()) > 810);
});

test('how meshes are stored is passed on to every link', async (t) => {
  const { body } = await get(await serve(t), `${FOLDER}/tileset.json?weights=0&normals=1&compression=meshopt`);
  const queries = [...`${body}`.matchAll(/"uri":"[^?]*\?v=\w+([^"]*)"/g)].map((match) => match[1]);
  assert.deepEqual(queries, Array(4 * (1 + 4 + 16 + 64)).fill('&compression=meshopt&weights=0'));
});
