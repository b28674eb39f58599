/* core/meshing/triangulate.h: few triangles over a tile's heights, within a true bound. */
#pragma once
#include "core/base/work.h"

typedef struct {
    rect tile;
    const float *heights;
    float error_m; /* 0 gives the full grid. */

    /* Optional: the columns to leave out, row by row. A tile narrower than a column has one. */
    const bool *holes;
} triangulation;

/* Samples by their plane index. All of those on the border are used, and all around a hole, so that
 * whatever lies beyond meets the mesh at every sample. */
typedef struct {
    uint32_t *corners;
    size_t count;
} triangle_list;

/* Takes the list from scratch. */
status triangulate(const triangulation *t, work *w, triangle_list *out);

static inline int columns_across(rect tile)
{
    return MAX(1, (tile.width - 1) / CHUNK_CELLS);
}

static inline bool in_hole(const triangulation *t, int i, int j)
{
    return t->holes && t->holes[j / CHUNK_CELLS * columns_across(t->tile) + i / CHUNK_CELLS];
}
