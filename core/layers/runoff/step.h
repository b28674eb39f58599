/* core/layers/runoff/step.h: one lod's erosion. */
#pragma once
#include "core/layers/layer.h"
#include "core/tune.h"

typedef struct {
    rect frame;
    uint32_t seed;
    int rounds;
    float spacing_m, limit_m;
    float force, crags, beds, jitter, sharpening, patches, creep, notch, keep, deepening, warp;
    float *shift_x, *shift_z, *unwarped, *chance, *bent;
    const float *base, *table;
    const float *softness, *bedding, *fold;
    float *change, *flow, *exposure;
    float *start, *height, *next, *outflow, *steep, *fall, *grip, *spare;
} runoff_step;

static inline int runoff_margin(int rounds)
{
    return 4 + 2 * rounds + 4;
}

DECLARE_KERNEL(void, runoff_erode, const runoff_step *step);
DECLARE_KERNEL(void, runoff_apply, rect area, float *height, const float *table, const float *change);
DECLARE_KERNEL(void, runoff_weather, const runoff_step *step, const float *change, const float *exposure, const float *flow, rect area, float *const out[3]);
DECLARE_KERNEL(void, runoff_describe, const land *out, const float *flow, const float *exposure);
DECLARE_KERNEL(void, runoff_bend, const runoff_step *step, const float *from, float *to);
