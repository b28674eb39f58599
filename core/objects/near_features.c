#include "core/objects/near_features.h"

#include "core/features/world_features.h"
#include "core/objects/circles.h"
#include "core/objects/site.h"
#include "core/surface/ground.h"

#define STRIPS 64

/* The objects of a tile in strips from north to south, so that a shape need not try them all. */
typedef struct {
    object *items;
    double north, per_m;
    uint32_t firsts[STRIPS], *nexts; /* An index plus one; 0 ends a strip. */
} strips;

static int strip_at(const strips *s, double z)
{
    return (int)MAX(0, MIN(STRIPS - 1, (z - s->north) * s->per_m));
}

bool object_touches_top(const object *o, const feature_shape *top)
{
    return shape_distance(top, (point2){o->x, o->z}) < o->radius + OBJECT_GAP_M;
}

static void drop_touching(const strips *all, const feature_shape *top, float widest)
{
    bounds2 near = shape_bounds(top, widest + OBJECT_GAP_M);
    for (int strip = strip_at(all, near.north); strip <= strip_at(all, near.south); strip++)
        for (uint32_t k = all->firsts[strip]; k; k = all->nexts[k - 1]) {
            object *o = &all->items[k - 1];
            if (o->x >= near.west && o->x <= near.east && object_touches_top(o, top))
                o->variant = GONE;
        }
}

static status drop_on_tops(work *w, bounds2 tile, shape_list shapes, float widest,
                           object_list *list)
{
    strips all = {list->items, tile.north, STRIPS / (tile.south - tile.north)};
    TRY(work_spend(w, shapes.count * (1 + list->count / 8)));
    SCRATCH(w, all.nexts, list->count);
    for (uint32_t k = 0; k < list->count; k++) {
        uint32_t *first = &all.firsts[strip_at(&all, list->items[k].z)];
        all.nexts[k] = *first;
        *first = k + 1;
    }
    for (size_t k = 0; k < shapes.count; k++)
        drop_touching(&all, &shapes.items[k], widest);
    return STATUS_OK;
}

static status stand_on_graded(const world *wd, work *w, rect tile, object_list *list)
{
    world unedited = world_unedited(wd);
    double per_m = 1 / world_spacing(wd, tile.lod);
    surface ground;
    TRY(surface_fill(&unedited, w, rect_grown(tile, 1), SURFACE_WATER, &ground));

    size_t kept = 0;
    for (object *o = list->items; o < list->items + list->count; o++) {
        double i = from_first_sample(o->x, per_m, ground.area.x);
        double j = from_first_sample(o->z, per_m, ground.area.z);
        o->y = ground_between(ground.area, ground.height, i, j);
        if (o->variant != GONE &&
            water_suits(wd->recipe->objects.items[o->id.kind].under_water, &ground, i, j))
            list->items[kept++] = *o;
    }
    list->count = kept;
    return STATUS_OK;
}

status objects_clear_features(const world *wd, work *w, rect tile, object_list *list)
{
    if (!world_has_features(wd) || !list->count)
        return STATUS_OK;
    float widest = 0;
    for (size_t k = 0; k < list->count; k++)
        widest = MAX(widest, list->items[k].radius);

    size_t saved = scratch_save(w);
    double spacing_m = world_spacing(wd, tile.lod);
    rect reached = rect_grown(tile, 3 + (int)(widest / spacing_m));
    shape_list shapes;
    TRY(shapes_nearby(wd->recipe->layout, &(shape_query){bounds_of_samples(reached, spacing_m)}, w,
                      &shapes));
    if (shapes.count) {
        TRY(drop_on_tops(w, bounds_of_samples(tile, spacing_m), shapes, widest, list));
        TRY(stand_on_graded(wd, w, tile, list));
    }
    scratch_restore(w, saved);
    return STATUS_OK;
}
