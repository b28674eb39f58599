/* core/noise/lattice.h: the parts of gradient noise (Perlin 2002) that its kernels share. */
#pragma once
#include "core/noise/octaves.h"
#include "core/vector/vector.h"

/* Works on floats and on vectors. */
#define FADE(t) ((t) * (t) * (t) * ((t) * ((t)*6.0f - 15.0f) + 10.0f))

INLINE uint32_t lattice_cell(uint64_t position)
{
    return (uint32_t)(position >> 32);
}

INLINE float lattice_fraction(uint64_t position)
{
    return (float)(int32_t)((uint32_t)position >> 8) * 0x1p-24f;
}

/* The cells and fractions of LANES positions, `step` apart. */
INLINE void lattice_split(uint64_t first, uint64_t step, vuint *cells, vfloat *fractions)
{
    /* In 16-bit halves, so that the carries fit in a lane. */
    vuint low = (uint32_t)(first & 0xffff) + vlanes() * (uint32_t)(step & 0xffff);
    vuint high = ((uint32_t)first >> 16) + vlanes() * ((uint32_t)step >> 16) + (low >> 16);
    *cells = lattice_cell(first) + vlanes() * lattice_cell(step) + (high >> 16);
    *fractions = vto_float((vint)((high & 0xffff) << 8 | (low & 0xffff) >> 8)) * 0x1p-24f;
}

/* Each lattice line has a hash, and a lattice point's comes from the lines that cross there. */
INLINE vuint lattice_point(vuint line_x, vuint line_z)
{
    return (line_x ^ line_z) * 0x9e3779b1u;
}

/* A direction from the whole circle, as a few fixed ones would give the land a grain. Its length is
 * just under sqrt(2), which makes an octave reach from -1 to 1. */
INLINE void lattice_gradient(vuint point, vfloat *x, vfloat *z)
{
    vfloat t = vto_float((vint)(point << 1)) * 0x1p-31f, t2 = t * t; /* In quarter turns. */
    vfloat cosine = 1.4044f + t2 * (t2 * 0.3141f - 1.7185f);
    *x = t * (2.189f - t2 * 0.7914f);
    *z = (vfloat)((vuint)cosine ^ (point & 0x80000000u));
}

/* Folded forms keep a mean near zero, so that a lod which drops an octave keeps its level. */
INLINE vfloat lattice_shape(vfloat value, noise_form form)
{
    if (form == NOISE_PLAIN)
        return value;
    vfloat folded = vabs(value);
    folded = folded * (2.86f - 1.43f * folded) - 0.578f;
    return form == NOISE_BILLOW ? folded : -folded;
}
