// An edit changes the ETag of all that it changed, and of nothing far from it.
import assert from 'node:assert/strict';
import http from 'node:http';
import { test } from 'node:test';
import { isDeepStrictEqual } from 'node:util';
import { get, getJson, request } from './support/http.mjs';
import { decodePng } from './support/png.mjs';
import {
  FLAT,
  HOLLOW,
  dig,
  edit,
  everyStroke,
  heightAt,
  makeWorld,
  raise,
  seededRandom,
  serveSaved,
  worldPath,
} from './support/saved.mjs';
import { PRODUCTS } from './support/tiles.mjs';

const TILE_PRODUCTS = [...PRODUCTS, 'chunks.json', 'mesh.bin?holes=1', 'collider.glb?holes=1'];
const CHUNK_PRODUCTS = ['density.f32', 'mesh.bin'];
const ROUNDS = Number(process.env.ETAG_ROUNDS ?? 1); // More of them search further.

/** With no cache every reply is generated, so its bytes are the truth. */
const args = ['--memory-cache', '0', '--cache-size', '0'];

/** Tiles and chunks on all sides of the origin, each with its square's first corner and side. */
function watchedAround(recipe, lods, ground) {
  const watched = [];
  for (const lod of lods) {
    const step = recipe.spacing * 2 ** lod;
    const add = (path, cells, x, z) =>
      watched.push({
        path,
        lod,
        step,
        side: cells * step,
        corner: [x, z].map((i) => i * cells * step),
      });
    for (const x of [-2, -1, 0])
      for (const z of [-1, 0]) {
        for (const product of TILE_PRODUCTS)
          add(`/tiles/${lod}/${x}/${z}/${product}`, recipe.tile_size, x, z);
        add(`/region/normal.png?lod=${lod}&x=${20 * x}&z=${20 * z}&width=21&height=21`, 20, x, z);
        for (const product of CHUNK_PRODUCTS)
          for (const y of [-1, 0].map((below) => below + Math.round(ground / (32 * step))))
            add(`/chunks/${lod}/${x}/${y}/${z}/${product}`, 32, x, z);
      }
  }
  return watched;
}

/** By their pixels if they are PNGs, since compressed bytes are no part of the promise. */
const differ = (path, a, b) =>
  !a.equals(b) && !(path.includes('.png') && isDeepStrictEqual(decodePng(a), decodePng(b)));

/** Metres on the map from a watched square to some bounds. */
const gapTo = ({ corner, side }, { min, max }) =>
  Math.max(
    ...[0, 2].map((axis, k) => Math.max(corner[k] - max[axis], min[axis] - corner[k] - side)),
  );

for (const [tile_size, lods, share] of [
  [16, [0, 1, 2, 4], 0.3],
  [256, [0, 2], 0.12],
])
  test(`other bytes have another ETag, and far things keep theirs, at ${tile_size}`, async (t) => {
    const daemon = await serveSaved(t, { args });
    const agent = new http.Agent({ keepAlive: true, maxSockets: 2 });
    t.after(() => agent.destroy());
    const recipe = { ...HOLLOW, tile_size };
    const random = seededRandom(tile_size);
    const look = (watched) =>
      Promise.all(watched.map(({ path }) => get(daemon, worldPath('w', path), { agent })));
    await makeWorld(daemon, 'w', recipe);
    const counts = { changed: 0, far: 0 };

    for (let round = 0; round < ROUNDS; round++)
      for (const stroke of everyStroke(random, [0, 0, 0], 0)) {
        // It ends within a few samples of an edge, where a margin that is too small shows.
        const side = Math.sign(random(-1, 1));
        const [x, z] = [side * (stroke.radius + random(-2, 8)), random(-12, 12)];
        const ground = await heightAt(daemon, 'w', x, z);
        const watched = watchedAround(recipe, lods, ground).filter(() => random(0, 1) < share);

        const before = await look(watched);
        const { bounds } = await edit(daemon, 'w', { ...stroke, center: [x, ground, z] });
        (await look(watched)).forEach(({ body, headers }, k) => {
          const { path, lod, step } = watched[k];
          const about = `${path} after ${JSON.stringify([stroke, x, ground, z])}`;
          const gap = gapTo(watched[k], bounds);
          const sharesColumn = tile_size < 32 && /holes|\.json/.test(path);

          if (differ(path, body, before[k].body)) {
            counts.changed++;
            assert.notEqual(headers.etag, before[k].headers.etag, about);
            assert.ok(lod > 0 || sharesColumn || gap <= 0, `outside the bounds: ${about}`);
          } else if (gap > (sharesColumn ? 24 : 4) * step && !path.startsWith('/region')) {
            counts.far++;
            assert.equal(headers.etag, before[k].headers.etag, about);
          }
        });
      }
    assert.ok(counts.changed > 10 && counts.far > 10, JSON.stringify(counts));
  });

test('an edit keeps the ETags of what does not read its target, over a restart too', async (t) => {
  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'w', { ...FLAT, tile_size: 64, objects: HOLLOW.objects });
  const paths = {
    heights: '/tiles/0/0/0/height.f32',
    coarsest: '/tiles/16/0/0/height.f32',
    region: '/region/height.f32?width=30&height=30',
    map: '/map/terrarium/17/65536/65536.png',
    holes: '/tiles/0/0/0/mesh.glb?holes=1',
    objects: '/tiles/0/0/0/objects.json',
    rivers: '/tiles/0/0/0/rivers.json',
    chunk: '/chunks/0/0/0/0/mesh.glb',
    below: '/chunks/0/0/-2/0/mesh.glb',
    far: '/tiles/0/9/9/mesh.glb?holes=1',
  };
  const etags = {};
  async function renewed(server) {
    const names = [];
    for (const [name, path] of Object.entries(paths)) {
      const headers = { 'if-none-match': etags[name] ?? '' };
      const reply = await request(server, worldPath('w', path), { headers });
      if (reply.status !== 304) names.push(name);
      etags[name] = reply.headers.etag;
    }
    return names.join(' ');
  }
  await renewed(daemon);

  const { objects } = await getJson(daemon, worldPath('w', paths.objects));
  for (const [stroke, expected] of [
    [{ brush: 'remove', object: objects[0].id }, 'objects'],
    [dig([16, 10, 16], 4), 'holes objects chunk'],
    [raise(16, 16, 1), 'heights coarsest region map holes objects chunk below'],
  ]) {
    await edit(daemon, 'w', stroke);
    assert.equal(await renewed(daemon), expected);
  }
  await daemon.stop();
  assert.equal(await renewed(await serveSaved(t, { data: daemon.data })), '');
});
