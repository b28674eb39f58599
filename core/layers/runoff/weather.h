/* core/layers/runoff/weather.h: the wear of a lod that is too fine for gullies. Rock breaks up, and
 * soil stays nearly smooth. */
#pragma once
#include "core/base/work.h"
#include "core/layers/runoff/wear_planes.h"

#define WEATHER_MARGIN 2

typedef struct {
    uint32_t seed;
    float spacing_m, roughness;

    /* Planes over the area and its margin. The last three are optional, and bend what the coarser
     * lod did. */
    wear before;
    float *shifts[2], *spare;
} weather_step;

/* Fills the change and the exposure. */
DECLARE_KERNEL(void, weather_once, const weather_step *step, const wear *out);
