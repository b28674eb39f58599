/* core/layers/erosion.h: what erosion_layer.c hands to its kernel. */
#pragma once
#include "core/base/work.h"

#define GULLY_SAMPLES 6.0f /* From one gully to the next, at the lod that cuts them. */

/* One lod's work. Slopes are in metres a sample. */
typedef struct {
    uint32_t seed;
    float depth, sharpening, roughness, talus;
    float tussocks_m; /* The height of small bumps, which even level ground gets. */
    float limit_m;    /* The most that a height may change. */

    /* Planes over the area grown by one sample. */
    const float *base;    /* The ground of the layers below. */
    float *change;        /* What coarser lods did to it. This becomes the changed ground. */
    const float *channel; /* Optional: 1 where the ground must stay. */

    /* Planes over the area. */
    rect area;
    float *height;  /* Gets the new change if `as_change`, and else the new ground. */
    float *gullies; /* Optional: those of coarser lods, to which this one's are added. */
    bool as_change;
} erosion_step;

/* Floats of scratch that the kernel needs for each column of the stride. */
#define EROSION_SCRATCH_PER_COLUMN 11

DECLARE_KERNEL(void, erosion_cut, const erosion_step *step, float *scratch);
