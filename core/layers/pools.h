/* core/layers/pools.h: what the `pools` layer shares with its kernels.
 *
 * The layer finds ground that lies a little above a level water table, and replaces it with noise
 * around the table's height. It notes where it did in the land's `pools`, and ground_fill later
 * puts water into the hollows there. */
#pragma once
#include "core/layers/layer.h"

typedef struct {
    float size, share, depth, reach;
    variant mask;
} pools_params;

/* From 1 where the water table is level to 0 where it is too steep for a pool. `table` has one
 * sample more all round. */
DECLARE_KERNEL(void, pools_find_level, rect area, const float *table, float spacing_m, float *out);

/* `allowed` is from 0 to 1, and `pattern` is a plane of noise. */
DECLARE_KERNEL(void, pools_dig, const pools_params *p, const float *allowed, const float *pattern,
               const land *ground);
