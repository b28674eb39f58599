/* core/layers/drainage/outlets.h: the neighbour that each new source drains to. */
#pragma once
#include "core/layers/drainage/lattice.h"

/* Planes over some nodes, and a margin of one around them. */
typedef struct {
    rect area; /* With the margin. */
    float cell_m;

    float *dx, *dz, *floor;
    float *height;        /* INFINITY for a node that no stream may drain to. */
    float *slope;         /* Of a stream that starts here. */
    uint32_t *jitters[2]; /* Six random bytes, one for each direction. */

    /* What the kernel finds. */
    uint32_t *direction;
    float *run;
} outlets;

DECLARE_KERNEL(void, outlets_choose, const outlets *planes);
