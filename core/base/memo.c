#include "core/base/memo.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/hash.h"

#define BUCKETS 2048

/* A place in a circular list. */
typedef struct ring {
    struct ring *older, *newer;
} ring;

typedef struct entry {
    ring by_use; /* Comes first, so that it has the address of its entry. */
    struct entry *next_in_bucket;
    memo_key key;
    size_t size;
    max_align_t bytes[];
} entry;

struct memo {
    size_t bytes, max_bytes;
    ring by_use; /* Closes the circle: it is newer than the newest, and older than the oldest. */
    entry *buckets[BUCKETS];
};

static void unlist(ring *l)
{
    l->older->newer = l->newer;
    l->newer->older = l->older;
}

static void list_as_newest(memo *m, ring *l)
{
    *l = (ring){m->by_use.older, &m->by_use};
    l->older->newer = m->by_use.older = l;
}

static entry **bucket_of(memo *m, const memo_key *key)
{
    return &m->buckets[hash_cell(key->seed + (uint64_t)key->kind, key->x, key->z) % BUCKETS];
}

memo *memo_create(size_t max_bytes)
{
    memo *m = calloc(1, sizeof *m);
    if (m) {
        m->max_bytes = max_bytes;
        m->by_use = (ring){&m->by_use, &m->by_use};
    }
    return m;
}

static void shrink_to(memo *m, size_t bytes)
{
    for (entry *e = (entry *)m->by_use.newer, *next; m->bytes > bytes; e = next) {
        next = (entry *)e->by_use.newer;
        unlist(&e->by_use);
        entry **slot = bucket_of(m, &e->key);
        while (*slot != e)
            slot = &(*slot)->next_in_bucket;
        *slot = e->next_in_bucket;
        m->bytes -= e->size;
        free(e);
    }
}

void memo_destroy(memo *m)
{
    if (m)
        shrink_to(m, 0);
    free(m);
}

const void *memo_find(memo *m, const memo_key *key)
{
    for (entry *e = *bucket_of(m, key); e; e = e->next_in_bucket)
        if (memcmp(&e->key, key, sizeof *key) == 0) {
            unlist(&e->by_use);
            list_as_newest(m, &e->by_use);
            return e->bytes;
        }
    return NULL;
}

void *memo_add(memo *m, const memo_key *key, size_t size)
{
    size_t whole = sizeof(entry) + size;
    if (whole > m->max_bytes)
        return NULL;
    shrink_to(m, m->max_bytes - whole);

    entry *e = malloc(whole);
    if (!e)
        return NULL;
    e->key = *key;
    e->size = whole;
    entry **bucket = bucket_of(m, key);
    e->next_in_bucket = *bucket;
    *bucket = e;
    list_as_newest(m, &e->by_use);
    m->bytes += whole;
    return e->bytes;
}
