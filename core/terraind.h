/*
 * terraind.h: the terrain generator as a library.
 *
 * A recipe and a seed give an endless world, which is the same to the bit here, in the daemon and
 * in the npm package, on every machine and in every release.
 *
 *     terraind_world *world;
 *     terraind_error error;
 *     if (terraind_open(&world, "earth", "42", NULL, &error) != TERRAIND_OK)
 *         return puts(error.message), 1;
 *     printf("%g m\n", terraind_height(world, 10.5, -3));
 *     terraind_close(world);
 *
 * Space: units are metres, +X is east, +Y up and +Z south. At level of detail `lod`, from 0 to 16,
 * sample (i, j) lies at x = i * s and z = j * s, where s = spacing * 2^lod. Tile (lod, x, z) holds
 * the samples from x * tile_size to (x + 1) * tile_size, and likewise in z.
 *
 * Errors: a function that can fail returns a status. If that is not TERRAIND_OK, and `error` is not
 * NULL, it has written there the message that the daemon would give. The library never aborts,
 * prints, opens a file or starts a thread.
 *
 * Threads: any number may call any of these functions on one world at once, except terraind_close.
 * Each call sees a batch of edits wholly or not at all.
 *
 * Your locale, rounding mode and flushing to zero change no result: each call sets them aside.
 *
 * Texts are UTF-8, and end with a NUL unless they come with a size. Pointers are not NULL unless a
 * comment allows it, and none is kept after a call has returned.
 */
#ifndef TERRAIND_H
#define TERRAIND_H

#include <stddef.h>
#include <stdint.h>

#define TERRAIND_VERSION "0.2.0"

/* On Windows, define TERRAIND_DLL to use the DLL without an import stub for each call. */
#ifndef TERRAIND_API
#if defined _WIN32 && defined TERRAIND_DLL
#define TERRAIND_API __declspec(dllimport)
#elif defined __GNUC__ && !defined _WIN32
#define TERRAIND_API __attribute__((visibility("default")))
#else
#define TERRAIND_API
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Results ----------------------------------------------------------------------------------
 */

typedef enum terraind_status {
    TERRAIND_OK = 0,
    TERRAIND_INVALID = 1,    /* An argument, recipe, path or edit is wrong. */
    TERRAIND_NOT_FOUND = 2,  /* There is no such recipe, path or product. */
    TERRAIND_TOO_COSTLY = 3, /* It needs more work or working memory than one call may use. */
    TERRAIND_NO_MEMORY = 4,
    TERRAIND_NO_ROOM = 5,   /* The caller's arrays are too short. The counts say what is needed. */
    TERRAIND_NOT_LOADED = 6 /* A replica does not hold the edits of that place yet. */
} terraind_status;

typedef struct terraind_error {
    char message[640];
} terraind_error;

/* Bytes that the library has allocated. After a failure it is zeroed. */
typedef struct terraind_bytes {
    uint8_t *data; /* A NUL follows the last byte, so JSON can be used as a string. */
    size_t size;
    const char *media_type; /* Lasts for ever. */
    float height_range[2];  /* The heights of levels 0 and 65535, if it holds such levels. */
} terraind_bytes;

/* Frees the data, and zeroes the struct. Freeing a zeroed one does nothing. */
TERRAIND_API void terraind_free(terraind_bytes *bytes);

/* The version of the library that is running, which may be newer than TERRAIND_VERSION. */
TERRAIND_API const char *terraind_version(void);

/* ---- Worlds -----------------------------------------------------------------------------------
 */

typedef struct terraind_world terraind_world;

/* Zero means the default, for each member. */
typedef struct terraind_options {
    /* How many calls can run at once; further ones wait. By default 4. */
    uint32_t threads;

    /* The working space and caches of all those threads, in MiB: at least 16. It never changes a
     * value, and only what is used becomes resident. By default 64 for each thread, which is enough
     * for any product. With less, large ones may be TERRAIND_TOO_COSTLY, and with under 16 for
     * each, fewer threads run. The recipe, the edits and the bytes that you are given come on top.
     */
    uint32_t memory_mib;
} terraind_options;

/* `recipe` is the name of a built-in recipe, or else a recipe's JSON, whose images are PNG data:
 * URIs. `seed` is 1 to 64 of A-Z a-z 0-9 _ -. `options` may be NULL. On failure *world is NULL. */
