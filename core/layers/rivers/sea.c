#include "core/layers/rivers/sea.h"

#include <string.h>

#include "core/layers/rivers/patches.h"

#define LEAST_FLAT_SEA 64    /* In cells. Less is ground that happens to be at that height. */
#define LEAST_INLAND_SEA 256 /* Less is a hollow, which rivers run through. */

static bool is_below(const survey *s, cell c, int steps)
{
    return s->ground[c] < steps;
}

static bool touches_border(const survey *s, cell count)
{
    for (cell k = 0; k < count; k++)
        FOR_EACH_NEIGHBOUR (n)
            if (s->kind[s->area[k] + s->steps[n]] == CELL_BEYOND)
                return true;
    return false;
}

/* Most surveys, and paintings too, show the sea as a plain at its own level. */
void sea_find(survey *s)
{
    int sea = sea_steps(s);
    cell flat = 0;
    for (cell c = 0; c < s->count; c++)
        flat += s->ground[c] == sea && s->kind[c] == CELL_LAND && is_flat(s, c);
    s->has_flat_sea = flat >= LEAST_FLAT_SEA;

    int shore = sea + s->has_flat_sea;
    memset(s->spare, 0, (size_t)s->count);
    for (cell c = 0; c < s->count; c++) {
        if (s->ground[c] >= shore || s->spare[c] || s->kind[c] != CELL_LAND)
            continue;
        cell count = patch_gather(s, c, is_below, shore);
        if (count >= LEAST_INLAND_SEA || touches_border(s, count))
            patch_set_kind(s, count, CELL_SEA);
    }
}
