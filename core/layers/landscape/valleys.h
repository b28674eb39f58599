/* core/layers/landscape/valleys.h: ground that is the lowest of all its valleys' profiles. */
#pragma once
#include "core/layers/drainage/courses.h"
#include "core/layers/landscape/landscape.h"
#include "core/water/segment.h"

status valleys_draw(const drainage *d, work *w, const land *out);

typedef struct {
    rect area;
    float spacing_m;
    float *height, *inland, *water_table;
    float *steepness, *stretch, *bluff, *ice, *fans, *gorges, *shore;
} valley_planes;

typedef struct {
    segment segment;
    float level[2], floor[2], trough[2], depth[2];
    float least_along, reach_m, fan_slope, shelf_m, rim_m;
} valley;

DECLARE_KERNEL(void, valleys_begin, const drainage *d, const valley_planes *planes);
DECLARE_KERNEL(void, valley_cut, const valley_planes *planes, const valley *v);
DECLARE_KERNEL(void, valley_bear, const valley_planes *planes, const valley *v);
DECLARE_KERNEL(void, valleys_end, const drainage *d, const valley_planes *planes);
DECLARE_KERNEL(void, valleys_soften, const valley_planes *planes, const land *out);
