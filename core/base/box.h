/* core/base/box.h: boxes of samples. A field over one is a plane for each y, the lowest first. */
#pragma once
#include "core/base/rect.h"

typedef struct {
    rect area;
    int64_t y;
    int layers;
} box;

static inline box box_of(rect area)
{
    return (box){area, 0, 1};
}

static inline size_t box_size(box b)
{
    return rect_size(b.area) * (size_t)b.layers;
}

static inline size_t box_index(box b, int64_t x, int64_t y, int64_t z)
{
    return (size_t)(y - b.y) * rect_size(b.area) + rect_index(b.area, x, z);
}

static inline box box_grown(box b, int margin, int margin_y)
{
    return (box){rect_grown(b.area, margin), b.y - margin_y, b.layers + 2 * margin_y};
}

static inline box box_common(box a, box b)
{
    int64_t y = MAX(a.y, b.y);
    return (box){rect_common(a.area, b.area), y,
                 (int)MAX(0, MIN(a.y + a.layers, b.y + b.layers) - y)};
}

/* The least box around both. One that has no layers counts as empty. */
static inline box box_around(box a, box b)
{
    if (!a.layers || !b.layers)
        return a.layers ? a : b;
    int64_t y = MIN(a.y, b.y);
    return (box){rect_between(a.area.lod, MIN(a.area.x, b.area.x), MIN(a.area.z, b.area.z),
                              MAX(a.area.x + a.area.width, b.area.x + b.area.width) - 1,
                              MAX(a.area.z + a.area.height, b.area.z + b.area.height) - 1),
                 y, (int)(MAX(a.y + a.layers, b.y + b.layers) - y)};
}

/* Visits each row of a box by its y and z. */
#define FOR_EACH_ROW(row_y, row_z, b)                                \
    for (int64_t row_y = (b).y; row_y < (b).y + (b).layers; row_y++) \
        for (int64_t row_z = (b).area.z; row_z < (b).area.z + (b).area.height; row_z++)

#define FOR_EACH_CELL(cell_x, cell_y, cell_z, b) \
    FOR_EACH_ROW (cell_y, cell_z, b)             \
        for (int64_t cell_x = (b).area.x; cell_x < (b).area.x + (b).area.width; cell_x++)
