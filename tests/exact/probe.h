/* tests/exact/probe.h: what the parts of the probe share. */
#pragma once
#include <stdio.h>
#include <string.h>

#include "core/base/hash.h"
#include "core/objects/objects.h"

static inline void mix(uint64_t *hash, uint64_t value)
{
    *hash = hash_with(*hash, value);
}

/* Every NaN counts as one value, since its bits belong to the processor. */
static inline void mix_number(uint64_t *hash, double value)
{
    uint64_t bits = 0x7ff8000000000000u;
    if (!isnan(value))
        memcpy(&bits, &value, sizeof bits);
    mix(hash, bits);
}

static inline void mix_objects(uint64_t *hash, const object_list *list)
{
    for (const object *o = list->items; o < list->items + list->count; o++) {
        const double values[] = {
            o->id.kind, o->id.attempt, (double)o->id.x, (double)o->id.z, o->variant, o->x,
            o->y,       o->z,          o->yaw,          o->scale,        o->radius};
        for (size_t i = 0; i < COUNT_OF(values); i++)
            mix_number(hash, values[i]);
    }
}

static inline void print_hashes(const char *name, const char *label, const uint64_t *hashes,
                                int count)
{
    printf("%-24s %s", name, label);
    for (int k = 0; k < count; k++)
        printf(" %08x", (unsigned)(hashes[k] >> 32));
    putchar('\n');
}

static inline world probed_world(const recipe *r)
{
    return (world){r, hash_text(0, "probe")};
}

/* Prints a line for the recipe's volume, and one for it after a batch of every brush. */
status print_volume(const char *name, const recipe *r, work *w, problem *p);

/* Prints a line for the blocks and the water after a batch of the building tools. */
status print_building(const char *name, const recipe *r, work *w, problem *p);

/* Prints a line for the places that are found near the origin, and for a route between two. */
status print_places(const char *name, const recipe *r, work *w, problem *p);
