/* cache/memory_cache.h: blobs by key, evicted as eviction.h says. Thread-safe. */
#pragma once
#include "cache/blob.h"

typedef struct memory_cache memory_cache;

typedef struct {
    uint64_t entries, bytes, evictions;
} memory_cache_stats;

/* max_bytes covers the bookkeeping too; 0 holds nothing. NULL when memory runs out. */
memory_cache *memory_cache_create(size_t max_bytes);
void memory_cache_destroy(memory_cache *cache);

/* A new reference, or NULL. */
blob *memory_cache_get(memory_cache *cache, digest key);

/* Takes its own reference, unless the blob is too large to be worth the room. */
void memory_cache_put(memory_cache *cache, digest key, blob *value);

memory_cache_stats memory_cache_measure(memory_cache *cache);
