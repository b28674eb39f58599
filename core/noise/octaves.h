/* core/noise/octaves.h: what noise.c hands to its kernels. */
#pragma once
#include "core/base/box.h"
#include "core/base/work.h"
#include "core/noise/params.h"

/* One lattice. Positions on it are 32.32 fixed point, so they are as exact at the world's edge as
 * at its origin, and do not depend on where a rectangle starts. */
typedef struct {
    uint64_t x, z;      /* Of the rectangle's first sample. */
    uint64_t step;      /* From one sample to the next. */
    uint64_t y, step_y; /* For a box. */
    uint32_t seed_x, seed_z;
    float amplitude;
    float cells_per_m;
} octave;

typedef struct {
    octave octaves[NOISE_MAX_OCTAVES];
    int count;
    noise_form form;
    float base;
} octave_set;

/* Floats of scratch that the first kernel needs, for each octave and each column of the stride. */
#define NOISE_SCRATCH_PER_COLUMN 8

DECLARE_KERNEL(void, noise_on_grid, const octave_set *set, rect area, float *scratch, float *plane);
DECLARE_KERNEL(void, noise_shifted, const octave_set *set, const noise_domain *domain,
               float *plane);

/* Adds one octave to *base, or if that is NULL to the field. It needs that much scratch, and six
 * floats more a column for each of the area's rows and two. */
DECLARE_KERNEL(void, noise_in_box, const octave *o, const float *base, box samples, float *scratch,
               float *field);
