/* core/surface/biome_mask.h: limits a layer, or caves, to some biomes. */
#pragma once
#include "core/layers/mask.h"

extern const mask_type biome_mask_type;

/* The smoothed share of some biomes, a bit for each. Allocates the plane in scratch, and may leave
 * it NULL if they are absent. */
status biome_mask_share(const world *wd, work *w, uint32_t biomes, rect area, float **out);
