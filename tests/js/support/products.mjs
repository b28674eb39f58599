// Paths that between them have every product.
import assert from 'node:assert/strict';
import { get } from '../../e2e/support/http.mjs';
import { hashOf, worldPath } from '../../e2e/support/saved.mjs';
import { PRODUCTS } from '../../e2e/support/tiles.mjs';

const OF_TILES = [...PRODUCTS, 'mesh.bin?holes=1', 'collider.glb?error=0', 'chunks.json',
  'height.png?step=auto', 'mesh.glb?uvs=0&weights=0'];
const OF_CHUNKS = ['mesh.glb', 'collider.glb', 'mesh.bin', 'density.f32'];

export const EVERY_PRODUCT = [
  ...['0/0/0', '2/-1/-1'].flatMap((tile) => OF_TILES.map((product) => `tiles/${tile}/${product}`)),
  ...['0/0/0/0', '1/-1/-1/0'].flatMap((at) =>
    OF_CHUNKS.map((product) => `chunks/${at}/${product}`),
  ),
  'region/height.png?x=-20&z=-20&width=41&height=37&min=auto&max=auto',
  'point?x=1.25&z=-2.5',
];

export const hashOfBytes = (bytes) => hashOf(Buffer.from(bytes));

async function hashesOf(bytesAt) {
  const entry = async (path) => [path, hashOfBytes(await bytesAt(path))];
  return Object.fromEntries(await Promise.all(EVERY_PRODUCT.map(entry)));
}

export const worldHashes = (world) => hashesOf((path) => world.get(path));

export const daemonHashes = (daemon, name) =>
  hashesOf(async (path) => (await get(daemon, worldPath(name, `/${path}`))).body);

export async function assertSameProducts(world, daemon, name) {
  assert.deepEqual(await worldHashes(world), await daemonHashes(daemon, name));
}
