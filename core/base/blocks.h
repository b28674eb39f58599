/* core/base/blocks.h: planes that are costly to compute, by way of the memo. */
#pragma once
#include "core/base/work.h"

#define GRID_MAX_PLANES 3

/* Planes over one area, of items of one size. */
typedef struct {
    rect area;
    size_t item_size;
    int count;
    void *planes[GRID_MAX_PLANES];
} grid;

/* Fills every plane of a grid that is made of whole blocks, each `side` items wide. They start
 * a quarter of a side before its multiples. */
typedef status grid_drawer(const void *context, work *w, const grid *out);

/* Fills those planes that are not NULL, with what `draw` gives or once gave. The key's x and z are
 * set here. */
status blocks_fill(work *w, memo_key key, int side, grid_drawer *draw, const void *context,
                   const grid *out);
