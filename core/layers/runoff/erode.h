/* core/layers/runoff/erode.h: the wear of one lod, by water that flows over it. */
#pragma once
#include "core/layers/layer.h"
#include "core/layers/runoff/scales.h"
#include "core/layers/runoff/wear_planes.h"

typedef struct {
    wear_scale scale;
    uint32_t seed;
    float spacing_m, limit_m;
    float bed_spacing_m; /* Of the hard beds, which several lods share. */
    uint32_t bed_seed;

    /* Planes over one frame. */
    wear worn;                 /* What the coarser lods did, to which this one's is added. */
    land base;                 /* The layers below, with their water table. */
    float *softness, *bedding; /* Patterns of noise: how fast rock wears, and how bedded it is. */
    float *folds;              /* How many metres folding has moved the beds of rock down. */
    float *shifts[2];          /* Patterns of noise that move samples east and south. */
    float *spare[9];
} erode_step;

/* Samples this near to the frame's border come out wrong. */
static inline int erode_margin(int rounds)
{
    return 8 + 2 * rounds;
}

DECLARE_KERNEL(void, erode_once, const erode_step *step);