TERRAIND_API terraind_status terraind_open(terraind_world **world, const char *recipe,
                                           const char *seed, const terraind_options *options,
                                           terraind_error *error);

/* Accepts NULL. */
TERRAIND_API void terraind_close(terraind_world *world);

typedef struct terraind_info {
    double spacing;
    int64_t revision; /* How many batches of edits it has had. */
    int32_t tile_size;
    float sea_level;
    float range[2];       /* Every height lies within it. */
    char fingerprint[33]; /* Equal for equal worlds, edits aside. */
} terraind_info;

/* The path "" gives the whole description, with materials, kinds of object and a spawn. */
TERRAIND_API void terraind_describe(terraind_world *world, terraind_info *info);

/* ---- Any product, by its path -----------------------------------------------------------------
 */

/* What the daemon gives for GET /v1/worlds/{world}/{path}, such as "tiles/0/-3/7/mesh.glb?error=1",
 * "chunks/0/0/3/0/density.f32" or "region/height.png?width=505&height=505". Decoded values are
 * exactly the daemon's. Compressed bytes may differ. TileJSON and the feed are the daemon's alone.
 */
TERRAIND_API terraind_status terraind_get(terraind_world *world, const char *path,
                                          terraind_bytes *out, terraind_error *error);

/* That includes the searches: "find?kind=flat&x=0&z=0" gives the nearest places of a kind, and
 * "route?from=0,0&to=900,400" a road's course, or TERRAIND_TOO_COSTLY if there is no way. */

/* The same as terraind_get for a POST of JSON to "points" or "raycasts". */
TERRAIND_API terraind_status terraind_post(terraind_world *world, const char *path,
                                           const char *json, terraind_bytes *out,
                                           terraind_error *error);

/* ---- The ground, in your own arrays -----------------------------------------------------------
 */

/* The height of lod 0's ground. Near an earlier place it comes from a cache, and is cheap enough
 * for every body on every tick. NaN where terraind_points would fail, which tells why. */
TERRAIND_API float terraind_height(terraind_world *world, double x, double z);

/* Fills width * height samples from sample (i, j) of a lod: west to east, the north row first. */
TERRAIND_API terraind_status terraind_heights(terraind_world *world, float *heights, int32_t lod,
                                              int64_t i, int64_t j, int32_t width, int32_t height,
                                              terraind_error *error);

typedef struct terraind_mesh {
    /* You set these. `normals` and `colors` may be NULL. */
    float *positions;  /* x, y and z of each vertex, from the origin. */
    float *normals;    /* Three to a vertex. */
    uint8_t *colors;   /* sRGB and an alpha of 255: four to a vertex. */
    uint32_t *indices; /* Three to a triangle, counter-clockwise from the air. */
    uint32_t max_vertices, max_indices;

    /* The library sets these, even for TERRAIND_NO_ROOM. */
    uint32_t vertex_count, index_count;
    uint32_t surface_index_count; /* Later indices are the skirt's, which a collider leaves out. */
    double origin[3];
} terraind_mesh;

/* The mesh that terraind_get gives for that path, such as "tiles/0/-3/7/mesh.glb?error=1&holes=1"
 * or "chunks/0/0/3/0/collider.glb". A collider has no normals or colours. A smooth tile never needs
 * more than (tile_size + 3)^2 vertices, and six indices for each. */
TERRAIND_API terraind_status terraind_fill_mesh(terraind_world *world, terraind_mesh *mesh,
                                                const char *path, terraind_error *error);

/* ---- Points, rays and objects -----------------------------------------------------------------
 */

#define TERRAIND_MAX_MATERIALS 16

typedef struct terraind_point {
    float height;
    float water; /* The water's level, or NaN where the ground is dry. */
    float normal[3];
    float slope;                           /* In degrees. */
    float temperature;                     /* In degrees Celsius. */
    float moisture;                        /* From 0 to 1. */
    float weights[TERRAIND_MAX_MATERIALS]; /* They sum to 1. Those past the world's are 0. */
    const char *material; /* The strongest. These two names last until the world is closed. */
    const char *biome;    /* NULL in a world without biomes. */
} terraind_point;

/* `places` holds the x and z of each. Near places share their work, whatever their order. */
TERRAIND_API terraind_status terraind_points(terraind_world *world, terraind_point *points,
                                             const double *places, size_t count,
                                             terraind_error *error);

