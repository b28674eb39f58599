#include "core/base/memo.h"

#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

#include "core/base/hash.h"

#define BUCKETS 2048

typedef struct entry {
    memo_key key;
    size_t size;
    LIST_ENTRY(entry) in_bucket;
    TAILQ_ENTRY(entry) by_use;
    max_align_t bytes[];
} entry;

struct memo {
    size_t bytes, max_bytes;
    TAILQ_HEAD(, entry) by_use; /* The one used longest ago first. */
    LIST_HEAD(bucket, entry) buckets[BUCKETS];
};

memo *memo_create(size_t max_bytes)
{
    memo *m = calloc(1, sizeof *m);
    if (m) {
        m->max_bytes = max_bytes;
        TAILQ_INIT(&m->by_use);
    }
    return m;
}

static void shrink_to(memo *m, size_t bytes)
{
    for (entry *e = TAILQ_FIRST(&m->by_use), *next; m->bytes > bytes; e = next) {
        next = TAILQ_NEXT(e, by_use);
        TAILQ_REMOVE(&m->by_use, e, by_use);
        LIST_REMOVE(e, in_bucket);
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

static struct bucket *bucket_of(memo *m, const memo_key *key)
{
    return &m->buckets[hash_cell(key->seed + (uint64_t)key->kind, key->x, key->z) % BUCKETS];
}

const void *memo_find(memo *m, const memo_key *key)
{
    for (entry *e = LIST_FIRST(bucket_of(m, key)); e; e = LIST_NEXT(e, in_bucket))
        if (memcmp(&e->key, key, sizeof *key) == 0) {
            TAILQ_REMOVE(&m->by_use, e, by_use);
            TAILQ_INSERT_TAIL(&m->by_use, e, by_use);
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
    LIST_INSERT_HEAD(bucket_of(m, key), e, in_bucket);
    TAILQ_INSERT_TAIL(&m->by_use, e, by_use);
    m->bytes += whole;
    return e->bytes;
}
