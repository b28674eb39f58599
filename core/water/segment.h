/* core/water/segment.h: a straight piece of river, or a lake's centre, placed on a rectangle. */
#pragma once
#include <stdbool.h>

#include "core/base/rect.h"

/* Floats are metres from the anchor, which is the sample at or before the start. So a sample's
 * distance does not depend on the rectangle that holds it. */
typedef struct {
    int anchor_i, anchor_j;       /* From the rectangle's first sample. */
    int west, north, east, south; /* The samples within reach; east and south are excluded. */
    float start_x, start_z, run_x, run_z, per_length2;
} segment;

/* Takes the ends in metres from the world's origin. False if the box that reaches reach_m beyond
 * them misses the area. */
static inline bool segment_place(segment *s, rect area, double spacing_m, const double from[2],
                                 const double to[2], float reach_m)
{
    double per_m = 1 / spacing_m;
    int64_t west = floor_int((MIN(from[0], to[0]) - reach_m) * per_m) + 1 - area.x;
    int64_t east = floor_int((MAX(from[0], to[0]) + reach_m) * per_m) + 1 - area.x;
    int64_t north = floor_int((MIN(from[1], to[1]) - reach_m) * per_m) + 1 - area.z;
    int64_t south = floor_int((MAX(from[1], to[1]) + reach_m) * per_m) + 1 - area.z;
    if (east <= 0 || south <= 0 || west >= area.width || north >= area.height)
        return false;

    int64_t i = floor_int(from[0] * per_m), j = floor_int(from[1] * per_m);
    *s = (segment){(int)(i - area.x),
                   (int)(j - area.z),
                   (int)MAX(west, 0),
                   (int)MAX(north, 0),
                   (int)MIN(east, area.width),
                   (int)MIN(south, area.height),
                   (float)(from[0] - (double)i * spacing_m),
                   (float)(from[1] - (double)j * spacing_m),
                   (float)(to[0] - from[0]),
                   (float)(to[1] - from[1]),
                   0};
    s->per_length2 = 1 / (s->run_x * s->run_x + s->run_z * s->run_z + 1e-6f);
    return true;
}
