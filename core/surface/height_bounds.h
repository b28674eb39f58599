/* core/surface/height_bounds.h: between which heights the ground of an area lies, at every lod.
 *
 * Only lod 0 could tell for sure, and that is too much to compute for a coarse tile. So the bounds
 * are the heights at the tile's own lod, with a margin for what that cannot show. */
#pragma once
#include "core/surface/surface.h"

typedef struct {
    const world *world;
    rect area;
    const float *heights; /* NULL if the margin alone would fill the world's range. */
    const int32_t *edits; /* NULL for none. */
    float margin_m;
} coarse_heights;

/* Allocates its planes in scratch. */
status coarse_heights_fill(coarse_heights *out, const world *wd, work *w, rect area);

/* `part` lies in the area that was filled, and has its lod. *steepest_m is the largest step between
 * two of its samples. */
interval coarse_heights_bounds(const coarse_heights *s, rect part, float *steepest_m);
