/* cache/eviction.h: which entry leaves when a cache is full. For one thread at a time.
 * Private to cache/.
 *
 * It is segmented LRU (Karedla, Love and Wherry 1994), with the ghosts of 2Q (Johnson and Shasha
 * 1994). A cache keeps each segment in order of use, and asks here which of them gives up its
 * oldest entry. No segment has a fixed size, so any kind of entry can fill an empty cache. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A segment's number is a sum of these. cache.db stores it. */
enum { SEGMENT_REUSED = 1, SEGMENT_LARGE = 2, SEGMENT_COUNT = 4 };

typedef struct {
    uint64_t bytes;      /* With those of the entry that needs the room, if it will go here. */
    uint64_t oldest_use; /* By any clock that is past 0, which means that it is empty. */
} segment_state;

/* The segment with the least recently used entry of all; -1 if all are empty. */
int eviction_oldest(const segment_state segments[SEGMENT_COUNT]);

/* The same, but large or once-used entries go first while they hold more than their share. */
int eviction_choose(const segment_state segments[SEGMENT_COUNT]);

/* The ids of entries that were lately evicted. An entry that comes back soon counts as reused.
 * Without that, a new working set that is larger than the share of once-used entries would never
 * get a hit, and so never replace the old one. */
typedef struct ghosts ghosts;

/* For a cache of this size. NULL when memory runs out. Release it with free. */
ghosts *ghosts_create(uint64_t cache_bytes);
size_t ghosts_size(const ghosts *g);

/* In these two, cache_bytes is what the cache may hold at present. */
void ghosts_add(ghosts *g, uint64_t id, uint64_t bytes, uint64_t cache_bytes);

/* The segment that a new entry starts in. */
int eviction_admit(ghosts *g, uint64_t id, uint64_t bytes, uint64_t cache_bytes);
