/* Set-associative, as a processor's cache is: a patch can lie in one of a few places, so a look-up
 * is a hash and a few comparisons, and nothing is allocated after the start. */
#include "core/library/height_cache.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/hash.h"
#include "core/edits/edits.h"

#define WAYS 4

status height_cache_init(height_cache *cache, size_t max_bytes)
{
    size_t sets = 1;
    while (2 * sets * WAYS * (sizeof *cache->tags + sizeof *cache->patches) <= max_bytes)
        sets *= 2;
    *cache = (height_cache){calloc(sets * WAYS, sizeof *cache->tags),
                            malloc(sets * WAYS * sizeof *cache->patches)};
    if (!cache->tags || !cache->patches)
        return STATUS_NO_MEMORY;
    cache->set_count = sets;
    return STATUS_OK;
}

void height_cache_release(height_cache *cache)
{
    free(cache->tags);
    free(cache->patches);
    *cache = (height_cache){0};
}

static rect area_of(const patch_tag *tag)
{
    return (rect){0, tag->x, tag->z, PATCH_SAMPLES, PATCH_SAMPLES};
}

static patch_tag *set_of(const height_cache *cache, int64_t x, int64_t z)
{
    return cache->tags +
           WAYS * (hash_mix((uint64_t)x << 32 ^ (uint32_t)z) & (cache->set_count - 1));
}

/* Edits whose state is not known may be incomplete, so that patch serves only this once. */
static status fill_patch(height_cache *cache, const world *wd, work *w, patch_tag *tag)
{
    land ground;
    tag->used_at = 0;
    work_reset(w);
    TRY(ground_fill(wd, w, area_of(tag), false, &ground, NULL));
    memcpy(cache->patches[tag - cache->tags], ground.height, sizeof *cache->patches);
    if (!wd->edits || wd->edits->state)
        tag->used_at = ++cache->clock;
    return STATUS_OK;
}

status height_cache_get(height_cache *cache, const world *wd, work *w, double x, double z,
                        float *out)
{
    double per_m = 1 / wd->recipe->spacing;
    int64_t west = floor_div(floor_int(x * per_m), PATCH_CELLS) * PATCH_CELLS;
    int64_t north = floor_div(floor_int(z * per_m), PATCH_CELLS) * PATCH_CELLS;

    patch_tag *set = set_of(cache, west, north), *tag = set, *oldest = set;
    for (; tag < set + WAYS && !(tag->x == west && tag->z == north && tag->used_at); tag++)
        oldest = tag->used_at < oldest->used_at ? tag : oldest;
    if (tag < set + WAYS) {
        tag->used_at = ++cache->clock;
    } else {
        *(tag = oldest) = (patch_tag){west, north};
        TRY(fill_patch(cache, wd, w, tag));
    }
    *out = ground_between(area_of(tag), cache->patches[tag - cache->tags],
                          from_first_sample(x, per_m, west), from_first_sample(z, per_m, north));
    return STATUS_OK;
}

void height_cache_forget(height_cache *cache, rect samples)
{
    rect patches = rect_blocks(rect_grown(samples, 1), PATCH_CELLS);
    for (int64_t j = patches.z; cache->set_count && j < patches.z + patches.height; j++)
        for (int64_t i = patches.x; i < patches.x + patches.width; i++) {
            patch_tag *set = set_of(cache, i * PATCH_CELLS, j * PATCH_CELLS);
            for (patch_tag *tag = set; tag < set + WAYS; tag++)
                if (tag->x == i * PATCH_CELLS && tag->z == j * PATCH_CELLS)
                    tag->used_at = 0;
        }
}
