// The shapes of what goes in and comes out. The daemon's manual describes its JSON in full.

/** @typedef {[number, number, number]} Vec3 In metres: +X is east, +Y up and +Z south. */
/** @typedef {{min: Vec3, max: Vec3}} Bounds */
/** @typedef {{x: number, z: number, radius: number}} Area A circle of ground, in metres. */
/** @typedef {{lod: number, x: number, z: number}} Tile */

/**
 * @typedef {object} Description
 * @property {number} tile_size
 * @property {number} spacing
 * @property {number} max_lod
 * @property {[number, number]} range
 * @property {number} sea_level
 * @property {{name: string, color: string}[]} materials
 * @property {{kind: string, radius: number, variants: string[]}[]} objects
 * @property {Vec3} spawn
 * @property {[number, number]} spawn_facing
 * @property {{ name: string }[]} biomes
 * @property {number} revision
 * @property {string} [seed] A saved world shows this and the next two only with the token.
 * @property {object} [recipe]
 * @property {string} [fingerprint]
 * @property {string} [name] Only a daemon gives this and the next two.
 * @property {string} [version]
 * @property {string} [cursor]
 */

/**
 * @typedef {object} Reply
 * @property {Uint8Array<ArrayBuffer>} bytes
 * @property {string} mediaType
 * @property {number | null} revision Of the world that it shows, where that is stated.
 * @property {[number, number] | null} heightRange The heights of levels 0 and 65535.
 */

/**
 * @typedef {object} Point
 * @property {number} height
 * @property {Vec3} normal
 * @property {number[]} weights One for each material.
 * @property {number | null} water The water's level, or null where the ground is dry.
 * @property {string} material The name of the strongest.
 * @property {string | null} biome The name of the strongest, or null in a world without biomes.
 * @property {number} slope In degrees.
 * @property {number} temperature In degrees Celsius.
 * @property {number} moisture From 0 to 1.
 */

/**
 * @typedef {object} Ray
 * @property {ArrayLike<number>} origin
 * @property {ArrayLike<number>} direction
 * @property {number} [max_distance] By default 10,000 m.
 */

/** @typedef {{position: Vec3, normal: Vec3, distance: number}} Hit */

/**
 * @typedef {object} FindQuery
 * @property {'peak' | 'flat' | 'river_mouth' | 'lake' | 'coast' | 'biome' | 'object'} kind
 * @property {number} [x]
 * @property {number} [z]
 * @property {number} [radius] By default 20,000 m.
 * @property {number} [count] By default 10.
 * @property {number} [separation] The least metres between two places.
 * @property {number} [prominence] Of a peak.
 * @property {number} [size] Of a flat site, as is the next.
 * @property {number} [max_slope] In degrees.
 * @property {number} [min_width] Of a river's mouth.
 * @property {string} [name] Of the biome, or of the kind of object.
 * @property {boolean} [under_water] Of a biome.
 */

/** @typedef {{position: Vec3, distance: number, width?: number, id?: string}} Place */

/**
 * @typedef {object} RouteQuery
 * @property {ArrayLike<number>} from As [x, z], or as a position, whose y is ignored.
 * @property {ArrayLike<number>} to
 * @property {number} [max_grade] By default 0.1.
 * @property {number} [max_earthwork] By default 30 m.
 */

/**
 * @typedef {object} PlacedObject
 * @property {string} id
 * @property {string} kind
 * @property {string} [variant]
 * @property {Vec3} position
 * @property {number} yaw
 * @property {number} scale
 * @property {number} radius
 * @property {true} [placed] The `place` brush planted it.
 */

/** @typedef {{brush: string, [key: string]: unknown}} Edit See the brush reference. */
/** @typedef {{revisions: number[], author?: string} | {author: string, since: number}} Undo */
/** @typedef {'edits' | 'undo'} RevisionKind */

/**
 * @typedef {object} EditReply
 * @property {number} revision
 * @property {Bounds} bounds
 * @property {string[]} removed The ids of the objects that stood until this batch took them.
 * @property {string[]} placed The id of the object of each `place`, in order.
 * @property {number[]} unchanged The indices of the edits that changed nothing.
 * @property {number[]} [undone] Of an undo: the revisions that it took back,
 * @property {{revision: number, detail?: string}[]} [skipped] and those that no longer apply.
 */

/**
 * @typedef {object} Change
 * @property {number} revision
 * @property {'surface' | 'volume' | 'objects'} target
 * @property {Bounds} bounds
 * @property {string[]} removed The ids of objects.
 * @property {true} [objects] Only the objects there have changed.
 * @property {true} [everywhere] A world that meets this one is reset instead.
 * @property {string | null} [author] These two come only to a client with a token.
 * @property {string | null} [time]
 */

/**
 * What a world's token may do. It has no limit that is left out.
 * @typedef {object} TokenRequest
 * @property {string} author The name that its batches bear.
 * @property {{min: [number, number], max: [number, number]}} [area] Its corners, as [x, z].
 * @property {number} [max_radius]
 * @property {number} [edits_per_minute]
 * @property {number} [expires_in] Seconds from now.
 * @property {boolean} [sees_seed] By default it does not, and so its world fetches the ground.
 */

/**
 * @typedef {Omit<TokenRequest, 'expires_in'>
 *   & {id: string, created_at: string, expires_at?: string}} TokenInfo
 */

/**
 * @typedef {object} Options
 * @property {string} [token] The daemon's or the world's. If it sees the seed, a saved world is
 *   generated here.
 * @property {number} [workers] How many threads answer `get` and the queries. By default none.
 * @property {number} [memoryMib] Working space and caches, for each thread. By default 64.
 * @property {boolean} [generate] False fetches all of a daemon's world, and loads no WebAssembly.
 * @property {boolean} [follow] False learns of a saved world's edits only in `sync` and `edit`.
 * @property {number} [retrySeconds] How long a call waits for a busy or absent daemon. By default
 *   30.
 * @property {string | URL | BufferSource | WebAssembly.Module} [wasm] terraind.wasm, or where it
 *   is.
 * @property {string | URL} [workerUrl] Where the module `terraind/worker` is.
 */

export {};
