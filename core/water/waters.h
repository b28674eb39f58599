/* core/water/waters.h: the rivers and lakes near a rectangle, as a list of points.
 *
 * A lake is a set of discs, each of which is one point. A river comes in stretches: a row of points
 * with the role WATER_FLOWS, and then one whose role says how the stretch ends. */
#pragma once
#include <stdbool.h>

#include "core/base/work.h"

typedef enum {
    WATER_FLOWS,        /* A river runs from this point to the next. */
    WATER_GOES_ON,      /* A stretch ends, and the same river goes on in one that starts here. */
    WATER_JOINS,        /* A river ends in a larger one, */
    WATER_JOINS_LAKE,   /* in a lake that a larger one runs through, */
    WATER_JOINS_SEA,    /* in the sea, */
    WATER_LEAVES_IMAGE, /* or at the edge of the image that it was found in. */
    WATER_LAKE,         /* Within the radius, ground below the level is under a lake. */
} water_role;

typedef struct {
    double x, z; /* Metres from the world's origin. */
    float radius;
    uint8_t role; /* water_role */

    /* These two are read from the first point of a stretch. */
    bool is_spring;
    uint64_t river; /* Its id, or what the list's `identify` finds that from. */
} water_point;

/* In scratch. Two lists hold the stretches that they share in the same order, so that sums over
 * them do not depend on the rectangle. */
typedef struct {
    water_point *points;
    float *levels; /* Apart from the points, so that kernels can treat them as a row of heights. */
    size_t count;
    bool is_contained; /* See waters_contain. */

    /* Optional, where ids take work to find, which only those who want them should pay for. */
    status (*identify)(const void *context, work *w, uint64_t river, uint64_t *id);
    const void *context;
} water_list;

/* Makes the list "contained": channels_cut then lets no water stand more than 0.3 m above dry
 * ground beside it, whatever the layers did to the ground. It also narrows streams to nothing at
 * their springs. `drainage` must keep its values, and so does without. */
void waters_contain(water_list *list);

static inline rect water_levels_area(const water_list *list)
{
    return (rect){.width = (int)list->count, .height = 1};
}

/* A lod shows the rivers that are at least an eighth as wide as its samples are apart. */
static inline float least_river_radius(double spacing_m)
{
    return (float)spacing_m / 16;
}

/* Wide enough to cover an unbroken chain of samples. */
static inline float river_drawn_radius(float radius, float spacing_m)
{
    return MAX(radius, 0.75f * spacing_m);
}
