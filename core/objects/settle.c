#include "core/objects/settle.h"

#include <stdlib.h>
#include <string.h>

#include "core/objects/keys.h"
#include "core/objects/placed.h"
#include "core/objects/site.h"
#include "core/surface/ground.h"
#include "core/volume/chunks.h"

typedef struct {
    int64_t name;
    object *object;
} named;

typedef struct {
    named *sorted;
    size_t count;
} name_index;

static int by_name(const void *left, const void *right)
{
    int64_t a = ((const named *)left)->name, b = ((const named *)right)->name;
    return (a > b) - (a < b);
}

static status drop_named(void *context, block_key key, const void *cells)
{
    const name_index *index = context;
    named *found =
        bsearch(&(named){.name = key.y}, index->sorted, index->count, sizeof(named), by_name);
    (void)cells;
    if (found)
        found->object->variant = GONE;
    return STATUS_OK;
}

static status drop_removed(const world *wd, work *w, rect area, object_list *list)
{
    name_index index = {.count = list->count};
    SCRATCH(w, index.sorted, list->count);
    for (size_t k = 0; k < list->count; k++)
        index.sorted[k] = (named){object_name(list->items[k].id), &list->items[k]};
    qsort(index.sorted, index.count, sizeof(named), by_name);

    rect fine = rect_grown(rect_at_lod(area, 0), 1);
    block_range removals = {object_key_at(REMOVED_CHANNEL, fine.x, fine.z, 0),
                            object_key_at(REMOVED_CHANNEL, fine.x + fine.width - 1,
                                          fine.z + fine.height - 1, INT64_MAX),
                            .keys_only = true};
    return wd->edits->visit(wd->edits, removals, drop_named, &index);
}

/* Whether a stroke has changed the density around its foot. */
static status foot_is_edited(const world *wd, work *w, rect cell, float y_m, bool *edited)
{
    size_t saved = scratch_save(w);
    box foot = {cell, floor_int(y_m / world_spacing(wd, cell.lod)), 2};
    int32_t *edits;
    TRY(edits_read(wd->edits, w, TARGET_VOLUME, SHAPE_CHANNEL, 1, foot, &edits));
    *edited = false;
    FOR_EACH_CELL (x, y, z, foot)
        *edited |= edits && abs(edits[box_index(foot, x, y, z)]) > EDIT_UNITS / 256;
    scratch_restore(w, saved);
    return STATUS_OK;
}

status objects_seat(const world *wd, work *w, rect area, object_list *list)
{
    size_t saved = scratch_save(w), kept = 0;
    terrain_columns columns;
    bool has_volume_edits;
    TRY(columns_survey(wd, w, rect_grown(area, 1), &columns));
    TRY(volume_is_edited(wd, area, &has_volume_edits));
    if (wd->edits)
        TRY(drop_removed(wd, w, area, list));

    const surface *ground = &columns.ground;
    double per_m = 1 / world_spacing(wd, area.lod);
    for (object *o = list->items; o < list->items + list->count; o++) {
        double i = from_first_sample(o->x, per_m, ground->area.x),
               j = from_first_sample(o->z, per_m, ground->area.z);
        rect cell = {area.lod, ground->area.x + (int64_t)i, ground->area.z + (int64_t)j, 2, 2};
        bool undermined = columns_break_surface(&columns, cell);
        o->y = ground_between(ground->area, ground->height, i, j);
        if (has_volume_edits && !undermined)
            TRY(foot_is_edited(wd, w, cell, o->y, &undermined));
        if (o->variant != GONE && !undermined &&
            water_suits(wd->recipe->objects.items[o->id.kind].under_water, ground, i, j))
            list->items[kept++] = *o;
    }
    list->count = kept;
    scratch_restore(w, saved);
    return STATUS_OK;
}

static status add_placed(const world *wd, work *w, rect tile, object_list *list)
{
    object_list placed;
    object *both;
    TRY(placed_list(wd, w, (rect){tile.lod, tile.x, tile.z, tile.width - 1, tile.height - 1},
                    &placed));
    if (!placed.count)
        return STATUS_OK;
    SCRATCH(w, both, list->count + placed.count);
    memcpy(both, list->items, list->count * sizeof *both);
    memcpy(both + list->count, placed.items, placed.count * sizeof *both);
    list->items = both;
    list->count += placed.count;
    return STATUS_OK;
}

status objects_settle(const world *wd, work *w, rect tile, object_list *list)
{
    if (!wd->edits && !volume_has_cavities(wd, tile.lod))
        return STATUS_OK;
    TRY(add_placed(wd, w, tile, list));
    return objects_seat(wd, w, tile, list);
}
