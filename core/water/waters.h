/* core/water/waters.h: the rivers and lakes near a rectangle. */
#pragma once
#include <stdbool.h>

#include "core/base/rect.h"

typedef enum {
    WATER_FLOWS,   /* A river runs from this point to the next. */
    WATER_GOES_ON, /* A stretch ends, and the same river goes on in one that starts here. */
    WATER_JOINS,   /* A stretch ends in a larger river, or the sea. */
    WATER_LAKE,    /* Within the radius, ground below the level is under a lake. */
} water_role;

typedef struct {
    double x, z; /* Metres from the world's origin. */
    float radius;
    water_role role;
} water_point;

/* In scratch. Two lists hold the stretches that they share in the same order, so that sums over
 * them do not depend on the rectangle. */
typedef struct {
    water_point *points;
    float *levels; /* Apart from the points, so that kernels can treat them as a row of heights. */
    size_t count;
} water_list;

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
