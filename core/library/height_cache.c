/* A hash table that allocates nothing after the start, and evicts by the clock algorithm. */
#include "core/library/height_cache.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/hash.h"
#include "core/edits/edits.h"

status height_cache_init(height_cache *cache, size_t max_bytes)
{
    size_t count =
        MAX(1, max_bytes / (sizeof(patch_tag) + sizeof(void *) + sizeof *cache->patches));
    *cache = (height_cache){calloc(count, sizeof(patch_tag)), calloc(count, sizeof(void *)),
                            malloc(count * sizeof *cache->patches)};
    if (!cache->tags || !cache->buckets || !cache->patches)
        return STATUS_NO_MEMORY;
    cache->capacity = count;
    return STATUS_OK;
}

void height_cache_release(height_cache *cache)
{
    free(cache->tags);
    free(cache->buckets);
    free(cache->patches);
    *cache = (height_cache){0};
}

static rect area_of(const patch_tag *tag)
{
    return (rect){0, tag->x, tag->z, PATCH_SAMPLES, PATCH_SAMPLES};
}

/* The link that points to a patch's tag, or else the NULL at the end of its bucket. */
static patch_tag **link_to(const height_cache *cache, int64_t x, int64_t z)
{
    uint64_t fraction = hash_mix((uint64_t)x << 32 ^ (uint32_t)z) >> 32;
    patch_tag **link = &cache->buckets[fraction * cache->capacity >> 32];
    while (*link && !((*link)->x == x && (*link)->z == z))
        link = &(*link)->next;
    return link;
}

static void unlink_tag(patch_tag **link)
{
    (*link)->was_used = false;
    *link = (*link)->next;
}

static patch_tag *evict(height_cache *cache)
{
    for (;;) {
        patch_tag *tag = &cache->tags[cache->hand];
        cache->hand = (cache->hand + 1) % cache->capacity;
        if (tag->was_used) {
            tag->was_used = false;
            continue;
        }
        patch_tag **link = link_to(cache, tag->x, tag->z);
        if (*link == tag)
            unlink_tag(link);
        return tag;
    }
}

/* If the edits have no `state`, as when a replica lacks a page, the heights may be wrong. The patch
 * is then not put in the table. */
static status fill_patch(height_cache *cache, const world *wd, work *w, patch_tag *tag)
{
    land ground;
    work_reset(w);
    TRY(ground_fill(wd, w, area_of(tag), false, &ground, NULL));
    memcpy(cache->patches[tag - cache->tags], ground.height, sizeof *cache->patches);
    if (!wd->edits || wd->edits->state)
        *link_to(cache, tag->x, tag->z) = tag;
    return STATUS_OK;
}

status height_cache_get(height_cache *cache, const world *wd, work *w, double x, double z,
                        float *out)
{
    double per_m = 1 / wd->recipe->spacing;
    int64_t west = floor_div(floor_int(x * per_m), PATCH_CELLS) * PATCH_CELLS;
    int64_t north = floor_div(floor_int(z * per_m), PATCH_CELLS) * PATCH_CELLS;

    patch_tag *tag = *link_to(cache, west, north);
    if (!tag) {
        *(tag = evict(cache)) = (patch_tag){west, north};
        TRY(fill_patch(cache, wd, w, tag));
    }
    tag->was_used = true;
    *out = ground_between(area_of(tag), cache->patches[tag - cache->tags],
                          from_first_sample(x, per_m, west), from_first_sample(z, per_m, north));
    return STATUS_OK;
}

void height_cache_forget(height_cache *cache, rect samples)
{
    rect patches = rect_blocks(rect_grown(samples, 1), PATCH_CELLS);
    for (int64_t j = patches.z; cache->capacity && j < patches.z + patches.height; j++)
        for (int64_t i = patches.x; i < patches.x + patches.width; i++) {
            patch_tag **link = link_to(cache, i * PATCH_CELLS, j * PATCH_CELLS);
            if (*link)
                unlink_tag(link);
        }
}
