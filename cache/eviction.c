#include "cache/eviction.h"

#include <stdlib.h>

/* A share of 4 is a quarter. */
enum {
    LARGE_BYTES = 4 << 20,  /* An entry is large above this, */
    LARGE_ENTRY_SHARE = 16, /* or above this share of a small cache. */
    LARGE_SHARE = 4,
    ONCE_USED_SHARE = 5,
    CACHE_BYTES_PER_GHOST = 4096,
    MAX_GHOSTS = 1 << 16,
};

/* Sets of segments, with a bit for each. */
enum {
    ALL = (1 << SEGMENT_COUNT) - 1,
    LARGE = 1 << SEGMENT_LARGE | 1 << (SEGMENT_LARGE | SEGMENT_REUSED),
    ONCE_USED = 1 << 0 | 1 << SEGMENT_LARGE,
};

static uint64_t bytes_in(const segment_state *segments, unsigned set)
{
    uint64_t bytes = 0;
    for (int s = 0; s < SEGMENT_COUNT; s++)
        bytes += set >> s & 1 ? segments[s].bytes : 0;
    return bytes;
}

static int oldest_in(const segment_state *segments, unsigned set)
{
    int oldest = -1;
    for (int s = 0; s < SEGMENT_COUNT; s++)
        if (set >> s & 1 && segments[s].oldest_use &&
            (oldest < 0 || segments[s].oldest_use < segments[oldest].oldest_use))
            oldest = s;
    return oldest;
}

/* If the segments of one kind hold more than their share of a set, only those. Else the whole set.
 */
static unsigned prefer_kind(const segment_state *segments, unsigned set, unsigned kind, int share)
{
    bool exceeds = bytes_in(segments, set & kind) > bytes_in(segments, set) / share;
    return exceeds && oldest_in(segments, set & kind) >= 0 ? set & kind : set;
}

int eviction_oldest(const segment_state segments[SEGMENT_COUNT])
{
    return oldest_in(segments, ALL);
}

int eviction_choose(const segment_state segments[SEGMENT_COUNT])
{
    unsigned set = prefer_kind(segments, ALL, LARGE, LARGE_SHARE);
    return oldest_in(segments, prefer_kind(segments, set, ONCE_USED, ONCE_USED_SHARE));
}

/* Time is counted in evicted bytes, and a ghost lasts until the cache has turned over once. */
typedef struct {
    uint64_t id, expiry;
} ghost;

struct ghosts {
    uint64_t now;
    size_t count;
    ghost slots[]; /* An id has one place. */
};

ghosts *ghosts_create(uint64_t cache_bytes)
{
    uint64_t wanted = cache_bytes / CACHE_BYTES_PER_GHOST + 1;
    size_t count = wanted < MAX_GHOSTS ? wanted : MAX_GHOSTS;
    ghosts *g = calloc(1, sizeof *g + count * sizeof(ghost));
    if (g)
        g->count = count;
    return g;
}

size_t ghosts_size(const ghosts *g)
{
    return sizeof *g + g->count * sizeof(ghost);
}

/* A ghost that has not expired keeps its slot. If newer ones overwrote it, then with many small
 * entries no ghost would last until its entry came back. */
void ghosts_add(ghosts *g, uint64_t id, uint64_t bytes, uint64_t cache_bytes)
{
    ghost *slot = &g->slots[id % g->count];
    g->now += bytes;
    if (slot->expiry <= g->now)
        *slot = (ghost){id, g->now + cache_bytes};
}

int eviction_admit(ghosts *g, uint64_t id, uint64_t bytes, uint64_t cache_bytes)
{
    ghost *slot = &g->slots[id % g->count];
    bool is_back = slot->id == id && slot->expiry > g->now;
    bool is_large = bytes > LARGE_BYTES || bytes > cache_bytes / LARGE_ENTRY_SHARE;
    if (is_back)
        slot->expiry = 0;
    return (is_back ? SEGMENT_REUSED : 0) | (is_large ? SEGMENT_LARGE : 0);
}
