/* core/layers/rivers/carving.h: fits the ground to the water that was found in it. It opens a
 * valley where a river cuts through a rise, digs a bed under water whose surface the image shows,
 * and fades the seed's detail out beside both. */
#pragma once
#include "core/layers/layer.h"
#include "core/water/shores.h"

#define DEEPEST_DREDGING_M 40.0f /* Below a surface of water that the image shows. */

/* Planes over the land's area. */
typedef struct {
    shores rivers, lakes;
    const float *plain;    /* The ground without what the seed adds to it. */
    const float *offshore; /* Metres from the shore, on such a surface. NULL if there is none. */
    float flat_sea;        /* The sea's level if it is one, and otherwise -INFINITY. */
    float sea_level, height_step, spacing_m;
} carving;

/* Changes `height`, fills `channel`, and fits `water_table` to the water and the ground. */
DECLARE_KERNEL(void, carving_apply, const carving *c, const land *out);
