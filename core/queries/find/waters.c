/* core/queries/find/waters.c: lakes, the coast, and the mouths of rivers on it. */
#include "core/queries/find/search.h"
#include "core/queries/points.h"
#include "core/surface/ground.h"
#include "core/surface/water_kinds.h"

#define LEAST_LAKE_DEPTH_M 0.5f
#define MOUTH_REACH 4     /* A river may end this many of a lead's samples from its coast, */
#define MOUTH_REACH_M 150 /* and this much more. */

static status detect_lakes(const place_search *s, const world *wd, work *w, rect area, float *y)
{
    water_map map;
    (void)s;
    if (!wd->recipe->has_rivers)
        return STATUS_OK;
    TRY(water_map_fill(wd, w, area, &map));
    FOR_EACH_CELL (i, layer, j, box_of(area)) {
        size_t at = rect_index(area, i, j);
        float level = map.ground.water[at];
        if (map.kinds[at] == UNDER_LAKE && level - map.ground.height[at] >= LEAST_LAKE_DEPTH_M)
            y[at] = level;
    }
    return STATUS_OK;
}

/* Dry samples beside the sea. */
static status detect_coast(const place_search *s, const world *wd, work *w, rect area, float *y)
{
    surface ground;
    (void)s;
    TRY(surface_fill(wd, w, rect_grown(area, 1), SURFACE_WATER, &ground));
    ptrdiff_t stride = (ptrdiff_t)rect_stride(ground.area);
    FOR_EACH_CELL (i, layer, j, box_of(area)) {
        size_t at = rect_index(ground.area, i, j);
        const float *water = ground.water + at;
        if (isnan(*water) && (is_sea_level(wd, water[-1]) || is_sea_level(wd, water[1]) ||
                              is_sea_level(wd, water[-stride]) || is_sea_level(wd, water[stride])))
            y[rect_index(area, i, j)] = ground.height[at];
    }
    return STATUS_OK;
}

static status detect_river_coast(const place_search *s, const world *wd, work *w, rect area,
                                 float *y)
{
    return wd->recipe->has_rivers ? detect_coast(s, wd, w, area, y) : STATUS_OK;
}

/* An edit may have filled it in. */
static status offer_mouth(place_search *s, const world *wd, work *w, const water_point *end)
{
    if (2 * end->radius < s->query.min_width || !world_holds_place(wd, end->x, end->z) ||
        search_is_crowded(s, end->x, end->z, end->x, end->z))
        return STATUS_OK;
    ground_point there;
    TRY(points_query(wd, w, &(point2){end->x, end->z}, 1, &there));
    if (!isnan(there.water))
        search_offer(s, wd, (found_place){{end->x, there.water, end->z}, .width = 2 * end->radius});
    return STATUS_OK;
}

/* A river's line can run on, far under the sea that it has reached. */
static size_t first_at_sea(const world *wd, const water_list *waters, size_t end)
{
    while (end > 0 && waters->points[end - 1].role == WATER_FLOWS &&
           is_sea_level(wd, waters->levels[end - 1]))
        end--;
    return end;
}

static status confirm_mouths(place_search *s, const world *wd, work *w, const lead *l)
{
    int lod = MAX(l->area.lod, world_lod_near(wd, MOUTH_REACH_M));
    while (lod > 0 && 2 * least_river_radius(world_spacing(wd, lod)) > s->query.min_width)
        lod--;
    int margin = MOUTH_REACH + (int)(MOUTH_REACH_M / world_spacing(wd, l->area.lod));

    water_list waters;
    TRY(ground_waters(wd, w, rect_at_lod(rect_grown(l->area, margin), lod), &waters));
    for (size_t k = 0; k < waters.count; k++)
        if (waters.points[k].role == WATER_JOINS_SEA)
            TRY(offer_mouth(s, wd, w, &waters.points[first_at_sea(wd, &waters, k)]));
    return STATUS_OK;
}

static int mouth_lod(const world *wd)
{
    return world_lod_near(wd, 2 * MOUTH_REACH_M);
}

const place_finder lake_finder = {0, 48, 16, detect_lakes, .is_one_per_level = true};
const place_finder coast_finder = {500, 24, 16, detect_coast};
const place_finder river_mouth_finder = {50, 24, 64, detect_river_coast, confirm_mouths, mouth_lod};
