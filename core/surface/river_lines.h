/* core/surface/river_lines.h: the rivers of a tile, as lines that run downstream. */
#pragma once
#include "core/world.h"

typedef struct {
    double x, z; /* Metres from the world's origin. */
    float level, width;
    bool ends_line;

    /* Of the line that it ends. WATER_GOES_ON means that the next tile has more of the river. */
    water_role end;
    uint64_t river;
} river_point;

typedef struct {
    river_point *points;
    size_t count;
    double origin_x, origin_z;
} river_lines;

/* Allocates the points in scratch. */
status river_lines_of_tile(const world *wd, work *w, rect tile, river_lines *out);
