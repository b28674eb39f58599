/* A chained hash table whose entries also form lists in order of use, one for each segment.
 *
 * Locking: one mutex guards everything. Entries are allocated and freed outside it, because
 * freeing a large blob is a system call. */
#include "cache/memory_cache.h"

#include <pthread.h>
#include <stdlib.h>

#include "cache/eviction.h"
#include "cache/key.h"
#include "core/base/lru.h"

enum {
    FIRST_BUCKET_COUNT = 16,
    MALLOC_OVERHEAD_BYTES = 16,
    LARGEST_SHARE = 4, /* One blob may push out a quarter of the cache, and no more. */
};

typedef struct entry {
    lru_link by_use; /* Comes first. */
    digest key;
    struct entry *next; /* In its bucket, or among those waiting to be freed. */
    blob *value;
    uint64_t used; /* By the cache's clock. */
    int segment;
} entry;

struct memory_cache {
    pthread_mutex_t lock;
    entry **buckets;
    size_t bucket_count; /* A power of two. */
    lru_list segments[SEGMENT_COUNT];
    size_t segment_bytes[SEGMENT_COUNT];
    uint64_t clock; /* Counts uses. */
    ghosts *ghosts;
    size_t max_bytes;
    memory_cache_stats stats;
};

/* The memory that an entry takes: three allocations (the entry, the blob and its bytes), and two
 * buckets, as the table is only half full after it has doubled. */
static size_t cost_bytes(const blob *value)
{
    return value->size + sizeof(blob) + sizeof(entry) + 3 * MALLOC_OVERHEAD_BYTES +
           2 * sizeof(entry *);
}

/* The link that points to key's entry, or the NULL that ends its bucket. */
static entry **find_link(memory_cache *cache, digest key)
{
    entry **link = &cache->buckets[key_id(key) & (cache->bucket_count - 1)];
    while (*link && !digest_equal((*link)->key, key))
        link = &(*link)->next;
    return link;
}

static void leave_segment(memory_cache *cache, entry *e)
{
    lru_remove(&e->by_use);
    cache->segment_bytes[e->segment] -= cost_bytes(e->value);
}

static void join_as_newest(memory_cache *cache, entry *e, int segment)
{
    e->segment = segment;
    e->used = ++cache->clock;
    lru_add_newest(&cache->segments[segment], &e->by_use);
    cache->segment_bytes[segment] += cost_bytes(e->value);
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
    for (int s = 0; s < SEGMENT_COUNT; s++)
        FOR_EACH_BY_USE (entry, e, &cache->segments[s]) {
            e->next = NULL;
            *find_link(cache, e->key) = e;
        }
}

/* Takes key's entry, if there is one, out of the cache, and chains it to those to be freed. */
static void remove_entry(memory_cache *cache, digest key, entry **removed)
{
    entry **link = find_link(cache, key), *e = *link;
    if (!e)
        return;
    *link = e->next;
    leave_segment(cache, e);
    cache->stats.entries--;
    cache->stats.bytes -= cost_bytes(e->value);
    e->next = *removed;
    *removed = e;
}

/* Evicts one entry, for the sake of one that will add `cost` to `segment`. */
static void evict(memory_cache *cache, int segment, size_t cost, entry **removed)
{
    segment_state segments[SEGMENT_COUNT];
    for (int s = 0; s < SEGMENT_COUNT; s++) {
        const entry *oldest = lru_oldest(&cache->segments[s]);
        segments[s] = (segment_state){cache->segment_bytes[s], oldest ? oldest->used : 0};
    }
    segments[segment].bytes += cost;

    entry *victim = lru_oldest(&cache->segments[eviction_choose(segments)]);
    ghosts_add(cache->ghosts, key_id(victim->key), cost_bytes(victim->value), cache->max_bytes);
    remove_entry(cache, victim->key, removed);
    cache->stats.evictions++;
}

static void free_chain(entry *e)
{
    for (entry *next; e; e = next) {
        next = e->next;
        blob_release(e->value);
        free(e);
    }
}

memory_cache *memory_cache_create(size_t max_bytes)
{
    memory_cache *cache = malloc(sizeof *cache);
    entry **buckets = calloc(FIRST_BUCKET_COUNT, sizeof *buckets);
    ghosts *evicted = ghosts_create(max_bytes);
    if (!cache || !buckets || !evicted) {
        free(cache);
        free(buckets);
        free(evicted);
        return NULL;
    }
    *cache = (memory_cache){
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .buckets = buckets,
        .bucket_count = FIRST_BUCKET_COUNT,
        .ghosts = evicted,
        .max_bytes = max_bytes > ghosts_size(evicted) ? max_bytes - ghosts_size(evicted) : 0,
    };
    for (int s = 0; s < SEGMENT_COUNT; s++)
        lru_init(&cache->segments[s]);
    return cache;
}

void memory_cache_destroy(memory_cache *cache)
{
    if (!cache)
        return;
    for (size_t i = 0; i < cache->bucket_count; i++)
        free_chain(cache->buckets[i]);
    pthread_mutex_destroy(&cache->lock);
    free(cache->ghosts);
    free(cache->buckets);
    free(cache);
}

blob *memory_cache_get(memory_cache *cache, digest key)
{
    blob *value = NULL;
    pthread_mutex_lock(&cache->lock);
    entry *e = *find_link(cache, key);
    if (e) {
        leave_segment(cache, e);
        join_as_newest(cache, e, e->segment | SEGMENT_REUSED);
        value = blob_retain(e->value);
    }
    pthread_mutex_unlock(&cache->lock);
    return value;
}

void memory_cache_put(memory_cache *cache, digest key, blob *value)
{
    size_t cost = cost_bytes(value);
    if (cost > cache->max_bytes / LARGEST_SHARE)
        return;
    entry *e = malloc(sizeof *e), *removed = NULL;
    if (!e)
        return;
    *e = (entry){.key = key, .value = blob_retain(value)};

    pthread_mutex_lock(&cache->lock);
    remove_entry(cache, key, &removed);
    int segment = eviction_admit(cache->ghosts, key_id(key), cost, cache->max_bytes);
    if (removed)
        segment |= SEGMENT_REUSED;
    while (cache->stats.bytes + cost > cache->max_bytes)
        evict(cache, segment, cost, &removed);
    if (cache->stats.entries >= cache->bucket_count)
        double_buckets(cache);
    *find_link(cache, key) = e;
    join_as_newest(cache, e, segment);
    cache->stats.entries++;
    cache->stats.bytes += cost;
    pthread_mutex_unlock(&cache->lock);

    free_chain(removed);
}

memory_cache_stats memory_cache_measure(memory_cache *cache)
{
    pthread_mutex_lock(&cache->lock);
    memory_cache_stats stats = cache->stats;
    pthread_mutex_unlock(&cache->lock);
    return stats;
}
