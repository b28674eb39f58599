/* core/features/placed_shape.h: a shape on a rectangle of samples, ready for a kernel. */
#pragma once
#include "core/base/work.h"
#include "core/features/shape.h"
#include "core/water/segment.h"

typedef struct {
    feature_shape shape;
    segment diagonal; /* Of its bounds. */
    float spacing_m;
} placed_shape;

/* Readies the samples within reach_m of the top, and spends for them. There may be none. */
static inline status shape_place(placed_shape *out, work *w, const feature_shape *s, float reach_m,
                                 rect area, double spacing_m)
{
    bounds2 b = shape_bounds(s, 0);
    *out = (placed_shape){*s, .spacing_m = (float)spacing_m};
    segment *d = &out->diagonal;
    segment_place(d, area, spacing_m, (double[]){b.west, b.north}, (double[]){b.east, b.south},
                  reach_m + 0.001f);
    return work_spend(w, 50 + 2 * (size_t)(d->east - d->west + MAX_LANES) *
                                  (size_t)(d->south - d->north));
}
