/* core/vector/planes.h: arithmetic on whole planes. */
#pragma once
#include "core/base/interval.h"
#include "core/base/work.h"

void plane_set(rect area, float *plane, float value);

/* Allocates a plane in scratch, and sets it. */
status plane_create(work *w, rect area, float value, float **out);

/* Copies the samples that the two areas, of one lod, have in common. */
void plane_copy(rect to_area, float *to, rect from_area, const float *from);

/* Replaces a plane over `whole` with a copy, in scratch, of its part over `part`. */
status plane_crop(work *w, rect whole, rect part, float **plane);

/* Widens `found` to the plane's lowest and highest sample. */
DECLARE_KERNEL(void, plane_measure, rect area, const float *plane, interval *found);

/* plane += addend */
DECLARE_KERNEL(void, plane_add, rect area, float *plane, const float *addend);

/* values += units * scale, for a whole number of the widest vectors. */
DECLARE_KERNEL(void, add_fixed_point, float *values, const int32_t *units, float scale,
               size_t count);

/* plane *= a smooth step that is 0 where `by` is `from`, and 1 where it is `to`. */
DECLARE_KERNEL(void, plane_mask, rect area, float *plane, const float *by, float from, float to);

/* The value at (x, z), in samples from the area's first one, which must lie between samples. */
static inline float plane_bilinear(rect area, const float *plane, double x, double z)
{
    int i = (int)x, j = (int)z;
    const float *north = plane + (size_t)j * rect_stride(area) + i;
    const float *south = north + rect_stride(area);
    float u = (float)(x - i), v = (float)(z - j);
    return lerp(lerp(north[0], north[1], u), lerp(south[0], south[1], u), v);
}
