/* core/layers/rivers/patches.h: connected cells that are alike. */
#pragma once
#include "core/layers/rivers/dem.h"

typedef bool patch_rule(const dem *d, cell c, int value);

/* A flood fill. Lists in d->area the cells around `start` that are of its kind and meet the rule,
 * and sets d->spare for them. It leaves out those for which that is set already. Returns their
 * number. */
static inline cell patch_gather(const dem *d, cell start, patch_rule *belongs, int value)
{
    cell count = 0;
    d->area[count++] = start;
    d->spare[start] = true;
    for (cell done = 0; done < count; done++)
        FOR_EACH_NEIGHBOUR (k) {
            cell n = d->area[done] + d->steps[k];
            if (!d->spare[n] && d->kind[n] == d->kind[start] && belongs(d, n, value)) {
                d->spare[n] = true;
                d->area[count++] = n;
            }
        }
    return count;
}

static inline void patch_set_kind(const dem *d, cell count, cell_kind kind)
{
    for (cell k = 0; k < count; k++)
        d->kind[d->area[k]] = (uint8_t)kind;
}
