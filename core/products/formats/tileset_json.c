#include "core/products/formats/tileset_json.h"

#include <inttypes.h>

#define ROOT_REACH (1 << 18) /* In lod-0 samples, each way from the origin. */
#define LEVELS_PER_FILE 3

/* In samples of the tile's lod, which lacks what is smaller than two of them. At the 16 pixels of
 * error that clients allow by default, a cell is then at most 8 pixels wide. */
#define GEOMETRIC_ERROR 2

typedef struct {
    const world *wd;
    const char *to_folder; /* The way from this file to 3d/. */
    const char *query;
    buffer *out;
} writer;

/* A tile by its indices. */
typedef struct {
    int lod;
    int64_t x, z;
} node;

static double side_m(const world *wd, int lod)
{
    return wd->recipe->tile_size * world_spacing(wd, lod);
}

static double error_m(const world *wd, int lod)
{
    return GEOMETRIC_ERROR * world_spacing(wd, lod);
}

/* A box for `across` by `across` tiles from `first`. It spans the world's range and a skirt, since
 * a tile's own heights say nothing sure of finer lods or later edits. Tilesets are Z-up: our
 * (x, y, z) is their (x, -z, y). */
static void write_bounds(const writer *t, node first, int across)
{
    interval range = t->wd->recipe->range;
    double side = side_m(t->wd, first.lod), half = across * side / 2;
    double bottom = range.min - world_spacing(t->wd, first.lod), top = range.max;
    buffer_printf(t->out,
                  "\"boundingVolume\":{\"box\":[%.15g,%.15g,%.15g,%.15g,0,0,0,%.15g,0,0,0,%.15g]}",
                  (double)first.x * side + half, (double)-first.z * side - half, (bottom + top) / 2,
                  half, half, (top - bottom) / 2);
}

static void write_tile(const writer *t, node n, int levels);

/* A reference draws nothing itself, so it has its parent's error: whatever refines the parent goes
 * on through it. */
static void write_reference(const writer *t, node n)
{
    write_bounds(t, n, 1);
    buffer_printf(t->out,
                  ",\"geometricError\":%.15g,\"content\":{\"uri\":\"%s%d/%" PRId64 "/%" PRId64
                  ".json%s\"}",
                  error_m(t->wd, n.lod + 1), t->to_folder, n.lod, n.x, n.z, t->query);
}

static void write_children(const writer *t, node first, int levels)
{
    buffer_text(t->out, ",\"children\":[");
    for (int k = 0; k < 4; k++) {
        node child = {first.lod, first.x + k % 2, first.z + k / 2};
        buffer_text(t->out, k ? "},{" : "{");
        if (levels)
            write_tile(t, child, levels);
        else
            write_reference(t, child);
    }
    buffer_text(t->out, "}]");
}

static void write_tile(const writer *t, node n, int levels)
{
    write_bounds(t, n, 1);
    buffer_printf(t->out,
                  ",\"geometricError\":%.15g,\"content\":{\"uri\":\"%s../tiles/%d/%" PRId64
                  "/%" PRId64 "/mesh.glb%s\"}",
                  n.lod > 0 ? error_m(t->wd, n.lod) : 0, t->to_folder, n.lod, n.x, n.z, t->query);
    if (n.lod > 0)
        write_children(t, (node){n.lod - 1, 2 * n.x, 2 * n.z}, levels - 1);
}

/* `error` is that of drawing none of it. */
static void open_tileset(const writer *t, double error)
{
    buffer_printf(t->out,
                  "{\"asset\":{\"version\":\"1.1\"},\"geometricError\":%.15g,"
                  "\"root\":{\"refine\":\"REPLACE\",",
                  error);
}

static status close_tileset(const writer *t)
{
    buffer_text(t->out, "}}\n");
    return buffer_status(t->out);
}

status tileset_json_write_root(const world *wd, const char *query, buffer *out)
{
    writer t = {wd, "", query, out};
    node first = {__builtin_ctz(ROOT_REACH / wd->recipe->tile_size), -1, -1};
    double whole_m = 2 * side_m(wd, first.lod);

    open_tileset(&t, whole_m);
    write_bounds(&t, first, 2);
    buffer_printf(out, ",\"geometricError\":%.15g", whole_m); /* The root has no mesh. */
    write_children(&t, first, LEVELS_PER_FILE);
    return close_tileset(&t);
}

status tileset_json_write_branch(const world *wd, rect tile, const char *query, buffer *out)
{
    writer t = {wd, "../../", query, out};
    int size = wd->recipe->tile_size;

    open_tileset(&t, error_m(wd, tile.lod + 1));
    write_tile(&t, (node){tile.lod, tile.x / size, tile.z / size}, LEVELS_PER_FILE);
    return close_tileset(&t);
}
