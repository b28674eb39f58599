/* core/objects/kind.h: what a recipe says about one kind of object. */
#pragma once
#include "core/surface/zone.h"

#define MAX_OBJECT_KINDS 32
#define MAX_VARIANTS 16
#define MAX_OBJECTS_PER_TILE 65536
#define MAX_COUNTED_PER_TILE 256

typedef struct {
    char name[NAME_SIZE];
    float weight;
} object_variant;

typedef struct {
    float size, share, softness;
} clumping;

typedef enum { WATER_NEVER, WATER_ALLOWED, WATER_ONLY } water_rule;

typedef struct {
    char kind[NAME_SIZE], key[NAME_SIZE];
    float radius, scale[2];
    LIST(object_variant) variants;
    float per_hectare; /* A kind with this is "scattered", */
    int per_tile[2];   /* and one with this is "counted". */
    zone zone;
    int under_water; /* water_rule */
    const clumping *clumps;

    float largest_radius;
    double cell_m; /* A scattered kind tries one place in each square of this side. */

    /* These are for a kind with a key, whose squares are 2^levels of its finest cells wide. See
     * candidate.h. */
    uint32_t key_hash; /* Never 0 with a key. */
    int levels;
    float extra_share; /* Of the three in four squares that a grid twice as coarse would not try. */
} object_kind;

extern const schema object_kind_schema;

/* These give the index of a name, or refuse it and say which are known. */
status kind_find(const object_kind *kinds, size_t count, const char *name, int *index, problem *p);
status kind_find_variant(const object_kind *k, const char *name, int *index, problem *p);

/* The largest radius that an object of any of these kinds can be generated with. */
float kinds_largest_radius(const object_kind *kinds, size_t count);

/* The side of the cells that a scattered kind's ids count. */
static inline double kind_finest_cell_m(const object_kind *k)
{
    return k->cell_m / (double)(1 << k->levels);
}
