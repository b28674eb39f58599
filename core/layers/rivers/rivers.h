/* core/layers/rivers/rivers.h: what the parts of the `rivers` layer share.
 *
 * Where a river runs depends on the whole image, so that is solved once, when the recipe is read:
 *
 *   dem          samples the images into a digital elevation model, which is a grid of cells
 *   sea          finds the cells that are sea
 *   flow         finds the way that each cell drains
 *   lakes        picks the hollows and flats that hold water
 *   discs        covers the lakes with discs
 *   centerlines  draws the rivers as smooth lines that never rise
 *   solve        runs those, and keeps the result as a river_map
 *
 * A tile then reads the map: `nearby` lists its water, and `carving` fits the ground to that. */
#pragma once
#include "core/layers/placed_image.h"

#define BLOCK_CELLS 64 /* Along the side of a block of the map's index. */

typedef struct {
    float spring, river_width, lakes;
} rivers_options;

typedef struct {
    float x, z; /* Metres from the map's origin. */
    float level, radius;
} river_vertex;

/* A stretch of river, whose vertices run downstream, or the one vertex of a lake's disc. */
typedef struct {
    uint64_t river;
    uint32_t first;
    uint8_t count;
    uint8_t end; /* The water_role of its last vertex. */
    bool is_spring;
    float extent_m; /* Its water lies within this of its first vertex, along both axes. */
} water_piece;

/* Immutable, and the same for every seed. */
typedef struct {
    double origin[2]; /* The first cell's place in the world. */
    float cell_m;     /* The longer side of a cell. */
    float height_step;

    river_vertex *vertices;
    water_piece *pieces;   /* By the block of their first vertex, row after row. */
    uint32_t *block_start; /* In `pieces`, for each block and for the end. */
    int blocks[2];
    float longest_extent_m, widest_river_m; /* The second is a radius. */

    placed_image water_table;

    /* Elevation data shows the surface of still water, and not its bed. These say whether the
     * images have such a sea, and such a sea or lake. */
    bool has_flat_sea, has_flat_water;
    placed_image offshore; /* Metres from the shore of such water, if there is any. */
} river_map;
