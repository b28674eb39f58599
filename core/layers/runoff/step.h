/* core/layers/runoff/step.h: one lod's erosion. */
#pragma once
#include "core/base/work.h"
#include "core/tune.h"

typedef struct {
    rect frame;
    uint32_t seed;
    int rounds;
    float spacing_m, limit_m;
    float force, crags, beds, jitter, sharpening, settling, creep;
    const float *base, *table;
    const float *rock, *bedding, *fold;
    float *change, *flow, *deposits;
    float *start, *height, *next, *outflow, *steep, *fall, *grip, *spare;
} runoff_step;

static inline int runoff_margin(int rounds)
{
    return 4 + 2 * rounds + 4;
}

DECLARE_KERNEL(void, runoff_erode, const runoff_step *step);
DECLARE_KERNEL(void, runoff_apply, rect area, float *height, const float *table, const float *change);
