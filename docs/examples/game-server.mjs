// Keeps the ground in a Rapier world wherever something may touch it.
import RAPIER from '@dimforge/rapier3d-compat';

const PLAYER_RADIUS = 300; // Metres. Players move fast, and shoot far.
const OBJECT_RADIUS = 20;
const SLACK = 50; // A tile stays this much longer, so that pacing on a border reloads nothing.

/** The positions and indices of each primitive of a collider.glb. */
function readCollider(file) {
  const jsonSize = new DataView(file).getUint32(12, true);
  const gltf = JSON.parse(new TextDecoder().decode(new Uint8Array(file, 20, jsonSize)));
  const read = (Type, accessor) => {
    const { byteOffset, byteLength } = gltf.bufferViews[gltf.accessors[accessor].bufferView];
    return new Type(file, 28 + jsonSize + byteOffset, byteLength / Type.BYTES_PER_ELEMENT);
  };
  return (gltf.meshes?.[0].primitives ?? []).map(({ attributes, indices }) => [
    read(Float32Array, attributes.POSITION),
    Uint32Array.from(read(Uint16Array, indices)),
  ]);
}

async function fetchOk(url) {
  const reply = await fetch(url);
  if (!reply.ok) throw new Error((await reply.json()).detail);
  return reply;
}

export class Ground {
  /** The fixed body of each loaded tile, by "x/z". */
  tiles = new Map();

  /** `origin` is where the physics' (0, 0, 0) lies in the world. `error` is that of collider.glb. */
  static async open(physics, worldUrl, { origin = { x: 0, z: 0 }, error = 0.05 } = {}) {
    const world = await (await fetchOk(worldUrl)).json();
    const side = world.tile_size * world.spacing;
    return Object.assign(new Ground(), { physics, worldUrl, origin, error, side });
  }

  /** Takes the positions of players and of loose objects. Let one call end before the next. */
  async update(players, objects) {
    const within = (slack) =>
      new Set([
        ...players.flatMap((at) => this.#tilesNear(at, PLAYER_RADIUS + slack)),
        ...objects.flatMap((at) => this.#tilesNear(at, OBJECT_RADIUS + slack)),
      ]);

    const kept = within(SLACK);
    for (const [name, body] of this.tiles)
      if (!kept.has(name)) {
        this.physics.removeRigidBody(body);
        this.tiles.delete(name);
      }
    for (const name of within(0)) if (!this.tiles.has(name)) await this.#load(name);
  }

  #tilesNear(at, radius) {
    const [x, z, reach] = [at.x + this.origin.x, at.z + this.origin.z, radius].map(
      (metres) => metres / this.side,
    );
    const gap = (place, tile) => Math.max(tile - place, 0, place - tile - 1);
    const names = [];
    for (let j = Math.floor(z - reach); j <= z + reach; j++)
      for (let i = Math.floor(x - reach); i <= x + reach; i++)
        if (Math.hypot(gap(x, i), gap(z, j)) <= reach) names.push(`${i}/${j}`);
    return names;
  }

  async #load(name) {
    const reply = await fetchOk(
      `${this.worldUrl}/tiles/0/${name}/collider.glb?error=${this.error}`,
    );
    const parts = readCollider(await reply.arrayBuffer());
    const [x, z] = name.split('/').map((index) => index * this.side);
    const body = this.physics.createRigidBody(
      RAPIER.RigidBodyDesc.fixed().setTranslation(x - this.origin.x, 0, z - this.origin.z),
    );
    // Not with FIX_INTERNAL_EDGES, which lets a ball through if it lands exactly on a seam.
    for (const [positions, indices] of parts)
      this.physics.createCollider(RAPIER.ColliderDesc.trimesh(positions, indices), body);
    this.tiles.set(name, body);
  }
}
