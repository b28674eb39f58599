// Keeps the ground in a Rapier world wherever something may touch it, with its caves and edits.
import RAPIER from '@dimforge/rapier3d-compat';

const PLAYER_RADIUS = 300; // Metres. Players move fast, and shoot far.
const OBJECT_RADIUS = 20;
const SLACK = 50; // A tile stays this much longer, so that pacing on a border reloads nothing.
const CHUNK_CELLS = 32;
const STACK_HEIGHT = 5; // Rising ground carries up what is this near, so that stacks stay stacked.
const RAY_LENGTH = 1e5;
const RAY_STEP = 0.01; // Past a surface, so that the next ray does not meet it again.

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
  if (reply.status < 400) return reply;
  const problem = await reply.json().catch(() => null); // A proxy's errors are not JSON.
  const error = new Error(problem?.detail ?? `${url} gave ${reply.status}`);
  throw Object.assign(error, { status: reply.status });
}

const fetchJson = async (url) => (await fetchOk(url)).json();

/**
 * The height of the next surface straight up (1) or down (-1) from a point, or NaN.
 * @param {RAPIER.Collider[]} colliders @param {RAPIER.Vector} from @param {1 | -1} way
 */
function nextSurface(colliders, from, way) {
  const ray = new RAPIER.Ray(from, { x: 0, y: way, z: 0 });
  const hits = colliders.map((c) => c.castRay(ray, RAY_LENGTH, false)).filter((at) => at >= 0);
  return hits.length ? from.y + way * Math.min(...hits) : NaN;
}

/**
 * The height of the floor under a point in the air, or over one in the ground.
 * @param {RAPIER.Collider[]} colliders @param {RAPIER.Vector} point
 */
function floorHeight(colliders, point) {
  // From inside the ground, the way to the sky crosses an odd number of surfaces.
  const above = [];
  for (let y = nextSurface(colliders, point, 1); !Number.isNaN(y); ) {
    above.push(y);
    y = nextSurface(colliders, { x: point.x, y: y + RAY_STEP, z: point.z }, 1);
  }
  return above.length % 2 ? above[0] : nextSurface(colliders, point, -1);
}

export class Ground {
  /** By "x/z", the pieces of each loaded tile: its surface and chunks, as {etag, body} by path. */
  tiles = new Map();

  /** By body, how high it was above ground that is being replaced. */
  #clearances = new Map();

  /** `origin` is where the physics' (0, 0, 0) lies in the world. `error` is that of collider.glb. */
  static async open(physics, worldUrl, { origin = { x: 0, z: 0 }, error = 0.05 } = {}) {
    const ground = Object.assign(new Ground(), { physics, worldUrl, origin, error });
    await ground.#reload();
    return ground;
  }

  /** Takes the positions of players and of loose objects. Let one call end before the next. */
  async update(players, objects) {
    const within = (slack) =>
      new Set([
        ...players.flatMap((at) => this.#tilesNear(at, PLAYER_RADIUS + slack)),
        ...objects.flatMap((at) => this.#tilesNear(at, OBJECT_RADIUS + slack)),
      ]);

    const kept = within(SLACK);
    for (const name of this.tiles.keys()) if (!kept.has(name)) this.#drop(name);
    try {
      await this.#followEdits();
    } catch (error) {
      if (error.status !== 410) throw error;
      await this.#reload(); // The world was made anew, or restored from a backup.
    }
    for (const name of within(0)) if (!this.tiles.has(name)) await this.#load(name);
    this.#clearances.clear();
  }

  /** Takes the world as it is now, whatever its history. */
  async #reload() {
    const { name, tile_size, spacing, cursor, version } = await fetchJson(this.worldUrl);
    const [side, chunkSide] = [tile_size * spacing, CHUNK_CELLS * spacing];
    if (side !== this.side || chunkSide !== this.chunkSide) {
      for (const tile of this.tiles.keys()) this.#noteClearances(tile);
      for (const tile of this.tiles.keys()) this.#drop(tile);
    }
    // With its version in the URL, a proxy may keep a seed world's replies for good.
    Object.assign(this, { side, chunkSide, version: name.includes(':') ? version : undefined });
    for (const tile of this.tiles.keys()) await this.#load(tile);
    this.cursor = cursor; // Last, so that a reload which fails is tried again.
  }

  /** @param {string} path */
  #url(path) {
    const url = new URL(`${this.worldUrl}/${path}`);
    if (this.version) url.searchParams.set('v', this.version);
    return url;
  }

  /** @param {string} name */
  #drop(name) {
    for (const { body } of this.tiles.get(name).values()) this.physics.removeRigidBody(body);
    this.tiles.delete(name);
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
    const { chunks } = await fetchJson(this.#url(`tiles/0/${name}/chunks.json`));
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
      const reply = await fetchOk(this.#url(path), headers);
      if (reply.status !== 304)
        changed.set(path, { etag: reply.headers.get('etag'), file: await reply.arrayBuffer() });
    }

    // Nothing is awaited from here on, so no step of the physics finds a hole without its chunks.
    if (changed.size && this.tiles.has(name)) this.#noteClearances(name);
    for (const [path, { body }] of pieces)
      if (changed.has(path) || !corners.has(path)) {
        this.physics.removeRigidBody(body);
        pieces.delete(path);
      }
    for (const [path, { etag, file }] of changed)
      pieces.set(path, { etag, body: this.#createBody(file, corners.get(path)) });
    this.tiles.set(name, pieces);
    if (this.#clearances.size) this.#liftBodies(name);
  }

  /** Each movable body over or under a tile, with the height of its floor. @param {string} name */
  #bodiesAt(name) {
    const colliders = [...this.tiles.get(name).values()].flatMap(({ body }) =>
      Array.from({ length: body.numColliders() }, (_, k) => body.collider(k)),
    );
    return this.physics.bodies
      .getAll()
      .filter((body) => !body.isFixed() && this.#tilesNear(body.worldCom(), 0).includes(name))
      .map((body) => ({ body, floor: floorHeight(colliders, body.worldCom()) }));
  }

  /** A body that is in the ground already is meant to be. @param {string} name */
  #noteClearances(name) {
    for (const { body, floor } of this.#bodiesAt(name)) {
      const clearance = body.worldCom().y - floor;
      if (clearance >= 0) this.#clearances.set(body, Math.min(clearance, STACK_HEIGHT));
    }
  }

  /**
   * A mesh has no inside, so a body that new ground covers would fall for ever. This puts it as
   * high above the new floor as it was above the old one.
   * @param {string} name
   */
  #liftBodies(name) {
    for (const { body, floor } of this.#bodiesAt(name)) {
      if (!this.#clearances.has(body)) continue;
      const rise = floor + this.#clearances.get(body) - body.worldCom().y;
      const { x, y, z } = body.translation();
      if (rise > 0) body.setTranslation({ x, y: y + rise, z }, true);
      this.#clearances.delete(body);
    }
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
