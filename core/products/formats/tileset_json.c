#include "core/products/formats/tileset_json.h"

#include <inttypes.h>

#include "core/meshing/tile_mesh.h"
#include "core/surface/height_bounds.h"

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
    coarse_heights coarse; /* Under the tile that is being written, with all its children. */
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

/* A box for `across` by `across` tiles from `first`. Tilesets are Z-up: our (x, y, z) is their
 * (x, -z, y). */
static void write_box(const writer *t, node first, int across, double bottom, double top)
{
    double side = side_m(t->wd, first.lod), half = across * side / 2;
    buffer_printf(t->out,
                  "\"boundingVolume\":{\"box\":[%.15g,%.15g,%.15g,%.15g,0,0,0,%.15g,0,0,0,%.15g]}",
                  (double)first.x * side + half, (double)-first.z * side - half, (bottom + top) / 2,
                  half, half, (top - bottom) / 2);
}

static double lowest_skirt_m(const world *wd, int lod)
{
    return wd->recipe->range.min - world_spacing(wd, lod);
}

/* It holds the meshes of all finer lods too, with their skirts. Its faces lie on whole spacings,
 * which no rounding of a mesh can cross. */
static void write_bounds(const writer *t, node n)
{
    int lod = t->coarse.area.lod, cells = t->wd->recipe->tile_size >> (lod - n.lod);
    double spacing_m = world_spacing(t->wd, n.lod);
    float steepest_m;
    interval ground = coarse_heights_bounds(
        &t->coarse, (rect){lod, n.x * cells, n.z * cells, cells + 1, cells + 1}, &steepest_m);
    double bottom =
        MAX(ground.min - skirt_depth_m((float)spacing_m, steepest_m), lowest_skirt_m(t->wd, n.lod));
    write_box(t, n, 1, floor(bottom / spacing_m) * spacing_m,
              ceil(ground.max / spacing_m) * spacing_m);
}

static void write_tile(const writer *t, node n, int levels);

/* A reference draws nothing itself, so it has its parent's error: whatever refines the parent goes
 * on through it. */
static void write_reference(const writer *t, node n)
{
    write_bounds(t, n);
    buffer_printf(t->out,
                  ",\"geometricError\":%.15g,\"content\":{\"uri\":\"%s%d/%" PRId64 "/%" PRId64
                  ".json%s\"}",
                  error_m(t->wd, n.lod + 1), t->to_folder, n.lod, n.x, n.z, t->query);
}

static node child_of(node first, int number)
{
    return (node){first.lod, first.x + number % 2, first.z + number / 2};
}

static void write_children(const writer *t, node first, int levels)
{
    buffer_text(t->out, ",\"children\":[");
    for (int k = 0; k < 4; k++) {
        buffer_text(t->out, k ? "},{" : "{");
        if (levels)
            write_tile(t, child_of(first, k), levels);
        else
            write_reference(t, child_of(first, k));
    }
    buffer_text(t->out, "}]");
}

static void write_tile(const writer *t, node n, int levels)
{
    write_bounds(t, n);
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

static status write_branch(writer *t, work *w, node n)
{
    size_t saved = scratch_save(w);
    TRY(coarse_heights_fill(&t->coarse, t->wd, w, world_tile(t->wd, n.lod, n.x, n.z)));
    write_tile(t, n, LEVELS_PER_FILE);
    scratch_restore(w, saved);
    return STATUS_OK;
}

status tileset_json_write_root(const world *wd, work *w, const char *query, buffer *out)
{
    writer t = {wd, "", query, out};
    node first = {__builtin_ctz(ROOT_REACH / wd->recipe->tile_size), -1, -1};
    double whole_m = 2 * side_m(wd, first.lod), spacing_m = world_spacing(wd, first.lod);

    /* The root has no mesh. */
    open_tileset(&t, whole_m);
    write_box(&t, first, 2, lowest_skirt_m(wd, first.lod) - spacing_m,
              wd->recipe->range.max + spacing_m);
    buffer_printf(out, ",\"geometricError\":%.15g,\"children\":[", whole_m);
    for (int k = 0; k < 4; k++) {
        buffer_text(out, k ? "},{" : "{");
        TRY(write_branch(&t, w, child_of(first, k)));
    }
    buffer_text(out, "}]");
    return close_tileset(&t);
}

status tileset_json_write_branch(const world *wd, work *w, rect tile, const char *query,
                                 buffer *out)
{
    writer t = {wd, "../../", query, out};
    int size = wd->recipe->tile_size;

    open_tileset(&t, error_m(wd, tile.lod + 1));
    TRY(write_branch(&t, w, (node){tile.lod, tile.x / size, tile.z / size}));
    return close_tileset(&t);
}
