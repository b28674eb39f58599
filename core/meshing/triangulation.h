/* core/meshing/triangulation.h: the heights to be covered with triangles, and how closely. */
#pragma once
#include <stdbool.h>

#include "core/base/rect.h"

typedef struct {
    rect tile;
    const float *heights;
    float error_m; /* 0 gives the full grid. */

    /* Optional: the columns to leave out, row by row. A tile narrower than a column has one. */
    const bool *holes;
} triangulation;

static inline int columns_across(rect tile)
{
    return MAX(1, (tile.width - 1) / CHUNK_CELLS);
}

static inline bool in_hole(const triangulation *t, int i, int j)
{
    return t->holes && t->holes[j / CHUNK_CELLS * columns_across(t->tile) + i / CHUNK_CELLS];
}
