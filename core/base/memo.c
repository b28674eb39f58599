#include "core/base/memo.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/hash.h"
#include "core/base/lock.h"
#include "core/base/lru.h"

#define BYTES_PER_BUCKET 8192

/* A small entry, such as one number, may be computed from many large ones, which would evict it and
 * its like. So small entries have a list of their own, which is spared while it is short. */
#define SMALL_BYTES 8
#define SMALL_SHARE 4 /* One part in this many. */

typedef struct entry {
    lru_link by_use; /* Comes first. */
    struct entry *next_in_bucket;
    memo_key key;
    size_t size;
    atomic_int references; /* The memo has one while it lists the entry. */
    max_align_t bytes[];
} entry;

struct memo {
    size_t max_bytes, bucket_count;

    mutex lock; /* Guards the rest. It is never held while an entry is filled or read. */
    condition lease_ended;
    memo_lease *leases;
    size_t bytes, small_bytes; /* The first includes the second. */
    lru_list large, small;
    entry *buckets[];
};

static bool is_small(const entry *e)
{
    return e->size <= sizeof *e + SMALL_BYTES;
}

static void list_as_newest(memo *m, entry *e)
{
    lru_add_newest(is_small(e) ? &m->small : &m->large, &e->by_use);
}

static entry *entry_of(const void *bytes)
{
    return (entry *)((char *)bytes - offsetof(entry, bytes));
}

/* The link that points to the key's entry, or else the NULL at the end of its bucket. */
static entry **link_to(memo *m, const memo_key *key)
{
    uint64_t hash = hash_cell(key->seed + (uint64_t)key->kind, key->x, key->z);
    entry **link = &m->buckets[(hash >> 32) * m->bucket_count >> 32];
    while (*link && memcmp(&(*link)->key, key, sizeof *key) != 0)
        link = &(*link)->next_in_bucket;
    return link;
}

memo *memo_create(size_t max_bytes)
{
    size_t bucket_count = max_bytes / BYTES_PER_BUCKET + 1;
    memo *m = calloc(1, sizeof *m + bucket_count * sizeof(entry *));
    if (m) {
        *m = (memo){max_bytes, bucket_count};
        lru_init(&m->large);
        lru_init(&m->small);
        mutex_init(&m->lock);
        condition_init(&m->lease_ended);
    }
    return m;
}

static void shrink_to(memo *m, size_t bytes)
{
    while (m->bytes > bytes) {
        bool takes_small = m->small_bytes > m->max_bytes / SMALL_SHARE || !lru_oldest(&m->large);
        entry *e = lru_oldest(takes_small ? &m->small : &m->large);
        lru_remove(&e->by_use);
        *link_to(m, &e->key) = e->next_in_bucket;
        m->bytes -= e->size;
        m->small_bytes -= is_small(e) ? e->size : 0;
        memo_release(e->bytes);
    }
}

void memo_destroy(memo *m)
{
    if (!m)
        return;
    shrink_to(m, 0);
    condition_destroy(&m->lease_ended);
    mutex_destroy(&m->lock);
    free(m);
}

const void *memo_find(memo *m, const memo_key *key)
{
    mutex_lock(&m->lock);
    entry *e = *link_to(m, key);
    if (e) {
        lru_remove(&e->by_use);
        list_as_newest(m, e);
        e->references++;
    }
    mutex_unlock(&m->lock);
    return e ? e->bytes : NULL;
}

void *memo_allocate(size_t size)
{
    entry *e = malloc(sizeof *e + size);
    if (e)
        *e = (entry){.size = sizeof *e + size, .references = 1};
    return e ? e->bytes : NULL;
}

void memo_release(const void *bytes)
{
    if (bytes && --entry_of(bytes)->references == 0)
        free(entry_of(bytes));
}

void memo_add(memo *m, const memo_key *key, void *bytes)
{
    entry *e = entry_of(bytes);
    mutex_lock(&m->lock);
    if (e->size <= m->max_bytes && !*link_to(m, key)) {
        shrink_to(m, m->max_bytes - e->size);
        e->key = *key;
        e->references++;
        *link_to(m, key) = e;
        list_as_newest(m, e);
        m->bytes += e->size;
        m->small_bytes += is_small(e) ? e->size : 0;
    }
    mutex_unlock(&m->lock);
}

static memo_lease **link_to_lease(memo *m, const memo_key *key)
{
    memo_lease **link = &m->leases;
    while (*link && memcmp(&(*link)->key, key, sizeof *key) != 0)
        link = &(*link)->next;
    return link;
}

bool memo_lease_begin(memo *m, memo_lease *lease, bool may_wait)
{
    memo_lease **link;
    mutex_lock(&m->lock);
    while (*(link = link_to_lease(m, &lease->key)) && may_wait)
        condition_wait(&m->lease_ended, &m->lock);
    bool is_free = !*link;
    if (is_free)
        (*link = lease)->next = NULL;
    mutex_unlock(&m->lock);
    return is_free;
}

void memo_lease_end(memo *m, memo_lease *lease)
{
    mutex_lock(&m->lock);
    *link_to_lease(m, &lease->key) = lease->next;
    condition_broadcast(&m->lease_ended);
    mutex_unlock(&m->lock);
}
