#include "core/products/marks.h"

#include "core/objects/objects.h"
#include "core/products/formats/changes_json.h"

edit_reach reach_of_tile(const recipe *r, rect tile, unsigned targets)
{
    /* A tile that is narrower than a column of chunks depends on all of that column, so it takes
     * the marks of the next lod's tile. */
    int up = targets & READS(VOLUME) && r->tile_size < CHUNK_CELLS;
    edit_reach found = {.is_partial = tile.lod + up <= MAX_LOD};

    for (int target = TARGET_SURFACE; target <= TARGET_OBJECTS && found.is_partial; target++) {
        int shift = target == TARGET_OBJECTS ? 0 : up;
        if (targets >> target & 1)
            found.marks[found.count++] =
                (edit_mark){target, tile.lod + shift, tile.x / r->tile_size >> shift, 0,
                            tile.z / r->tile_size >> shift};
    }
    return found;
}

edit_reach reach_of_chunk(box chunk)
{
    int64_t lod = chunk.area.lod, x = chunk.area.x / CHUNK_CELLS, z = chunk.area.z / CHUNK_CELLS;
    return (edit_reach){true,
                        2,
                        {{MARK_COLUMN_SURFACE, lod, x, 0, z},
                         {MARK_CHUNK_VOLUME, lod, x, chunk.y / CHUNK_CELLS, z}}};
}

edit_reach reach_of_area(const recipe *r, rect area)
{
    for (area = rect_grown(area, 1); area.lod <= MAX_LOD; area = rect_at_lod(area, area.lod + 1)) {
        rect tiles = rect_blocks(area, r->tile_size);
        if (tiles.width > 2 || tiles.height > 2)
            continue;
        edit_reach found = {true};
        FOR_EACH_CELL (x, y, z, box_of(tiles))
            found.marks[found.count++] = (edit_mark){MARK_TILE_SURFACE, area.lod, x, y, z};
        return found;
    }
    return (edit_reach){0};
}

/* The tiles or chunks that hold any of the samples. One on an edge belongs to both sides. */
static box holders(box samples, int side, bool has_height)
{
    samples.area.x--, samples.area.z--, samples.area.width++, samples.area.height++;
    box found = box_of(rect_blocks(samples.area, side));
    if (has_height) {
        found.y = floor_div(samples.y - 1, side);
        found.layers = (int)(floor_div(samples.y + samples.layers - 1, side) - found.y + 1);
    }
    return found;
}

static void visit_all(mark_scope scope, box places, void (*visit)(void *, edit_mark), void *context)
{
    FOR_EACH_CELL (x, y, z, places)
        visit(context, (edit_mark){scope, places.area.lod, x, y, z});
}

void marks_of_change(const recipe *r, const change *c, void (*visit)(void *context, edit_mark m),
                     void *context)
{
    int last_lod = c->target == TARGET_OBJECTS ? OBJECTS_MAX_LOD : MAX_LOD;

    for (box samples = c->samples; samples.layers && samples.area.lod <= last_lod;
         samples = edits_coarser(c->target, samples)) {
        visit_all((mark_scope)c->target, holders(box_grown(samples, 1, 0), r->tile_size, false),
                  visit, context);
        if (c->target == TARGET_SURFACE)
            visit_all(MARK_COLUMN_SURFACE,
                      holders(box_grown(samples, CHANGE_MARGIN, 0), CHUNK_CELLS, false), visit,
                      context);
        if (c->target == TARGET_VOLUME)
            visit_all(MARK_CHUNK_VOLUME, holders(box_grown(samples, 1, 1), CHUNK_CELLS, true),
                      visit, context);
    }
}
