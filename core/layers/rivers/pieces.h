/* core/layers/rivers/pieces.h: the water of a river_map, while it is being found. */
#pragma once
#include "core/base/buffer.h"
#include "core/layers/rivers/rivers.h"

/* Zeroed, it is empty. Running out of memory is remembered, as in any buffer. */
typedef struct {
    buffer vertices, pieces;
} piece_list;

/* Fills in the piece's `first` and `extent_m`, and copies its `count` vertices. */
void pieces_add(piece_list *list, water_piece piece, const river_vertex *vertices);

/* Copies them into the map, whose cell_m and blocks must be set, and fills in its index. */
status pieces_index(const piece_list *list, river_map *map, pool *memory);

void pieces_release(piece_list *list);

/* The block that holds a place along an axis, or else the nearest one. */
static inline int block_along(const river_map *map, int axis, double metres)
{
    double block = metres / (BLOCK_CELLS * (double)map->cell_m);
    return (int)fmax(0, fmin(block, map->blocks[axis] - 1));
}
