/* core/noise/params.h: what describes a noise, and where it is taken. */
#pragma once
#include "core/base/rect.h"

#define NOISE_MAX_OCTAVES 16

typedef enum { NOISE_PLAIN, NOISE_RIDGED, NOISE_BILLOW } noise_form;

/* The first octave stays within `amplitude` of `base`. Each later one is `gain` times as high and
 * `lacunarity` times as fine. A lod leaves out the octaves that are too fine for its samples. */
typedef struct {
    float wavelength, amplitude;
    int octaves;
    float gain, lacunarity;
    int form; /* noise_form */
    float base;
} noise;

/* Where the noise is taken. */
typedef struct {
    uint64_t seed;
    double spacing_m; /* Of lod 0. */
    rect area;
    const float *shift_x_m, *shift_z_m; /* Optional planes that move each sample. Slower. */
} noise_domain;
