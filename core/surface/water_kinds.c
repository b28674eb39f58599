#include "core/surface/water_kinds.h"

#include "core/base/box.h"
#include "core/surface/ground.h"

#define BACKWATER_M 0.06f

static void classify_lake(const world *wd, const water_map *map, const water_point *disc,
                          float level)
{
    rect area = map->ground.area;
    double reach_m = disc->radius + world_spacing(wd, area.lod);
    rect near = samples_within(wd, area, disc->x - reach_m, disc->z - reach_m, disc->x + reach_m,
                               disc->z + reach_m);
    FOR_EACH_CELL (i, y, j, box_of(near)) {
        size_t at = rect_index(area, i, j);
        float water = map->ground.water[at];
        if (map->kinds[at] < UNDER_LAKE && fabsf(water - level) < BACKWATER_M)
            map->kinds[at] = water == level ? UNDER_LAKE : UNDER_BACKWATER;
    }
}

status water_map_fill(const world *wd, work *w, rect area, water_map *out)
{
    TRY(surface_fill(wd, w, area, SURFACE_WATER, &out->ground));
    SCRATCH(w, out->kinds, rect_size(area));
    FOR_EACH_CELL (i, y, j, box_of(area)) {
        size_t at = rect_index(area, i, j);
        float level = out->ground.water[at];
        out->kinds[at] = isnan(level)              ? UNDER_AIR
                         : is_sea_level(wd, level) ? UNDER_SEA
                                                   : UNDER_RIVER;
    }

    out->waters = (water_list){0};
    if (wd->recipe->has_rivers)
        TRY(ground_waters(wd, w, rect_grown(area, 2), &out->waters));
    for (size_t k = 0; k < out->waters.count; k++)
        if (out->waters.points[k].role == WATER_LAKE)
            classify_lake(wd, out, &out->waters.points[k], out->waters.levels[k]);
    return STATUS_OK;
}
