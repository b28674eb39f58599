/* core/objects/placement.h: a tile whose objects are being placed. */
#pragma once
#include "core/objects/site.h"

typedef struct {
    const world *world;
    work *work;
    rect tile;
    const surface *ground;
    double west, north, east, south; /* A tile owns its west and north edge. */
    site sites[MAX_OBJECT_KINDS];    /* Counted kinds first, and then the wider first. */
    int counted_kinds, kinds;
    size_t most_darts; /* Counted objects on one lod-0 tile. */

    /* Counted objects fill the list from its start, and scattered ones from its end backwards. */
    object_list *out;
    object *scattered, *end;
} placement;

static inline float largest_scattered_radius(const recipe *r)
{
    float widest = 0;
    for (const object_kind *k = r->objects.items; k < r->objects.items + r->objects.count; k++)
        if (k->cell_m > 0)
            widest = MAX(widest, k->largest_radius);
    return widest;
}
