/* core/objects/circles.h: the ground that objects take up, as circles, and a grid over one lod-0
 * tile that finds them fast. */
#pragma once
#include "core/base/work.h"

typedef struct {
    double x, z; /* Metres from the world's origin. */
    float radius;
} circle;

typedef struct {
    circle circle;
    uint32_t next; /* In the same cell. */
} circle_link;

typedef struct {
    double west, north, cells_per_m;
    int across;
    uint32_t *firsts; /* For each cell, an index of `links`, where 0 ends a list. */
    circle_link *links;
    uint32_t last_link;
} circle_grid;

/* Allocates room in scratch, for `most` circles on a tile that is side_m wide. */
status circle_grid_create(circle_grid *grid, work *w, double side_m, size_t most);

/* Empties it, for the tile with this corner. */
void circle_grid_reset(circle_grid *grid, double west, double north);

/* It must lie within the tile, and touch no other. */
void circle_grid_add(circle_grid *grid, circle c);
bool circle_grid_touches(const circle_grid *grid, circle c);

/* Printed radii are rounded, and must not overlap either. */
#define OBJECT_GAP_M 0.004

static inline bool circles_overlap(circle a, circle b)
{
    double dx = a.x - b.x, dz = a.z - b.z, reach = (a.radius + b.radius) + OBJECT_GAP_M;
    return dx * dx + dz * dz < reach * reach;
}
