/* core/surface/water_kinds.h: whether the water over a sample is the sea, a lake or a river. */
#pragma once
#include "core/surface/surface.h"

/* In order: the kinds after UNDER_RIVER are still water. */
typedef enum {
    UNDER_AIR,
    UNDER_RIVER,     /* Or a pool, or a flooded pit. */
    UNDER_BACKWATER, /* The same, beside a lake and within a few centimetres of its level. */
    UNDER_LAKE,
    UNDER_SEA,
} water_kind;

typedef struct {
    surface ground; /* Filled up to its water. */
    uint8_t *kinds; /* A plane of water_kind. */
    water_list waters;
} water_map;

static inline bool is_sea_level(const world *wd, float water)
{
    return water <= wd->recipe->sea_level;
}

/* Allocates everything in scratch. */
status water_map_fill(const world *wd, work *w, rect area, water_map *out);

/* The samples of an area that are in a box, whose sides are in metres. */
static inline rect samples_within(const world *wd, rect area, double west, double north,
                                  double east, double south)
{
    double per_m = 1 / world_spacing(wd, area.lod);
    return rect_common(area, rect_between(area.lod, floor_int(west * per_m) + 1,
                                          floor_int(north * per_m) + 1, floor_int(east * per_m),
                                          floor_int(south * per_m)));
}
