/* core/brushes/features.c: the `pad` and `path` brushes. */
#include "core/brushes/earthworks.h"
#include "core/features/layout_build.h"

/* In samples. */
#define MAX_BREADTH 1024 /* With both shoulders. */
#define MAX_PATH_LENGTH 16384

typedef struct {
    feature feature;
} feature_params;

static const field pad_fields[] = {
    {FIELD(feature_params, feature, INCLUDE), .schema = &pad_schema}};
static const field path_fields[] = {
    {FIELD(feature_params, feature, INCLUDE), .schema = &path_schema}};

static status check_place(const canvas *c, coordinates given)
{
    interval range = c->world.recipe->range;
    point2 place = coordinates_place(given);
    float y = coordinates_height(given);
    if (y < range.min || y > range.max)
        return refuse(c->problem, STATUS_INVALID,
                      "is at a height of %g, but must be within the world's range, %g to %g. A "
                      "place is [x, y, z] with y up, or [x, z]",
                      y, range.min, range.max);
    return world_check_place(&c->world, place.x, place.z, c->problem);
}

static status check_places(const canvas *c, const feature *f)
{
    const coordinates *places;
    double length_m = 0, longest_m = MAX_PATH_LENGTH * c->world.recipe->spacing;
    for (size_t k = 0, count = feature_places(f, &places); k < count; k++) {
        if (check_place(c, places[k]) != STATUS_OK) {
            if (f->points.count)
                problem_locate_item(c->problem, "points", k);
            else
                problem_locate(c->problem, "center");
            return STATUS_INVALID;
        }
        if (k)
            length_m +=
                point2_distance(coordinates_place(places[k - 1]), coordinates_place(places[k]));
    }
    if (length_m > longest_m)
        return refuse(c->problem, STATUS_INVALID,
                      "points lead over %.0f m, but at most %g are allowed; split the path",
                      length_m, longest_m);
    return STATUS_OK;
}

/* A path's width, or the longer way across a pad. */
static double breadth_of(const feature *f)
{
    return f->points.count    ? f->width
           : isnan(f->radius) ? MAX(f->size[0], f->size[1])
                              : 2 * f->radius;
}

static status check_breadth(const canvas *c, const feature *f)
{
    double breadth_m = breadth_of(f) + 2 * f->shoulder,
           broadest_m = MAX_BREADTH * c->world.recipe->spacing;
    if (breadth_m > broadest_m)
        return refuse(c->problem, STATUS_INVALID,
                      "is %g m across with its shoulders, but at most %g are allowed", breadth_m,
                      broadest_m);
    return STATUS_OK;
}

static status build_feature(const void *params, canvas *c)
{
    const recipe *r = c->world.recipe;
    feature f = ((const feature_params *)params)->feature;
    TRY(check_places(c, &f));
    TRY(check_breadth(c, &f));
    f.material_index = NO_MATERIAL;
    if (f.material[0])
        TRY(palette_find(&r->palette, f.material, &f.material_index, c->problem));

    pool memory = {0};
    const feature_layout *layout;
    status st = layout_build(&layout, &(feature_list){&(variant){.value = &f}, 1}, r->spacing,
                             &(builder){&memory, c->problem});
    if (st == STATUS_OK)
        st = earthworks_build(c, layout, &memory);
    pool_release(&memory);
    return st;
}

const brush_type pad_brush = {
    {"pad", "Levels a circle or a rectangle, and clears it", SCHEMA(feature_params, pad_fields)},
    build_feature};

const brush_type path_brush = {
    {"path", "Builds a road through points, and clears it", SCHEMA(feature_params, path_fields)},
    build_feature};
