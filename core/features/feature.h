/* core/features/feature.h: what a recipe or a brush says about a pad or a path. */
#pragma once
#include "core/features/plan.h"
#include "core/schema/field.h"

#define MAX_FEATURES 20000

/* [x, z], or [x, y, z]. */
typedef LIST(double) coordinates;

#define COORDINATES .item = &coordinate_item, .min = 2, .max = 3 /* For the row of a LIST. */
extern const field coordinate_item;

static inline point2 coordinates_place(coordinates c)
{
    return (point2){c.items[0], c.items[c.count - 1]};
}

/* NaN if it is left to the ground. */
static inline float coordinates_height(coordinates c)
{
    return c.count == 3 ? (float)c.items[1] : NAN;
}

typedef struct {
    char name[NAME_SIZE], material[NAME_SIZE];
    float shoulder;

    coordinates center; /* A pad's. */
    float radius, size[2];
    double yaw;

    LIST(coordinates) points; /* A path's; a pad has none. */
    float width;

    int material_index; /* The recipe or the brush sets it. */
} feature;

typedef LIST(variant) feature_list;
extern const field feature_item;
extern const schema pad_schema, path_schema;

/* A pad's centre, or a path's points. Returns their number. */
static inline size_t feature_places(const feature *f, const coordinates **out)
{
    *out = f->points.count ? f->points.items : &f->center;
    return MAX(f->points.count, 1);
}

/* Points that lie closer than this count as one. */
#define SAME_PLACE_M 0.01
