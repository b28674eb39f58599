/* core/features/grading.h: cuts and fills the ground to shapes, and keeps the water in its place.
 *
 * A path changes nothing that is wet, but for pools. A pad fills the water that it covers, and
 * where it lies lower than a river or lake beside it, a dike holds that back. Only the sea floods
 * what is dug. */
#pragma once
#include "core/base/interval.h"
#include "core/features/placed_shape.h"

typedef struct {
    rect area;
    double spacing_m;
    float sea_level;
    interval range;

    /* These have one sample more all round. Water is its level, and NaN where it is dry. */
    const float *height_before, *water_before;
    const float *pools; /* Optional: above 0 where that water is only a pool. */

    float *height, *water;
} graded_ground;

status grading_apply(work *w, shape_list shapes, const graded_ground *ground);

/* What grading_add sums up over the shapes, for grading_finish. Planes over `frame`. */
typedef struct {
    rect frame;
    float *weights, *levels; /* The second is a sum, to be divided by the first. */
    float *pull, *pad_pull;  /* From 0 where the ground stays, to 1 where it takes that level. */
    float *pad_top;          /* The level of the last pad there, or infinite. */
} grading;

DECLARE_KERNEL(void, grading_add, const grading *g, const placed_shape *s);
DECLARE_KERNEL(void, grading_finish, const grading *g, const graded_ground *ground);
