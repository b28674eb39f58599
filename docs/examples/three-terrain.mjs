// A fixed square of glTF tiles, for a three.js scene whose (0, 0, 0) lies at `origin`, a Vector3 in
// the world. To stream a whole world, use `terraind/three`; see ../web.md.
import { open, tileSide } from 'terraind';
import { Group } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

const loader = new GLTFLoader();
const openUrl = (worldUrl) => open(worldUrl, { generate: false, follow: false });

async function tileOf(world, [lod, x, z], origin, options) {
  const glb = await world.get(`tiles/${lod}/${x}/${z}/mesh.glb?${new URLSearchParams(options)}`);
  const tile = (await loader.parseAsync(glb.buffer, '')).scene.getObjectByName('terrain');
  tile.position.sub(origin); // In doubles, so the GPU sees only small numbers.
  return tile;
}

/** `options` are the parameters of mesh.glb, such as {shading: 'flat'}. */
export const loadTile = async (worldUrl, address, origin, options = {}) =>
  tileOf(await openUrl(worldUrl), address, origin, options);

/** The tile that holds the origin, and `reach` more each way. */
export async function loadTerrain(worldUrl, origin, { lod = 0, reach = 1, ...options } = {}) {
  const world = await openUrl(worldUrl);
  const side = tileSide(world.description, lod);
  const [x, z] = [origin.x, origin.z].map((metres) => Math.floor(metres / side));

  const tiles = [];
  for (let dz = -reach; dz <= reach; dz++)
    for (let dx = -reach; dx <= reach; dx++)
      tiles.push(tileOf(world, [lod, x + dx, z + dz], origin, options));
  return new Group().add(...(await Promise.all(tiles)));
}

/** Moves the origin to below the camera. `things` is all else that stands in the world. */
export function recentre(origin, camera, things) {
  const shift = camera.position.clone().setY(0);
  origin.add(shift);
  for (const thing of [camera, ...things]) thing.position.sub(shift);
}
