#include "core/layers/rivers/lakes.h"

#include <string.h>

#include "core/layers/rivers/patches.h"

/* These three are heights, as shares of a cell's side. A survey cannot see into a gorge that is
 * narrower than its cells, and shows a dam there. If it was resampled, its lakes have moats. */
#define TALLEST_FALSE_DAM 0.7f
#define DEEPEST_MOAT 0.08f
#define LEAST_DEPTH 0.1f

#define WIDEST_MOAT 3         /* In cells. */
#define LEAST_DEPTH_STEPS 256 /* Coarse cells need no more depth than this. */
#define SHORE_PER_OUTLET 8    /* A flat that is open along more of its edge is a terrace. */

#define IN_SURFACE 2 /* A mark in s->spare, beside patch_gather's. */

static float in_steps(const survey *s, float cell_sides)
{
    return cell_sides * longer_side(s) / s->height_step;
}

static bool is_as_high(const survey *s, cell c, int steps)
{
    return s->ground[c] == steps;
}

static bool is_under(const survey *s, cell c, int steps)
{
    return s->spill[c] == steps && s->ground[c] < steps;
}

static bool is_unseen(const survey *s, cell c, cell_kind kind)
{
    return s->kind[c] == kind && !s->spare[c];
}

/* Marks the flat that has been gathered, and adds its moat. Returns the new number of cells. */
static cell add_moat(const survey *s, cell count)
{
    int level = s->ground[s->area[0]];
    float bottom = (float)level - in_steps(s, DEEPEST_MOAT);
    for (cell k = 0; k < count; k++)
        s->spare[s->area[k]] |= IN_SURFACE;

    for (cell ring = 0, done = 0; ring < WIDEST_MOAT; ring++)
        for (cell end = count; done < end; done++)
            FOR_EACH_NEIGHBOUR (way) {
                cell n = s->area[done] + s->steps[way];
                if (s->kind[n] == CELL_LAND && !(s->spare[n] & IN_SURFACE) &&
                    s->ground[n] <= level && s->ground[n] >= bottom) {
                    s->spare[n] |= IN_SURFACE;
                    s->area[count++] = n;
                }
            }
    return count;
}

static bool is_enclosed(const survey *s, cell count)
{
    int level = s->ground[s->area[0]];
    cell shore = 0, open = 0;
    for (cell k = 0; k < count; k++)
        FOR_EACH_NEIGHBOUR (way) {
            cell n = s->area[k] + s->steps[way];
            if (!(s->spare[n] & IN_SURFACE))
                ++*(s->ground[n] > level ? &shore : &open);
        }
    return open <= shore / SHORE_PER_OUTLET;
}

static void judge_flat(const survey *s, cell start, float least_cells)
{
    uint16_t level = s->ground[start];
    cell count = patch_gather(s, start, is_as_high, level), inner = 0;
    for (cell k = 0; k < count; k++)
        inner += is_flat(s, s->area[k]);
    if ((float)inner < least_cells / 4) /* Exactly level ground is good evidence. */
        return;

    count = add_moat(s, count);
    bool is_water = is_enclosed(s, count);
    for (cell k = 0; k < count; k++) {
        s->spare[s->area[k]] &= (uint8_t)~IN_SURFACE;
        if (is_water)
            s->ground[s->area[k]] = level;
    }
    if (is_water)
        patch_set_kind(s, count, CELL_FLAT_LAKE);
}

void lakes_find_flat(const survey *s, float least_cells)
{
    memset(s->spare, 0, (size_t)s->count);
    for (cell c = 0; c < s->count; c++)
        if (is_unseen(s, c, CELL_LAND) && is_flat(s, c))
            judge_flat(s, c, least_cells);
}

/* Whether the hollow that has been gathered is wide and deep enough for a lake. It is not if the
 * survey shows a lower one in it. */
static bool holds_lake(const survey *s, cell count, float least_cells)
{
    int level = s->spill[s->area[0]];
    int deep = level - (int)MIN(in_steps(s, LEAST_DEPTH), LEAST_DEPTH_STEPS);
    cell open_water = 0;
    for (cell k = 0; k < count; k++) {
        bool is_open = s->ground[s->area[k]] < deep;
        FOR_EACH_NEIGHBOUR (way) {
            cell n = s->area[k] + s->steps[way];
            if (s->kind[n] == CELL_FLAT_LAKE && s->ground[n] < level)
                return false;
            is_open &= s->ground[n] < level;
        }
        open_water += is_open;
    }
    return (float)open_water >= least_cells;
}

static int level_of_lake(const survey *s, cell c)
{
    return s->kind[c] == CELL_FLAT_LAKE ? s->ground[c] : s->spill[c];
}

/* Behind a false dam, the way out of a flat may lead through a lake that is higher. */
static bool drains_uphill(const survey *s, cell c)
{
    int level = s->ground[c];
    for (; s->flow[c] != OUTLET && s->spill[c] > level; c = downstream(s, c))
        if (is_lake(s, c) && level_of_lake(s, c) > level)
            return true;
    return false;
}

/* Such a flat is the floor of a basin, which fills like any other hollow. */
static bool lies_deep(const survey *s, cell c)
{
    return (float)(s->spill[c] - s->ground[c]) > in_steps(s, TALLEST_FALSE_DAM);
}

static void drop_flats(const survey *s, bool (*is_wrong)(const survey *, cell))
{
    memset(s->spare, 0, (size_t)s->count);
    for (cell c = 0; c < s->count; c++) {
        if (!is_unseen(s, c, CELL_FLAT_LAKE))
            continue;
        cell count = patch_gather(s, c, is_as_high, s->ground[c]);
        if (is_wrong(s, c))
            patch_set_kind(s, count, CELL_LAND);
    }
}

void lakes_fill_hollows(const survey *s, float least_cells)
{
    drop_flats(s, lies_deep);
    memset(s->spare, 0, (size_t)s->count);
    for (cell c = 0; c < s->count; c++) {
        if (!is_unseen(s, c, CELL_LAND) || s->ground[c] == s->spill[c])
            continue;
        cell count = patch_gather(s, c, is_under, s->spill[c]);
        if (holds_lake(s, count, least_cells))
            patch_set_kind(s, count, CELL_LAKE);
    }
    drop_flats(s, drains_uphill);

    for (cell c = 0; c < s->count; c++)
        if (is_lake(s, c))
            s->spill[c] = (uint16_t)level_of_lake(s, c);
}
