#include "core/queries/footing.h"

#include <stdlib.h>
#include <string.h>

#include "core/objects/settle.h"
#include "core/volume/chunks.h"

#define ELBOW_ROOM_M 0.5
#define HEADROOM_M 2.0
#define CRUST_M 1.0 /* The least rock between the feet and a cave. */

/* What a clear footing must avoid, over one area. */
typedef struct {
    rect area;
    bool *taken; /* A plane: the samples that are too near an object. */
    bool has_volume_edits;
    terrain_columns columns; /* One sample wider. No planes if the volume is just the heights. */
} obstacles;

static void block_around(const obstacles *o, double spacing_m, const object *thing)
{
    double reach = (thing->radius + ELBOW_ROOM_M) / spacing_m;
    double x = thing->x / spacing_m, z = thing->z / spacing_m;
    rect near = rect_common(o->area, rect_between(0, floor_int(x - reach), floor_int(z - reach),
                                                  floor_int(x + reach), floor_int(z + reach)));
    for (int64_t j = near.z; j < near.z + near.height; j++)
        for (int64_t i = near.x; i < near.x + near.width; i++) {
            double dx = (double)i - x, dz = (double)j - z;
            o->taken[rect_index(o->area, i, j)] |= dx * dx + dz * dz < reach * reach;
        }
}

static status block_objects(const world *wd, work *w, const obstacles *o)
{
    const recipe *r = wd->recipe;
    float widest = kinds_largest_radius(r->objects.items, r->objects.count);
    rect tiles = rect_blocks(rect_grown(o->area, 1 + (int)((widest + ELBOW_ROOM_M) / r->spacing)),
                             r->tile_size);

    for (int k = 0; k < tiles.width * tiles.height && r->objects.count; k++) {
        rect tile = world_tile(wd, 0, tiles.x + k % tiles.width, tiles.z + k / tiles.width);
        size_t saved = scratch_save(w);
        object_list list;
        TRY(objects_of_tile(wd, w, tile, &list));
        TRY(objects_settle(wd, w, tile, &list));
        for (size_t n = 0; n < list.count; n++)
            block_around(o, r->spacing, &list.items[n]);
        scratch_restore(w, saved);
    }
    return STATUS_OK;
}

static status find_obstacles(const world *wd, work *w, rect area, obstacles *out)
{
    *out = (obstacles){area};
    SCRATCH(w, out->taken, rect_size(area));
    memset(out->taken, 0, rect_size(area) * sizeof *out->taken);
    TRY(block_objects(wd, w, out));
    TRY(volume_is_edited(wd, rect_grown(area, 1), &out->has_volume_edits));
    if (out->has_volume_edits || volume_has_cavities(wd, 0))
        TRY(columns_survey(wd, w, rect_grown(area, 1), &out->columns));
    return STATUS_OK;
}

/* Whether there is rock below the ground and air above it, at a sample and those around it. */
static status check_volume(const obstacles *o, work *w, const footing *f, bool *intact)
{
    rect around = rect_grown((rect){0, f->i, f->j, 1, 1}, 1);
    *intact = true;
    if (!o->has_volume_edits && !columns_have_cavities(&o->columns, around))
        return STATUS_OK;

    size_t saved = scratch_save(w);
    double spacing_m = o->columns.world->recipe->spacing;
    box body = {around, floor_int((f->height - CRUST_M) / spacing_m),
                (int)((CRUST_M + HEADROOM_M) / spacing_m) + 2};
    terrain_columns columns;
    float *density;
    TRY(columns_crop(&o->columns, w, around, &columns));
    TRY(density_fill(&columns, w, body, &density));
    FOR_EACH_CELL (x, y, z, body) {
        bool below =
            (float)((double)y * spacing_m) < columns.ground.height[rect_index(around, x, z)];
        *intact &= below == (density[box_index(body, x, y, z)] > 0);
    }
    scratch_restore(w, saved);
    return STATUS_OK;
}

static status check_clear(const obstacles *o, work *w, footing *f)
{
    f->found = llabs(f->i) < WORLD_REACH && llabs(f->j) < WORLD_REACH &&
               !o->taken[rect_index(o->area, f->i, f->j)];
    return f->found ? check_volume(o, w, f, &f->found) : STATUS_OK;
}

status footing_find(const world *wd, work *w, int64_t i, int64_t j, int reach, footing_rule rule,
                    footing *out)
{
    size_t saved = scratch_save(w);
    rect area = rect_grown((rect){0, i, j, 1, 1}, reach);
    surface near;
    obstacles in_the_way = {0};
    TRY(surface_fill(wd, w, area, SURFACE_NORMALS, &near));
    *out = (footing){i, j, near.height[rect_index(area, i, j)]};

    int64_t nearest = INT64_MAX;
    for (int64_t z = area.z; z < area.z + area.height; z++)
        for (int64_t x = area.x; x < area.x + area.width; x++) {
            int64_t distance = (x - i) * (x - i) + (z - j) * (z - j);
            if (distance >= nearest || !is_gentle(&near, rect_index(area, x, z)))
                continue;
            footing here = {x, z, near.height[rect_index(area, x, z)], true};
            if (rule == FOOTING_CLEAR && !in_the_way.taken)
                TRY(find_obstacles(wd, w, area, &in_the_way));
            if (rule == FOOTING_CLEAR)
                TRY(check_clear(&in_the_way, w, &here));
            if (here.found)
                nearest = distance, *out = here;
        }
    scratch_restore(w, saved);
    return STATUS_OK;
}
