/* core/water/shores.h: for each sample, the distance to the nearest river or lake, and the water's
 * level there. */
#pragma once
#include "core/base/work.h"
#include "core/water/segment.h"
#include "core/water/waters.h"

/* Planes over `area`. */
typedef struct {
    rect area;
    float *nearness; /* 1 in the water and one sample beyond, and 0 from the end of its reach. */
    float *edge;     /* Metres from the water's edge, negative inside. */
    float *weights;  /* Of rivers only: their `level` is a sum, to be divided by this. */
    float *level;
    float *radius; /* Of contained rivers only, and a sum like `level`. It may be less than is
                      drawn. */
} shores;

/* How far from its edge water affects the ground: metres, plus multiples of its radius and of the
 * spacing. */
typedef struct {
    float metres, radii, spacings;
    float largest_radius; /* Larger water reaches no further. 0 for no limit. */
} water_reach;

static inline float water_reach_m(water_reach reach, float radius, float spacing_m)
{
    if (reach.largest_radius > 0)
        radius = MIN(radius, reach.largest_radius);
    return reach.metres + reach.radii * radius + reach.spacings * spacing_m;
}

/* Of rivers (WATER_FLOWS) or of lakes. Allocates planes in scratch, or leaves them NULL if no such
 * water is within reach. */
status shores_find(shores *out, work *w, rect area, double spacing_m, const water_list *list,
                   water_role role, water_reach reach);

typedef struct {
    segment segment;
    float level[2], radius[2], true_radius[2], reach_m;
    bool is_lake;
} water_segment;

DECLARE_KERNEL(void, shores_draw, const shores *s, const water_segment *water, float spacing_m);
