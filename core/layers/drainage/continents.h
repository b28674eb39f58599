/* core/layers/drainage/continents.h: where the land is, and where its mountains are. */
#pragma once
#include "core/layers/drainage/drainage.h"

/* Allocates two planes in scratch. `inland` is roughly the metres to the coast, and negative at
 * sea. `steepness` is the slope of the hillsides, as rise over run. */
status continents_fill(const drainage *d, work *w, rect area, float **inland, float **steepness);

/* Turns patterns of noise into the distance inland, and the steepness. */
DECLARE_KERNEL(void, continents_shape, const drainage *d, rect area, float *inland,
               float *steepness, const float *crests);
