#include "core/brushes/removal.h"

#include <string.h>

#include "core/objects/keys.h"
#include "core/objects/placed.h"
#include "core/objects/settle.h"

static const int32_t no_block[OBJECT_CELLS], removal[OBJECT_CELLS] = {1};

/* Writes an object's removal. Callers do so even for one that is hidden because it is flooded or
 * undermined, or it would come back with the ground. */
static status write_gone(canvas *c, const object *o)
{
    return o->id.attempt == PLACED
               ? draft_write_object(c->draft, placed_key(&c->world, o), no_block)
               : draft_write_object(c->draft, object_removal_key(&c->world, o), removal);
}

static void reach_height(change *out, float y)
{
    out->heights = (interval){MIN(out->heights.min, y), MAX(out->heights.max, y)};
}

status objects_take(canvas *c, object_list *list, change *out)
{
    size_t count = list->count;
    object *all;
    if (!count)
        return STATUS_OK;
    SCRATCH(c->work, all, count);
    memcpy(all, list->items, count * sizeof *all);
    TRY(objects_seat(&c->world, c->work, rect_grown(out->samples.area, 1), list));
    for (size_t k = 0; k < count; k++)
        TRY(write_gone(c, &all[k]));

    if (!(out->removed.items = pool_alloc(&c->result->pool, list->count * sizeof(object_id))))
        return STATUS_NO_MEMORY;
    for (const object *o = list->items; o < list->items + list->count; o++)
        out->removed.items[out->removed.count++] = o->id;
    return STATUS_OK;
}

/* The objects of a change's area that pass a test. */
typedef struct {
    object_test *test;
    const void *context;
    change *change;
    buffer found; /* Of `object`. */
} selection;

static status select_from(const canvas *c, selection *s, const object_list *list)
{
    for (size_t k = 0; k < list->count; k++) {
        const object *o = &list->items[k];
        if (object_is_within(&c->world, o, s->change->samples.area) && s->test(s->context, o))
            buffer_append(&s->found, o, sizeof *o);
    }
    return buffer_status(&s->found);
}

static status select_generated(const canvas *c, selection *s)
{
    world unedited = world_unedited(&c->world);
    rect tiles = rect_blocks(s->change->samples.area, unedited.recipe->tile_size);
    FOR_EACH_CELL (x, y, z, box_of(tiles)) {
        size_t saved = scratch_save(c->work);
        object_list list;
        TRY(objects_of_tile(&unedited, c->work, world_tile(&unedited, 0, x, z), &list));
        TRY(select_from(c, s, &list));
        scratch_restore(c->work, saved);
    }
    return STATUS_OK;
}

/* Adds the placed objects to the selection, and takes all of it. */
static status take_with_placed(canvas *c, selection *s)
{
    object_list list;
    TRY(placed_list(&c->world, c->work, s->change->samples.area, &list));
    TRY(select_from(c, s, &list));
    list = (object_list){(object *)s->found.bytes, BUFFER_COUNT(&s->found, object)};
    TRY(objects_take(c, &list, s->change));
    for (size_t k = 0; k < list.count; k++)
        reach_height(s->change, list.items[k].y);
    return STATUS_OK;
}

static status bring_back(canvas *c, selection *s)
{
    FOR_EACH_ITEM (const object, o, &s->found) {
        size_t writes = c->draft->writes;
        TRY(draft_write_object(c->draft, object_removal_key(&c->world, o), no_block));
        if (c->draft->writes != writes) {
            s->change->adds_objects = true;
            reach_height(s->change, o->y);
        }
    }
    s->found.size = 0;
    return STATUS_OK;
}

/* Sets the change's heights to the ground's, so that its bounds are about right even if it meets no
 * object. */
static status start_at_ground(const canvas *c, change *out)
{
    rect area = out->samples.area;
    surface ground;
    TRY(surface_fill(&c->world, c->work,
                     (rect){0, area.x + area.width / 2, area.z + area.height / 2, 1, 1},
                     SURFACE_HEIGHT, &ground));
    out->heights = (interval){*ground.height, *ground.height};
    return STATUS_OK;
}

status objects_reach(canvas *c, rect area, change **out)
{
    TRY(canvas_reach(c, TARGET_OBJECTS, box_of(area), out));
    return start_at_ground(c, *out);
}

static status apply_selection(canvas *c, selection s, bool restores)
{
    size_t saved = scratch_save(c->work);
    status st = select_generated(c, &s);
    if (st == STATUS_OK && restores)
        st = bring_back(c, &s);
    if (st == STATUS_OK)
        st = take_with_placed(c, &s);
    buffer_release(&s.found);
    scratch_restore(c->work, saved);
    return st;
}

static status reach_and_apply(canvas *c, rect area, selection s, bool restores)
{
    if (!c->world.recipe->objects.count)
        return STATUS_OK;
    TRY(objects_reach(c, area, &s.change));
    return apply_selection(c, s, restores);
}

status objects_clear(canvas *c, rect area, object_test *test, const void *context)
{
    return reach_and_apply(c, area, (selection){test, context}, false);
}

status objects_clear_change(canvas *c, change *out, object_test *test, const void *context)
{
    TRY(start_at_ground(c, out));
    return apply_selection(c, (selection){test, context, out}, false);
}

status objects_restore(canvas *c, rect area, object_test *test, const void *context)
{
    return reach_and_apply(c, area, (selection){test, context}, true);
}
