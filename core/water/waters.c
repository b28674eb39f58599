#include "core/water/waters.h"

/* Widens the stretch from nothing at `first`, fastest at the start, as a real stream does. */
static void taper(water_point *first)
{
    size_t steps = 0;
    while (first[steps].role == WATER_FLOWS)
        steps++;
    for (size_t k = 0; k < steps; k++) {
        float left = 1 - (float)k / (float)steps;
        first[k].radius *= 1 - left * left;
    }
}

void waters_contain(water_list *list)
{
    list->is_contained = true;
    for (size_t k = 0; k < list->count; k++)
        if (list->points[k].is_spring)
            taper(&list->points[k]);
}
