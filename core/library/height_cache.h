/* core/library/height_cache.h: small squares of lod 0's heights, for one thread. */
#pragma once
#include "core/surface/ground.h"

#define PATCH_SAMPLES 32 /* Each way. Neighbours share their edge, so it has one cell fewer. */
#define PATCH_CELLS (PATCH_SAMPLES - 1)

typedef struct patch_tag {
    int64_t x, z;           /* Its first sample. */
    struct patch_tag *next; /* In its bucket. */
    bool was_used; /* Since the clock's hand, which looks for a patch to evict, last passed it. */
} patch_tag;

typedef struct {
    patch_tag *tags, **buckets;
    float (*patches)[PATCH_SAMPLES * PATCH_SAMPLES];
    size_t capacity, hand;
} height_cache;

/* Release it whatever the result. */
status height_cache_init(height_cache *cache, size_t max_bytes);
void height_cache_release(height_cache *cache);

/* The place must lie in the world. */
status height_cache_get(height_cache *cache, const world *wd, work *w, double x, double z,
                        float *out);

/* Forgets every patch that holds any of these samples. */
void height_cache_forget(height_cache *cache, rect samples);
