#include "core/water/seepage.h"

#include "core/base/box.h"
#include "core/water/shores.h"

/* From the water's edge, the groundwater is level, and then sinks until its reach ends. So a long
 * trench runs dry on a slope, and not at a wall. */
#define LEVEL_FOR_M 50
#define REACH_M 150
#define SINKING 0.25f

/* A lake's outline takes in the slopes beside it, where a river may run far above its level. So
 * each metre that the ground rises over a lake counts as this many away from it. */
#define LAKE_DISTANCE_PER_M 10

#define LOWLAND_M 1 /* Ground that is no further below the water beside it fills to its brim. */

rect seepage_pits(const dug_ground *dug)
{
    box found = {0};
    FOR_EACH_ROW (y, z, box_of(dug->area)) {
        const int32_t *row = dug->edits + rect_index(dug->area, dug->area.x, z);
        int first = 0, end = dug->area.width;
        while (first < end && row[first] >= 0)
            first++;
        if (first == end)
            continue;
        while (row[end - 1] >= 0)
            end--;
        found = box_around(found,
                           box_of((rect){dug->area.lod, dug->area.x + first, z, end - first, 1}));
    }
    return found.area;
}

int seepage_margin(double spacing_m)
{
    return 3 + (int)(REACH_M / spacing_m);
}

typedef struct {
    double levels, weights;
} weighted_sum;

/* By inverse distance, so that a pit meets a river or a lake at that one's own level. */
static void add_water(weighted_sum *sum, const shores *s, size_t at, float ground, float per_m)
{
    if (!s->edge || s->edge[at] >= REACH_M)
        return;
    float level = s->weights[at] > 0 ? s->level[at] / s->weights[at] : s->level[at];
    float distance = MAX(s->edge[at], 0);
    float nearness = (1 - distance / REACH_M) / (distance + per_m * MAX(ground - level, 0) + 1);
    double weight = (double)nearness * nearness * nearness * nearness;
    sum->levels += weight * (level - SINKING * MAX(distance - LEVEL_FOR_M, 0));
    sum->weights += weight;
}

/* Limits the groundwater to the height of the generated ground. Where that ground lies well below
 * the water, as down the hill from a lake, the groundwater lies as far again below the ground, so
 * that a shallow cut stays dry. */
static float held_by(float ground, float level)
{
    return MIN(level, ground - MAX(level - ground - LOWLAND_M, 0));
}

status seepage_fill(work *w, const water_list *list, const dug_ground *dug, rect pits, float *water)
{
    shores rivers, lakes;
    water_reach reach = {REACH_M};
    TRY(shores_find(&rivers, w, pits, dug->spacing_m, list, WATER_FLOWS, reach));
    TRY(shores_find(&lakes, w, pits, dug->spacing_m, list, WATER_LAKE, reach));
    if (!rivers.edge && !lakes.edge)
        return STATUS_OK;

    TRY(work_spend(w, 20 * rect_size(pits)));
    FOR_EACH_CELL (x, y, z, box_of(pits)) {
        size_t at = rect_index(dug->area, x, z), in_pits = rect_index(pits, x, z);
        if (dug->edits[at] >= 0 || water[at] > dug->height[at])
            continue;
        weighted_sum sum = {0};
        add_water(&sum, &rivers, in_pits, dug->height[at], 0);
        add_water(&sum, &lakes, in_pits, dug->height[at], LAKE_DISTANCE_PER_M);
        if (sum.weights > 0)
            water[at] = held_by(dug->height[at], (float)(sum.levels / sum.weights));
    }
    return STATUS_OK;
}
