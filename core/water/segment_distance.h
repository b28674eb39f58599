/* core/water/segment_distance.h: for kernels that draw segments. */
#pragma once
#include "core/vector/vector.h"
#include "core/water/segment.h"

/* The squared distance to the segment from LANES samples that start at (i, j). `along` gets how far
 * along its line they lie: 0 at its start, and 1 at its end. */
INLINE vfloat segment_distance2(const segment *s, float spacing_m, int i, int j, vfloat *along)
{
    vfloat x = vto_float((vint)vlanes() + (i - s->anchor_i)) * spacing_m - s->start_x;
    float z = (float)(j - s->anchor_j) * spacing_m - s->start_z;
    *along = (x * s->run_x + z * s->run_z) * s->per_length2;

    vfloat nearest = vclamp(*along, 0, 1), dx = x - nearest * s->run_x, dz = z - nearest * s->run_z;
    return dx * dx + dz * dz;
}

/* Whole vectors start where the plane's do, so that one segment's stores meet the next one's loads.
 * Lanes outside the segment's box must then change nothing. */
INLINE int segment_first_column(const segment *s)
{
    return s->west / LANES * LANES;
}

INLINE vint segment_holds(const segment *s, int i)
{
    vint columns = (vint)vlanes() + i;
    return (columns >= s->west) & (columns < s->east);
}
