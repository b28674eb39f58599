/* core/layers/runoff/wear_vectors.h: what the kernels of runoff share. */
#pragma once
#include "core/vector/vector.h"

/* Visits the samples that are `margin` or more from the area's border, as one long row. So it also
 * visits those at the ends of the rows, which get wrong values and belong to the margin. */
#define FOR_EACH_INNER(at, area, margin)                                                      \
    for (size_t at = (size_t)(margin) * (rect_stride(area) + 1), end_ = rect_size(area) - at; \
         at < end_; at += LANES)

/* For vhash, once a sample's column is added. */
INLINE vuint row_key(rect area, int row, uint32_t seed)
{
    return vhash((vuint){0} + (uint32_t)(area.z + row) + seed) + vlanes() + (uint32_t)area.x;
}

/* A change is bounded by the height above the water that the ground drains to. So it builds no dam
 * across a river, and cuts a hillside back no lower than the flood plain. `share` scales the
 * bounds. */
INLINE vfloat wear_limited(vfloat change, vfloat above_water, float limit_m, float share)
{
    vfloat room = vclamp(above_water, 0, limit_m) * share;
    vfloat deepest = vmax(0.4f * room, 0.9f * room - limit_m * 0.03f);
    return vmin(vmax(change, -deepest), room);
}

/* Near 0 on deep deposits, 1 on ordinary ground, and several on bare rock. */
INLINE vfloat ruggedness(vfloat exposure)
{
    vfloat root = 1.0f + 0.36f * exposure;
    return vlerp(vall(0.07f), vall(1), root * root);
}

INLINE vfloat parabola(vfloat before, vfloat here, vfloat after, vfloat t)
{
    return here + t * 0.5f * ((after - before) + t * ((after + before) - (here + here)));
}

/* A plane's values at up to one sample from `at`, by `reach` times the shifts there. */
INLINE vfloat shifted(const float *plane, size_t stride, size_t at, float *const shifts[2],
                      vfloat reach)
{
    vfloat x = vclamp(vload(shifts[0] + at) * reach, -1, 1), rows[3];
    const float *p = plane + at - stride;
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++, p += stride)
        rows[k] = parabola(vload(p - 1), vload(p), vload(p + 1), x);
    return parabola(rows[0], rows[1], rows[2], vclamp(vload(shifts[1] + at) * reach, -1, 1));
}

/* A lod's forms tend to follow its rows and columns. The next lod hides that by reading them a
 * little aside, but by less where they are steep, so that a height changes by about most_m at
 * most. */
INLINE vfloat bent(const float *change, size_t stride, size_t at, float *const shifts[2],
                   float most_m)
{
    const float *p = change + at;
    vfloat steepness =
        vabs(vload(p + 1) - vload(p - 1)) + vabs(vload(p + stride) - vload(p - stride));
    return shifted(change, stride, at, shifts, 0.9f * most_m / (most_m + 0.3f * steepness));
}
