/* core/surface/feature_lines.h: the features of a tile, and where their paths cross water. */
#pragma once
#include "core/base/vec3.h"
#include "core/features/shape.h"
#include "core/world.h"

/* A stretch of a path whose middle lies over water. */
typedef struct {
    uint32_t owner;
    vec3 ends[2]; /* On the last dry ground each way, or where the path ends; at its height. */
    float water_level;
} crossing;

typedef struct {
    shape_list shapes;
    LIST(crossing) crossings; /* In the same order. Each is whole, even if it leaves the tile. */
    point2 origin;
} feature_lines;

/* All that reach it with their shoulders, however thin, and as lod 0 has them without edits.
 * Allocates the lists in scratch. */
status feature_lines_of_tile(const world *wd, work *w, rect tile, feature_lines *out);
