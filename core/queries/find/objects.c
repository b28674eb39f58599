/* core/queries/find/objects.c: finds objects. Coarse lods show where the ground suits the kind, or
 * where a stroke has placed one. Only the tiles of lod 0 there have their objects generated. */
#include "core/objects/keys.h"
#include "core/objects/placed.h"
#include "core/objects/settle.h"
#include "core/objects/site.h"
#include "core/queries/find/search.h"

#define BEST_LUCK 0.99f
#define MAX_GENERATED_TILES 256

/* In samples of lod 0. No coarser lod tells of placed objects, so a replica must fetch all of
 * this. */
#define PLACED_REACH 4096

typedef struct {
    const world *world;
    int kind;
    rect area;
    float *y; /* Optional. */
    bool found;
} placed_detection;

/* Sets the samples at the corners of its cell, so that a lead is about as near as the object. */
static void detect_placed(void *context, const object *o)
{
    placed_detection *m = context;
    if (o->id.kind != m->kind)
        return;
    m->found = true;
    rect corners = rect_common(m->area, rect_at_lod(object_sample(m->world, o), m->area.lod));
    if (m->y)
        FOR_EACH_CELL (i, layer, j, box_of(corners))
            m->y[rect_index(m->area, i, j)] = 0;
}

static status detect_sites(const place_search *s, const world *wd, work *w, rect area, float *y)
{
    world unedited = world_unedited(wd);
    surface ground;
    TRY(surface_fill(&unedited, w, rect_grown(area, 1), SURFACE_TRAITS, &ground));

    double spacing_m = world_spacing(wd, area.lod);
    site anywhere = {&wd->recipe->objects.items[s->query.index], .ground = &ground,
                     .samples_per_m = 1 / spacing_m};
    if (area.lod <= OBJECTS_MAX_LOD) /* Over a wider area, its woods would be too much to draw. */
        TRY(site_prepare(&anywhere, wd, w, &ground, area));
    FOR_EACH_CELL (i, layer, j, box_of(area)) {
        float height;
        if (site_suits(&anywhere, (double)i * spacing_m, (double)j * spacing_m, BEST_LUCK, &height))
            y[rect_index(area, i, j)] = height;
    }
    rect near =
        rect_grown(object_sample(wd, &(object){.x = s->query.x, .z = s->query.z}), PLACED_REACH);
    return placed_visit(wd, w, rect_common(near, rect_cells(area)), detect_placed,
                        &(placed_detection){wd, s->query.index, area, y});
}

static status search_tile(place_search *s, const world *wd, work *w, int64_t x, int64_t z)
{
    for (int k = 0; k < s->tile_count; k++)
        if (s->tiles[k].x == x && s->tiles[k].z == z)
            return STATUS_OK;
    if ((s->is_exhausted |= s->tile_count == MAX_SEARCHED_TILES))
        return STATUS_OK;
    s->tiles[s->tile_count].x = x;
    s->tiles[s->tile_count++].z = z;

    rect tile = world_tile(wd, 0, x, z);
    bool may_stand;
    TRY(objects_may_stand(wd, w, tile, s->query.index, &may_stand));
    placed_detection placed = {
        wd, s->query.index, {0, tile.x, tile.z, tile.width - 1, tile.height - 1}};
    if (!may_stand)
        TRY(placed_visit(wd, w, placed.area, detect_placed, &placed));
    if (!(may_stand || placed.found) ||
        (s->is_exhausted |= s->generated_tiles++ == MAX_GENERATED_TILES))
        return STATUS_OK;

    object_list list;
    TRY(objects_of_tile(wd, w, tile, &list));
    TRY(objects_settle(wd, w, tile, &list));
    for (const object *o = list.items; o < list.items + list.count; o++)
        if (o->id.kind == s->query.index)
            search_offer(s, wd, (found_place){{o->x, o->y, o->z}, .id = o->id});
    return STATUS_OK;
}

static status confirm_objects(place_search *s, const world *wd, work *w, const lead *l)
{
    rect tiles = rect_blocks(rect_at_lod(rect_grown(l->area, 1), 0), wd->recipe->tile_size);
    FOR_EACH_CELL (x, y, z, box_of(tiles)) {
        size_t saved = scratch_save(w);
        TRY(search_tile(s, wd, w, x, z));
        scratch_restore(w, saved);
    }
    return STATUS_OK;
}

/* A lead is then no wider than a tile, or about. */
static int tile_lod(const world *wd)
{
    return world_lod_near(wd, wd->recipe->spacing * wd->recipe->tile_size / 16);
}

const place_finder object_finder = {0, 48, 4, detect_sites, confirm_objects, tile_lod};
