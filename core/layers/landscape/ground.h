/* core/layers/landscape/ground.h: the ground of a landscape, with its cliffs and beaches. */
#pragma once
#include "core/layers/landscape/strata.h"

/* Fills the heights, the channel and, if `out` has one, the water table. */
status landscape_ground_fill(const drainage *d, work *w, const land *out);

/* Fills `out` with the higher of bedrock and sediment. Returns whether any of it is coast that
 * ground_wear_coast would change. */
DECLARE_KERNEL(bool, ground_join, const drainage *d, const strata *s, const land *out);

/* `rockiness` is a pattern of noise. */
DECLARE_KERNEL(void, ground_wear_coast, const drainage *d, const strata *s, const float *rockiness,
               const float *steepness, const land *out);
