/* cache/disk_cache.h: blobs by key in SQLite, evicted as eviction.h says. Thread-safe.
 *
 * The file is disposable, so trouble with it is never the caller's: a read misses and a write is
 * dropped. One thread of the cache's own does all the writing. It also watches the file
 * system, and shrinks the file to keep a reserve of it free. A file that it did not write is never
 * changed. */
#pragma once
#include <stdbool.h>

#include "cache/blob.h"

typedef struct disk_cache disk_cache;

typedef struct {
    const char *path;
    uint64_t max_bytes; /* For the database, its WAL and its index together. */
    uint32_t (*checksum)(const uint8_t *bytes, size_t size);
    void (*warn)(const char *message); /* Called from any thread. */

    /* For warming: a write waits for room in the queue, all that is written or read counts as in
     * use, and eviction goes by age alone. */
    bool warming;

    /* For the writes that wait; 0 means 36 MB. A larger blob is dropped, unless `warming` is set.
     */
    size_t max_queued_bytes;
} disk_cache_options;

typedef struct {
    uint64_t entries, bytes, evictions, dropped_writes, faults;
} disk_cache_stats;

/* NULL only when memory or threads run out. */
disk_cache *disk_cache_create(const disk_cache_options *options);

/* Writes what is pending first. */
void disk_cache_destroy(disk_cache *cache);

/* A new reference, or NULL. Waits for the disk. A hit counts as a use. */
blob *disk_cache_get(disk_cache *cache, digest key);

/* Queues a write with its own reference and, unless the cache is warming, returns at once. False
 * if the write was dropped. */
bool disk_cache_put(disk_cache *cache, digest key, blob *value);

/* Notes a use that the memory cache answered, so that a popular entry stays here too.
 * Never waits for the disk. */
void disk_cache_touch(disk_cache *cache, digest key);

/* Waits until all that was queued before the call is in the file, or dropped. */
void disk_cache_flush(disk_cache *cache);

/* For whoever finds the disk full: removes the files, and returns once their space is free. The
 * cache then stores nothing for a minute. Accepts NULL. */
void disk_cache_free_space(disk_cache *cache);

disk_cache_stats disk_cache_measure(disk_cache *cache);
