/* core/noise/noise.h: fractal gradient noise over a rectangle of samples. */
#pragma once
#include "core/base/box.h"
#include "core/base/work.h"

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

/* Plain noise with a standard deviation of 1. */
noise noise_pattern(float wavelength, int octaves, float gain);

/* The value that `share` of a pattern lies above. */
float noise_threshold(float share);

/* No value is further than this from the base. */
float noise_reach(const noise *n);

status noise_fill(const noise *n, const noise_domain *domain, work *w, float *plane);

/* The same into a new plane of scratch, with a seed of its own for each purpose. */
status noise_plane(const noise *n, noise_domain domain, int purpose, work *w, float **plane);

/* Plain noise in three dimensions, `squash` times finer upwards. */
status noise_fill_box(const noise *n, uint64_t seed, double spacing_m, float squash, box samples,
                      work *w, float *field);
