/* core/layers/drainage/river_ids.h: names each river after its mouth. */
#pragma once
#include "core/layers/drainage/lattice.h"
#include "core/water/waters.h"

/* What a water_point on the link from s holds as its `river`. Each half fits, because a cell is at
 * least eight samples wide. */
static inline uint64_t river_key(spot s)
{
    return (uint64_t)(uint32_t)s.row << 32 | (uint32_t)s.u;
}

/* Sets the list's `identify`, which turns such keys into ids. Allocates its context in scratch. */
status river_ids_offer(const drainage *d, work *w, int level, water_list *list);
