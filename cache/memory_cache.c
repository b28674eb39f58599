/* A chained hash table whose entries also form a ring in order of use.
 *
 * Locking: one mutex guards everything. Entries are allocated and freed outside it, because
 * freeing a large blob is a system call. */
#include "cache/memory_cache.h"

#include <pthread.h>
#include <stdlib.h>

#include "cache/key.h"

enum {
    FIRST_BUCKET_COUNT = 16,
    MALLOC_OVERHEAD_BYTES = 16,
    LARGEST_SHARE = 4, /* One blob may push out a quarter of the cache, and no more. */
};

typedef struct entry {
    cache_key key;
    struct entry *next; /* In its bucket, or among those waiting to be freed. */
    struct entry *newer, *older;
    blob *value;
} entry;

struct memory_cache {
    pthread_mutex_t lock;
    entry **buckets;
    size_t bucket_count; /* A power of two. */
    entry ring;          /* Joins the ends: ring.older is the newest, ring.newer the oldest. */
    size_t max_bytes;
    memory_cache_stats stats;
};

/* Three allocations, and two buckets because the table doubles. */
static size_t cost_bytes(const blob *value)
{
    return value->size + sizeof(blob) + sizeof(entry) + 3 * MALLOC_OVERHEAD_BYTES +
           2 * sizeof(entry *);
}

/* The link that points to key's entry, or the NULL that ends its bucket. */
static entry **find_link(memory_cache *cache, cache_key key)
{
    entry **link = &cache->buckets[key_id(key) & (cache->bucket_count - 1)];
    while (*link && !key_equal((*link)->key, key))
        link = &(*link)->next;
    return link;
}

static void ring_remove(entry *e)
{
    e->newer->older = e->older;
    e->older->newer = e->newer;
}

static void ring_add_newest(entry *ring, entry *e)
{
    e->newer = ring;
    e->older = ring->older;
    e->newer->older = e->older->newer = e;
}

/* Without the memory for it, chains merely grow longer. */
static void double_buckets(memory_cache *cache)
{
    entry **buckets = calloc(2 * cache->bucket_count, sizeof *buckets);
    if (!buckets)
        return;
    free(cache->buckets);
    cache->buckets = buckets;
    cache->bucket_count *= 2;
    for (entry *e = cache->ring.older; e != &cache->ring; e = e->older) {
        e->next = NULL;
        *find_link(cache, e->key) = e;
    }
}

/* Moves key's entry, if there is one, to the list of the retired. */
static void retire(memory_cache *cache, cache_key key, entry **retired)
{
    entry **link = find_link(cache, key), *e = *link;
    if (!e)
        return;
    *link = e->next;
    ring_remove(e);
    cache->stats.entries--;
    cache->stats.bytes -= cost_bytes(e->value);
    e->next = *retired;
    *retired = e;
}

static void entry_destroy(entry *e)
{
    blob_release(e->value);
    free(e);
}

memory_cache *memory_cache_create(size_t max_bytes)
{
    memory_cache *cache = malloc(sizeof *cache);
    entry **buckets = calloc(FIRST_BUCKET_COUNT, sizeof *buckets);
    if (!cache || !buckets) {
        free(cache);
        free(buckets);
        return NULL;
    }
    *cache = (memory_cache){
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .buckets = buckets,
        .bucket_count = FIRST_BUCKET_COUNT,
        .ring = {.newer = &cache->ring, .older = &cache->ring},
        .max_bytes = max_bytes,
    };
    return cache;
}

void memory_cache_destroy(memory_cache *cache)
{
    if (!cache)
        return;
    for (entry *e = cache->ring.older, *older; e != &cache->ring; e = older) {
        older = e->older;
        entry_destroy(e);
    }
    pthread_mutex_destroy(&cache->lock);
    free(cache->buckets);
    free(cache);
}

blob *memory_cache_get(memory_cache *cache, cache_key key)
{
    blob *value = NULL;
    pthread_mutex_lock(&cache->lock);
    entry *e = *find_link(cache, key);
    if (e) {
        ring_remove(e);
        ring_add_newest(&cache->ring, e);
        value = blob_retain(e->value);
    }
    pthread_mutex_unlock(&cache->lock);
    return value;
}

void memory_cache_put(memory_cache *cache, cache_key key, blob *value)
{
    size_t cost = cost_bytes(value);
    if (cost > cache->max_bytes / LARGEST_SHARE)
        return;
    entry *e = malloc(sizeof *e), *retired = NULL;
    if (!e)
        return;
    *e = (entry){.key = key, .value = blob_retain(value)};

    pthread_mutex_lock(&cache->lock);
    retire(cache, key, &retired);
    while (cache->stats.bytes + cost > cache->max_bytes) {
        retire(cache, cache->ring.newer->key, &retired);
        cache->stats.evictions++;
    }
    if (cache->stats.entries >= cache->bucket_count)
        double_buckets(cache);
    *find_link(cache, key) = e;
    ring_add_newest(&cache->ring, e);
    cache->stats.entries++;
    cache->stats.bytes += cost;
    pthread_mutex_unlock(&cache->lock);

    for (entry *next; retired; retired = next) {
        next = retired->next;
        entry_destroy(retired);
    }
}

memory_cache_stats memory_cache_measure(memory_cache *cache)
{
    pthread_mutex_lock(&cache->lock);
    memory_cache_stats stats = cache->stats;
    pthread_mutex_unlock(&cache->lock);
    return stats;
}
