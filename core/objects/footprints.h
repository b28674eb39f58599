/* core/objects/footprints.h: the footprints on one lod-0 tile, in a grid that finds them fast. */
#pragma once
#include "core/base/work.h"

typedef struct {
    double x, z; /* Metres from the world's origin. */
    float radius;
} footprint;

typedef struct {
    footprint footprint;
    uint32_t next; /* In the same cell. */
} footprint_link;

typedef struct {
    double west, north, cells_per_m;
    int across;
    uint32_t *firsts; /* For each cell, an index of `links`, where 0 ends a list. */
    footprint_link *links;
    uint32_t last_link;
} footprint_grid;

/* Takes room from scratch, for `most` footprints on a tile that is side_m wide. */
status footprints_create(footprint_grid *grid, work *w, double side_m, size_t most);

/* Empties it, for the tile with this corner. */
void footprints_reset(footprint_grid *grid, double west, double north);

/* It must lie within the tile, and touch no other. */
void footprints_add(footprint_grid *grid, footprint f);
bool footprints_touch(const footprint_grid *grid, footprint f);

/* Printed radii are rounded, and must not overlap either. */
#define FOOTPRINT_GAP_M 0.004

static inline bool footprints_overlap(footprint a, footprint b)
{
    double dx = a.x - b.x, dz = a.z - b.z, reach = (a.radius + b.radius) + FOOTPRINT_GAP_M;
    return dx * dx + dz * dz < reach * reach;
}
