/* core/surface/packs.h: shares that sum to 1, such as the materials' weights, as bytes that sum to
 * 255. A pack is 32 bits with four of those bytes, the first lowest. */
#pragma once
#include "core/base/work.h"
#include "core/surface/surface_planes.h"

/* A plane for each of several things. */
typedef struct {
    rect area;
    float *const *planes;
    int count;
} share_planes;

static inline share_planes material_shares(const surface *s)
{
    return (share_planes){s->area, s->weights, s->material_count};
}

static inline share_planes biome_shares(const surface *s)
{
    share_planes shares = {s->area, s->traits + TRAIT_FIRST_BIOME};
    while (shares.count < MAX_BIOMES && shares.planes[shares.count])
        shares.count++;
    return shares;
}

/* Fills the `packed_weights` of a surface that has its weights. Allocates them in scratch. */
status surface_pack_weights(work *w, surface *s);

/* Fills `pack_count` planes with the bytes of the shares from `first` on. Those past the last are
 * 0.
 */
DECLARE_KERNEL(void, pack_shares, share_planes shares, int first, uint32_t *const *packs,
               int pack_count);

/* From packed weights, three bytes for each sample: the index of the strongest material, that of
 * the second, and the second's part of the two, of 255. A material that is alone is its own
 * second. */
DECLARE_KERNEL(void, rank_materials, const surface *s, uint32_t *out);
