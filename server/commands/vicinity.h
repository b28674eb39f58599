/* server/commands/vicinity.h: the tiles that lie within a radius of some places. */
#pragma once
#include "core/world.h"
#include "server/commands/place.h"

typedef uint32_t lod_set; /* Bit n stands for lod n. */

typedef struct {
    const place *places;
    size_t place_count;
    double radius_m;
    lod_set lods;
} vicinity;

typedef struct {
    int lod, x, z;
    float distance_m; /* From its nearest point to the nearest place. */
} nearby_tile;

typedef LIST(nearby_tile) nearby_tiles;

static inline double tile_side_m(const world *wd, int lod)
{
    return wd->recipe->tile_size * world_spacing(wd, lod);
}

/* Lists each tile once, the nearest first. Free out->items whatever the result. */
status vicinity_tiles(const vicinity *v, const world *wd, nearby_tiles *out, problem *p);
