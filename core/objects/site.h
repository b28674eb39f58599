/* core/objects/site.h: whether the ground suits an object. */
#pragma once
#include "core/base/hash.h"
#include "core/objects/object.h"
#include "core/surface/surface.h"

#define GONE (-1) /* In place of the variant of an object that is to be dropped. */

/* One kind, over some ground. */
typedef struct {
    const object_kind *kind;
    int index;
    uint64_t seed;
    const surface *ground;
    double samples_per_m;

    rect woods_area;
    const float *woods; /* From 0 in a clearing to 1 in a wood; NULL for a kind without clumps. */
    double woods_per_m;
} site;

static inline uint64_t site_seed(const world *wd, int kind)
{
    const object_kind *k = &wd->recipe->objects.items[kind];
    return hash_text(hash_text(wd->seed, "objects"), k->key_hash ? k->key : k->kind);
}

/* Readies it for places within `part` of the ground, which may be at any lod. Allocates its woods
 * in scratch. */
status site_prepare(site *s, const world *wd, work *w, const surface *ground, rect part);

/* Whether its ground has the four samples around a place. */
bool site_covers(const site *s, double x, double z);

/* Sets an object's scale, radius, yaw and variant from its hash. */
void site_choose_looks(const site *s, uint64_t hash, object *o);

/* Whether the kind's zone, clumps and rule for water allow an object at (x, z). Where those fade
 * out, it depends on `luck`, from 0 to 1: the higher that is, the further into a fade the object
 * stands. Sets *y to the ground's height if the answer is yes. */
bool site_suits(const site *s, double x, double z, float luck, float *y);

/* i and j are as for ground_between. */
bool water_suits(water_rule rule, const surface *ground, double i, double j);

/* Positions are whole millimetres, as objects.json prints them. */
static inline double whole_millimetres(double metres)
{
    return (double)floor_int(metres * 1000) / 1000;
}

static inline float site_scale(const site *s, uint64_t hash)
{
    return lerp(s->kind->scale[0], s->kind->scale[1], hash_unit(hash, 2));
}
