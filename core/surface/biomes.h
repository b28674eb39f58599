/* core/surface/biomes.h: named kinds of country, which materials, objects, caves and layers can
 * keep to. The first lies everywhere, and each later one covers those before it where it
 * belongs. */
#pragma once
#include "core/base/work.h"
#include "core/surface/surface_planes.h"

typedef struct {
    char name[NAME_SIZE];
    zone_list where;
} biome;

typedef LIST(biome) biome_list;

extern const field biome_item;

status biome_find(const biome_list *biomes, const char *name, int *index, problem *p);

/* The one with the largest share at a sample of a surface that has its traits, or -1 in a world
 * without biomes. */
static inline int biome_at(const surface *s, size_t at)
{
    float *const *shares = s->traits + TRAIT_FIRST_BIOME;
    int best = shares[0] ? 0 : -1;
    for (int k = 1; k < MAX_BIOMES && shares[k]; k++)
        best = shares[k][at] > shares[best][at] ? k : best;
    return best;
}

/* The share that some biomes, a bit for each, have there together. */
static inline float biomes_share(const surface *s, uint32_t biomes, size_t at)
{
    float *const *shares = s->traits + TRAIT_FIRST_BIOME, share = 1;
    for (int k = 0; k < MAX_BIOMES && shares[k]; k++)
        share -= biomes >> k & 1 ? 0 : shares[k][at];
    return share > LEAST_BIOME_SHARE ? share : 0;
}

/* Fills the biomes' shares and `row_biomes`. `borders` is a pattern of noise that frays
 * them. */
DECLARE_KERNEL(void, biomes_weigh, const surface *s, const biome_list *biomes,
               const float *borders);

/* Fills a plane with biomes_share. */
DECLARE_KERNEL(void, biomes_sum, const surface *s, uint32_t biomes, float *out);
