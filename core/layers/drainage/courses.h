/* core/layers/drainage/courses.h: rivers as smooth, winding lines, and lakes as discs. */
#pragma once
#include "core/layers/drainage/drainage.h"
#include "core/water/waters.h"

/* The lakes and rivers whose valleys or shores may touch the area, but no river whose half-width
 * is below least_radius metres. Takes the list from scratch. */
status courses_find(const drainage *d, work *w, rect area, float least_radius, water_list *out);

/* What a valley is like at a point of its line. */
typedef struct {
    float floor, length, steepness; /* As a node's. */
    float ice;                      /* From 0 to 1. */
    float lake;                     /* 1 in a lake, and 0 on land. */
} valley_section;

/* The lines of the valleys within margin_m of the area, wet or dry, from where they are
 * least_length long. Their rivers wind within their floors. Takes the list, and a section for each
 * of its points, from scratch. */
status courses_find_valleys(const drainage *d, work *w, rect area, float least_length,
                            float margin_m, water_list *out, valley_section **sections);
