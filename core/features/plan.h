/* core/features/plan.h: points and boxes as seen from above, in metres from the world's origin. */
#pragma once
#include <stdbool.h>

#include "core/base/rect.h"

typedef struct {
    double x, z;
} point2;

typedef struct {
    double west, north, east, south;
} bounds2;

static inline point2 point2_along(point2 from, point2 way, double t)
{
    return (point2){from.x + way.x * t, from.z + way.z * t};
}

static inline point2 point2_minus(point2 a, point2 b)
{
    return (point2){a.x - b.x, a.z - b.z};
}

static inline double point2_distance(point2 a, point2 b)
{
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z));
}

static inline bounds2 bounds_near(point2 p, double reach_m)
{
    return (bounds2){p.x - reach_m, p.z - reach_m, p.x + reach_m, p.z + reach_m};
}

static inline bounds2 bounds_around(bounds2 a, bounds2 b)
{
    return (bounds2){MIN(a.west, b.west), MIN(a.north, b.north), MAX(a.east, b.east),
                     MAX(a.south, b.south)};
}

static inline bool bounds_meet(bounds2 a, bounds2 b)
{
    return a.west <= b.east && b.west <= a.east && a.north <= b.south && b.north <= a.south;
}

/* Where a straight line enters the box and leaves it, from 0 at its start to 1 at its end (Liang
 * and Barsky 1984). It misses the box unless *enter is the smaller. */
static inline void bounds_clip(bounds2 b, point2 start, point2 end, double *enter, double *leave)
{
    point2 run = point2_minus(end, start);
    double west = (b.west - start.x) / run.x, east = (b.east - start.x) / run.x;
    double north = (b.north - start.z) / run.z, south = (b.south - start.z) / run.z;
    *enter = fmax(fmax(0, fmin(west, east)), fmin(north, south));
    *leave = fmin(fmin(1, fmax(west, east)), fmax(north, south));
}

/* From an area's first sample to its last. */
static inline bounds2 bounds_of_samples(rect area, double spacing_m)
{
    return (bounds2){(double)area.x * spacing_m, (double)area.z * spacing_m,
                     (double)(area.x + area.width - 1) * spacing_m,
                     (double)(area.z + area.height - 1) * spacing_m};
}
