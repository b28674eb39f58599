#include "core/layers/rivers/sea.h"

#include <string.h>

#include "core/layers/rivers/patches.h"

#define LEAST_FLAT_SEA 64    /* In cells. Less is ground that happens to be at that height. */
#define LEAST_INLAND_SEA 256 /* Less is a hollow, which rivers run through. */

static bool is_below(const dem *d, cell c, int steps)
{
    return d->ground[c] < steps;
}

static bool touches_border(const dem *d, cell count)
{
    for (cell k = 0; k < count; k++)
        FOR_EACH_NEIGHBOUR (n)
            if (d->kind[d->area[k] + d->steps[n]] == CELL_BEYOND)
                return true;
    return false;
}

/* The sea is all connected ground below its level that is large or touches the border. Most
 * elevation data, and paintings too, show it as a plain at exactly its level, which then counts as
 * well. */
void sea_find(dem *d)
{
    int sea = sea_steps(d);
    cell flat = 0;
    for (cell c = 0; c < d->count; c++)
        flat += d->ground[c] == sea && d->kind[c] == CELL_LAND && is_flat(d, c);
    d->has_flat_sea = flat >= LEAST_FLAT_SEA;

    int shore = sea + d->has_flat_sea;
    memset(d->spare, 0, (size_t)d->count);
    for (cell c = 0; c < d->count; c++) {
        if (d->ground[c] >= shore || d->spare[c] || d->kind[c] != CELL_LAND)
            continue;
        cell count = patch_gather(d, c, is_below, shore);
        if (count >= LEAST_INLAND_SEA || touches_border(d, count))
            patch_set_kind(d, count, CELL_SEA);
    }
}
