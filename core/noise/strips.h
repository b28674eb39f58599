/* core/noise/strips.h: the parts that the separable kernels share. */
#pragma once
#include "core/noise/lattice.h"

/* What one octave keeps for LANES columns. */
typedef struct {
    vfloat north_level, north_tilt, south_level, south_tilt;
} strip;

typedef struct {
    vuint west_line, east_line;
    vfloat fraction, fade;
} columns;

_Static_assert(sizeof(strip) + sizeof(columns) == NOISE_SCRATCH_PER_COLUMN * sizeof(vfloat), "");

static inline void place_columns(const octave *o, columns *c, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        vuint cells;
        lattice_split(o->x + i * LANES * o->step, o->step, &cells, &c[i].fraction);
        c[i].west_line = vhash(cells + o->seed_x);
        c[i].east_line = vhash(cells + 1 + o->seed_x);
        c[i].fade = FADE(c[i].fraction);
    }
}

/* Adds to *base if there is one, and else to the row. */
INLINE void add_octave_to_row(const octave *o, noise_form form, const float *base, float fraction,
                              const strip *s, size_t count, float *row)
{
    /* A plain octave's amplitude rides on the weights. */
    float scale = form == NOISE_PLAIN ? o->amplitude : 1, amplitude = o->amplitude;
    float south = FADE(fraction) * scale, north = scale - south;
    float north_dz = north * fraction, south_dz = south * (fraction - 1);
    vfloat start = vall(base ? *base : 0);

    for (size_t i = 0; i < count; i++) {
        vfloat value = (s[i].north_level * north + s[i].north_tilt * north_dz) +
                       (s[i].south_level * south + s[i].south_tilt * south_dz);
        if (form != NOISE_PLAIN)
            value = lattice_shape(value, form) * amplitude;
        vstore(row + i * LANES, (base ? start : vload(row + i * LANES)) + value);
    }
}
