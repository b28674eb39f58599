/* core/layers/pools.h: what the `pools` layer shares with its kernels. */
#pragma once
#include "core/layers/layer.h"

typedef struct {
    float size, share, depth, reach;
    variant mask;
} pools_params;

/* Fills `suitability`, from 0 to 1, for the ground's area. `framed` has one sample more all round.
 */
DECLARE_KERNEL(void, pools_find_room, const pools_params *p, const land *framed, const land *ground,
               float spacing_m, float *suitability);

/* `pattern` is a plane of noise. */
DECLARE_KERNEL(void, pools_dig, const pools_params *p, const float *suitability,
               const float *pattern, const land *ground);
