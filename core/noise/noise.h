/* core/noise/noise.h: fractal gradient noise over a rectangle of samples.
 *
 * Comments call noise with a mean of 0 and a standard deviation of 1 a "pattern". */
#pragma once
#include "core/base/box.h"
#include "core/base/work.h"
#include "core/noise/params.h"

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
