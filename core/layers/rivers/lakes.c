#include "core/layers/rivers/lakes.h"

#include <string.h>

#include "core/layers/rivers/patches.h"

/* These three are heights, as shares of a cell's side. Elevation data misses a gorge that is
 * narrower than its cells, and shows a false dam there. If the data was resampled, overshoot has
 * left a shallow moat around each lake. */
#define TALLEST_FALSE_DAM 0.7f
#define DEEPEST_MOAT 0.08f
#define LEAST_DEPTH 0.1f

#define WIDEST_MOAT 3         /* In cells. */
#define LEAST_DEPTH_STEPS 256 /* Coarse cells need no more depth than this. */
#define SHORE_PER_OUTLET 8    /* A flat that is open along more of its edge is a terrace. */

#define IN_SURFACE 2 /* A flag in d->spare, beside the 1 that patch_gather sets. */

static float in_steps(const dem *d, float cell_sides)
{
    return cell_sides * longer_side(d) / d->height_step;
}

static bool is_as_high(const dem *d, cell c, int steps)
{
    return d->ground[c] == steps;
}

static bool is_under(const dem *d, cell c, int steps)
{
    return d->spill[c] == steps && d->ground[c] < steps;
}

static bool is_unseen(const dem *d, cell c, cell_kind kind)
{
    return d->kind[c] == kind && !d->spare[c];
}

/* Flags the flat that has been gathered as IN_SURFACE, and adds its moat. Returns the new number of
 * cells. */
static cell add_moat(const dem *d, cell count)
{
    int level = d->ground[d->area[0]];
    float bottom = (float)level - in_steps(d, DEEPEST_MOAT);
    for (cell k = 0; k < count; k++)
        d->spare[d->area[k]] |= IN_SURFACE;

    for (cell ring = 0, done = 0; ring < WIDEST_MOAT; ring++)
        for (cell end = count; done < end; done++)
            FOR_EACH_NEIGHBOUR (way) {
                cell n = d->area[done] + d->steps[way];
                if (d->kind[n] == CELL_LAND && !(d->spare[n] & IN_SURFACE) &&
                    d->ground[n] <= level && d->ground[n] >= bottom) {
                    d->spare[n] |= IN_SURFACE;
                    d->area[count++] = n;
                }
            }
    return count;
}

static bool is_enclosed(const dem *d, cell count)
{
    int level = d->ground[d->area[0]];
    cell shore = 0, open = 0;
    for (cell k = 0; k < count; k++)
        FOR_EACH_NEIGHBOUR (way) {
            cell n = d->area[k] + d->steps[way];
            if (!(d->spare[n] & IN_SURFACE))
                ++*(d->ground[n] > level ? &shore : &open);
        }
    return open <= shore / SHORE_PER_OUTLET;
}

static void judge_flat(const dem *d, cell start, float least_cells)
{
    uint16_t level = d->ground[start];
    cell count = patch_gather(d, start, is_as_high, level), inner = 0;
    for (cell k = 0; k < count; k++)
        inner += is_flat(d, d->area[k]);
    if ((float)inner < least_cells / 4) /* Exactly level ground is good evidence. */
        return;

    count = add_moat(d, count);
    bool is_water = is_enclosed(d, count);
    for (cell k = 0; k < count; k++) {
        d->spare[d->area[k]] &= (uint8_t)~IN_SURFACE;
        if (is_water)
            d->ground[d->area[k]] = level;
    }
    if (is_water)
        patch_set_kind(d, count, CELL_FLAT_LAKE);
}

void lakes_find_flat(const dem *d, float least_cells)
{
    memset(d->spare, 0, (size_t)d->count);
    for (cell c = 0; c < d->count; c++)
        if (is_unseen(d, c, CELL_LAND) && is_flat(d, c))
            judge_flat(d, c, least_cells);
}

/* Whether the hollow that has been gathered is wide and deep enough for a lake. It is not if the
 * image shows a lower lake in it. */
static bool holds_lake(const dem *d, cell count, float least_cells)
{
    int level = d->spill[d->area[0]];
    int deep = level - (int)MIN(in_steps(d, LEAST_DEPTH), LEAST_DEPTH_STEPS);
    cell open_water = 0;
    for (cell k = 0; k < count; k++) {
        bool is_open = d->ground[d->area[k]] < deep;
        FOR_EACH_NEIGHBOUR (way) {
            cell n = d->area[k] + d->steps[way];
            if (d->kind[n] == CELL_FLAT_LAKE && d->ground[n] < level)
                return false;
            is_open &= d->ground[n] < level;
        }
        open_water += is_open;
    }
    return (float)open_water >= least_cells;
}

static int level_of_lake(const dem *d, cell c)
{
    return d->kind[c] == CELL_FLAT_LAKE ? d->ground[c] : d->spill[c];
}

/* Behind a false dam, the way out of a flat may lead through a lake that is higher. */
static bool drains_uphill(const dem *d, cell c)
{
    int level = d->ground[c];
    for (; d->flow[c] != OUTLET && d->spill[c] > level; c = downstream(d, c))
        if (is_lake(d, c) && level_of_lake(d, c) > level)
            return true;
    return false;
}

/* Such a flat is the floor of a basin, which fills like any other hollow. */
static bool lies_deep(const dem *d, cell c)
{
    return (float)(d->spill[c] - d->ground[c]) > in_steps(d, TALLEST_FALSE_DAM);
}

static void drop_flats(const dem *d, bool (*is_wrong)(const dem *, cell))
{
    memset(d->spare, 0, (size_t)d->count);
    for (cell c = 0; c < d->count; c++) {
        if (!is_unseen(d, c, CELL_FLAT_LAKE))
            continue;
        cell count = patch_gather(d, c, is_as_high, d->ground[c]);
        if (is_wrong(d, c))
            patch_set_kind(d, count, CELL_LAND);
    }
}

void lakes_fill_hollows(const dem *d, float least_cells)
{
    drop_flats(d, lies_deep);
    memset(d->spare, 0, (size_t)d->count);
    for (cell c = 0; c < d->count; c++) {
        if (!is_unseen(d, c, CELL_LAND) || d->ground[c] == d->spill[c])
            continue;
        cell count = patch_gather(d, c, is_under, d->spill[c]);
        if (holds_lake(d, count, least_cells))
            patch_set_kind(d, count, CELL_LAKE);
    }
    drop_flats(d, drains_uphill);

    for (cell c = 0; c < d->count; c++)
        if (is_lake(d, c))
            d->spill[c] = (uint16_t)level_of_lake(d, c);
}
