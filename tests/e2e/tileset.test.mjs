// The tree of 3D Tiles, walked as a client walks it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { RUGGED, serve } from './support/fixtures.mjs';
import { decodeGlb } from './support/glb.mjs';
import { assertProblem, get, getJson, request } from './support/http.mjs';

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