typedef struct terraind_ray {
    double origin[3];
    double direction[3]; /* Of any length but 0. */
    double max_distance; /* Up to 100 km, or 0 for 10 km. The cost grows with it. */
} terraind_ray;

typedef struct terraind_hit {
    double distance; /* NaN if the ray met nothing. */
    double position[3];
    double normal[3]; /* The triangle's own, towards the air. */
} terraind_hit;

/* A ray meets the ground and caves from either side, and passes through water and objects. */
TERRAIND_API terraind_status terraind_raycast(terraind_world *world, terraind_hit *hits,
                                              const terraind_ray *rays, size_t count,
                                              terraind_error *error);

typedef struct terraind_object {
    double position[3];  /* From the world's origin. */
    const char *kind;    /* These two last until the world is closed. */
    const char *variant; /* NULL if its kind has none. */
    float yaw, scale, radius;
    char id[52]; /* For the `remove` brush. */
} terraind_object;

/* The trees and rocks of a tile of lod 0 to 4. *count gets their number, even for TERRAIND_NO_ROOM.
 * With a capacity of 0, `objects` may be NULL. */
TERRAIND_API terraind_status terraind_objects(terraind_world *world, terraind_object *objects,
                                              size_t capacity, size_t *count, int32_t lod,
                                              int64_t x, int64_t z, terraind_error *error);

/* ---- Editing and saving -----------------------------------------------------------------------
 */

/* Applies a batch, {"edits": [...]}, in memory: all of it, or none. Other threads read on while it
 * is worked out. `reply`, which may be NULL, gets the daemon's reply and "changes", which lists
 * what each stroke reached, as the daemon's feed of changes does. */
TERRAIND_API terraind_status terraind_edit(terraind_world *world, const char *json,
                                           terraind_bytes *reply, terraind_error *error);

/* Takes batches back: {"revisions": [...]}, or {"author": "...", "since": 0}. That is a new
 * revision, which is replied to as a batch is, and to undo it is to redo. */
TERRAIND_API terraind_status terraind_undo(terraind_world *world, const char *json,
                                           terraind_bytes *reply, terraind_error *error);

/* The recipe, the seed and every batch, in the format of the daemon's exports. */
TERRAIND_API terraind_status terraind_export(terraind_world *world, terraind_bytes *out,
                                             terraind_error *error);

/* Opens the world of an export, the daemon's or the library's. One that is cut short is refused. */
TERRAIND_API terraind_status terraind_import(terraind_world **world, const void *data, size_t size,
                                             const terraind_options *options,
                                             terraind_error *error);

/* ---- Following a daemon's saved world ---------------------------------------------------------
 */

/* A replica generates the ground itself, and is sent only the edited blocks of the places that it
 * needs. It is always exactly the daemon's world at one revision. You do the networking:
 *
 *   1. Call terraind_replica_request, and POST that to /v1/worlds/{world}/blocks with the token.
 *   2. Give the reply to terraind_replica_update.
 *
 * Do both when a call gives TERRAIND_NOT_LOADED, and then call again; after terraind_replica_want;
 * and when /v1/worlds/{world}/changes tells of an edit. Have one such request under way at a time.
 * A 410 means that the world has another history or recipe now: open a new replica. A replica
 * cannot be edited or exported. */

/* `description` is the JSON of GET /v1/worlds/{world}, fetched with a token that sees the seed. */
TERRAIND_API terraind_status terraind_replica_open(terraind_world **world, const char *description,
                                                   const terraind_options *options,
                                                   terraind_error *error);

/* Notes that lod 0 will be needed within `radius` of a place, which is up to 6,144 samples.
 * TERRAIND_OK if it holds all of that, and otherwise TERRAIND_NOT_LOADED: a large area takes
 * several requests. An update may forget the places that were not needed for longest, or all of
 * them after a long absence, so call this again after each. */
TERRAIND_API terraind_status terraind_replica_want(terraind_world *world, double x, double z,
                                                   double radius, terraind_error *error);

TERRAIND_API terraind_status terraind_replica_request(terraind_world *world, terraind_bytes *body,
                                                      terraind_error *error);

TERRAIND_API terraind_status terraind_replica_update(terraind_world *world, const void *reply,
                                                     size_t size, terraind_error *error);

#ifdef __cplusplus
}
#endif
#endif
