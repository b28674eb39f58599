/* core/layers/drainage/relief.h: the ground between the rivers. */
#pragma once
#include "core/layers/drainage/lattice.h"
#include "core/water/shores.h"

/* Fills the heights, the channel and, if `out` has one, the water table. */
status relief_fill(const drainage *d, work *w, const land *out);

#define RELIEF_PLANES 3 /* Height, channel and water table. */

typedef void corner_reader(const drainage *d, const node *n, float cell_m,
                           float values[RELIEF_PLANES]);

/* Fills out's planes with the triangles between what `read` gives for the nodes. */
status relief_draw_lattice(const drainage *d, work *w, corner_reader *read, const land *out);

/* The rest is for the kernels. */

static inline float *relief_plane(const land *l, int k)
{
    return k == 0 ? l->height : k == 1 ? l->channel : l->water_table;
}

/* A node, as the corner of triangles. */
typedef struct {
    int i, j;   /* The sample at or before it, from the area's first. */
    float x, z; /* From that sample, in samples. */
    float values[RELIEF_PLANES];
} corner;

/* Draws the triangles between two rows of `count` corners. `west` starts half a cell before
 * `east`. */
DECLARE_KERNEL(void, relief_draw_strip, const land *out, const corner *west, const corner *east,
               int count);

/* Steepens the shore where steep land meets the sea. */
DECLARE_KERNEL(void, relief_raise_cliffs, const drainage *d, const float *steepness,
               const land *out);

/* Brings the ground along rivers to just above their water, but fills no lake or sea. */
DECLARE_KERNEL(void, relief_open_valleys, const shores *rivers, const shores *lakes,
               float sea_level, const land *out);

/* Cheap ground for the lods that are too coarse for any level of the network: the same coasts, and
 * ranges of about the same height. */
DECLARE_KERNEL(void, relief_stand_in, const drainage *d, const float *inland,
               const float *steepness, const land *out);
