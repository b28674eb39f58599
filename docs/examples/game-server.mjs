// Keeps the ground in a Rapier world wherever something may touch it, with its caves and edits.
import RAPIER from '@dimforge/rapier3d-compat';

const PLAYER_RADIUS = 300; // Metres. Players move fast, and shoot far.
const OBJECT_RADIUS = 20;
const SLACK = 50; // A tile stays this much longer, so that pacing on a border reloads nothing.
const CHUNK_CELLS = 32;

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

async function fetchOk(url, headers) {
  const reply = await fetch(url, { headers });
  if (reply.status >= 400) throw new Error((await reply.json()).detail);
  return reply;
}

const fetchJson = async (url) => (await fetchOk(url)).json();

export class Ground {
  /** By "x/z", the pieces of each loaded tile: its surface and chunks, as {etag, body} by path. */
  tiles = new Map();

  /** `origin` is where the physics' (0, 0, 0) lies in the world. `error` is that of collider.glb. */
  static async open(physics, worldUrl, { origin = { x: 0, z: 0 }, error = 0.05 } = {}) {
    const { tile_size, spacing, cursor } = await fetchJson(worldUrl);
    const sizes = { side: tile_size * spacing, chunkSide: CHUNK_CELLS * spacing };
    return Object.assign(new Ground(), { physics, worldUrl, origin, error, cursor }, sizes);
  }

  /** Takes the positions of players and of loose objects. Let one call end before the next. */
  async update(players, objects) {
    const within = (slack) =>
      new Set([
        ...players.flatMap((at) => this.#tilesNear(at, PLAYER_RADIUS + slack)),
        ...objects.flatMap((at) => this.#tilesNear(at, OBJECT_RADIUS + slack)),
      ]);

    const kept = within(SLACK);
    for (const [name, pieces] of this.tiles)
      if (!kept.has(name)) {
        for (const { body } of pieces.values()) this.physics.removeRigidBody(body);
        this.tiles.delete(name);
      }
    await this.#followEdits();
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

  async #followEdits() {
    let page;
    do {
      page = await fetchJson(`${this.worldUrl}/changes?cursor=${this.cursor}`);
      const strokes = page.changes.filter(({ target }) => target !== 'objects');
      for (const name of this.tiles.keys())
        if (strokes.some(({ bounds }) => this.#touches(name, bounds))) await this.#load(name);
      this.cursor = page.cursor;
    } while (page.more);
  }

  /** Tiles that are narrower than a chunk share their holes, so they count as wide as one. */
  #touches(name, { min, max }) {
    const width = Math.max(this.side, this.chunkSide);
    const [x, z] = name.split('/').map((index) => Math.floor((index * this.side) / width) * width);
    return min[0] <= x + width && max[0] >= x && min[2] <= z + width && max[2] >= z;
  }

  /** Loads a tile, or rebuilds those of its pieces whose ETags have changed. */
  async #load(name) {
    const [x, z] = name.split('/').map((index) => index * this.side);
    const { chunks } = await fetchJson(`${this.worldUrl}/tiles/0/${name}/chunks.json`);
    const corners = new Map([
      [`tiles/0/${name}/collider.glb?holes=1&error=${this.error}`, [x, 0, z]],
      ...chunks.map((chunk) => [
        `chunks/0/${chunk.join('/')}/collider.glb`,
        chunk.map((index) => index * this.chunkSide),
      ]),
    ]);

    const pieces = this.tiles.get(name) ?? new Map();
    const changed = new Map();
    for (const path of corners.keys()) {
      const headers = pieces.has(path) ? { 'if-none-match': pieces.get(path).etag } : {};
      const reply = await fetchOk(`${this.worldUrl}/${path}`, headers);
      if (reply.status !== 304)
        changed.set(path, { etag: reply.headers.get('etag'), file: await reply.arrayBuffer() });
    }

    // Nothing is awaited from here on, so no step of the physics finds a hole without its chunks.
    for (const [path, { body }] of pieces)
      if (changed.has(path) || !corners.has(path)) {
        this.physics.removeRigidBody(body);
        pieces.delete(path);
      }
    for (const [path, { etag, file }] of changed)
      pieces.set(path, { etag, body: this.#createBody(file, corners.get(path)) });
    this.tiles.set(name, pieces);
  }

  #createBody(file, [x, y, z]) {
    const body = this.physics.createRigidBody(
      RAPIER.RigidBodyDesc.fixed().setTranslation(x - this.origin.x, y, z - this.origin.z),
    );
    // Not with FIX_INTERNAL_EDGES, which lets a ball through if it lands exactly on a seam.
    for (const [positions, indices] of readCollider(file))
      this.physics.createCollider(RAPIER.ColliderDesc.trimesh(positions, indices), body);
    return body;
  }
}
