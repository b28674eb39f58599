// Tiles for a three.js scene whose (0, 0, 0) lies at `origin`, a Vector3 in the world.
import { Group } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

const loader = new GLTFLoader();

/** `options` are the parameters of mesh.glb, such as {shading: 'flat'}. */
export async function loadTile(worldUrl, [lod, x, z], origin, options = {}) {
  const query = new URLSearchParams(options);
  const reply = await fetch(`${worldUrl}/tiles/${lod}/${x}/${z}/mesh.glb?${query}`);
  if (!reply.ok) throw new Error((await reply.json()).detail);

  const { scene } = await loader.parseAsync(await reply.arrayBuffer(), '');
  const tile = scene.getObjectByName('terrain');
  tile.position.sub(origin); // In doubles, so the GPU sees only small numbers.
  return tile;
}

/** The tile that holds the origin, and `reach` more each way. */
export async function loadTerrain(worldUrl, origin, { lod = 0, reach = 1, ...options } = {}) {
  const world = await (await fetch(worldUrl)).json();
  const side = world.tile_size * world.spacing * 2 ** lod;
  const [x, z] = [origin.x, origin.z].map((metres) => Math.floor(metres / side));

  const tiles = [];
  for (let dz = -reach; dz <= reach; dz++)
    for (let dx = -reach; dx <= reach; dx++)
      tiles.push(loadTile(worldUrl, [lod, x + dx, z + dz], origin, options));
  return new Group().add(...(await Promise.all(tiles)));
}

/** Moves the origin to below the camera. `things` is all else that stands in the world. */
export function recentre(origin, camera, things) {
  const shift = camera.position.clone().setY(0);
  origin.add(shift);
  for (const thing of [camera, ...things]) thing.position.sub(shift);
}
