/* core/layers/landscape/coast.h: what the waves do to a shore: cliffs and beaches. */
#pragma once
#include "core/layers/landscape/landscape.h"

/* Changes the heights, which relief_fill gave. */
status coast_shape(const drainage *d, work *w, const land *out);

DECLARE_KERNEL(bool, coast_is_near, const drainage *d, const land *ground);

/* `rockiness` is a pattern of noise. */
DECLARE_KERNEL(void, coast_wear, const drainage *d, const float *rockiness, const float *steepness, const land *out);
