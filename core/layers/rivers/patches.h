/* core/layers/rivers/patches.h: connected cells that are alike. */
#pragma once
#include "core/layers/rivers/survey.h"

typedef bool patch_rule(const survey *s, cell c, int value);

/* Lists in s->area the cells around `start` that are of its kind and meet the rule, and marks them
 * in s->spare. Those that are marked already are left out. Returns their number. */
static inline cell patch_gather(const survey *s, cell start, patch_rule *belongs, int value)
{
    cell count = 0;
    s->area[count++] = start;
    s->spare[start] = true;
    for (cell done = 0; done < count; done++)
        FOR_EACH_NEIGHBOUR (k) {
            cell n = s->area[done] + s->steps[k];
            if (!s->spare[n] && s->kind[n] == s->kind[start] && belongs(s, n, value)) {
                s->spare[n] = true;
                s->area[count++] = n;
            }
        }
    return count;
}

static inline void patch_set_kind(const survey *s, cell count, cell_kind kind)
{
    for (cell k = 0; k < count; k++)
        s->kind[s->area[k]] = (uint8_t)kind;
}
