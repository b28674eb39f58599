/* core/base/memo.h: a cache of coarse results that many tiles share. Thread-safe.
 *
 * It holds only what can be computed again, so its size changes speed and never a value. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/base/digest.h"

#define MEMO_BYTES ((size_t)16 << 20) /* For each thread that uses it. */

typedef enum {
    MEMO_PROVINCE,
    MEMO_NODES,
    MEMO_RELIEF,
    MEMO_RUNOFF,
    MEMO_FEATURE_LEVEL,
    MEMO_CUBE_CASES,
    MEMO_HOLES,
    MEMO_RAY_COLUMN,
    MEMO_RAY_BRICK,
    MEMO_KINDS
} memo_kind;

typedef struct {
    digest recipe;
    uint64_t seed;
    int64_t kind; /* A memo_kind, plus MEMO_KINDS times its lod, level or y. */
    int64_t x, z;
} memo_key;

typedef struct memo memo;

/* NULL when memory runs out. */
memo *memo_create(size_t max_bytes);
void memo_destroy(memo *m); /* Accepts NULL. */

/* These two give NULL, or a reference to bytes that stay until it is released, even if they are
 * evicted meanwhile. */
const void *memo_find(memo *m, const memo_key *key);
void *memo_allocate(size_t size);
void memo_release(const void *bytes); /* Accepts NULL. */

/* Keeps allocated bytes that are filled, in place of whatever was used longest ago. Nobody may
 * write to them afterwards. It does nothing if the key is there already. */
void memo_add(memo *m, const memo_key *key, void *bytes);

/* Says that a thread is computing a key, so that others can wait and need not do the same. */
typedef struct memo_lease {
    memo_key key;
    struct memo_lease *next;
} memo_lease;

/* False if another thread has the key, unless it may wait for that one to finish. Whoever holds a
 * lease waits only for keys that its own is computed from, so threads never wait in a circle. */
bool memo_lease_begin(memo *m, memo_lease *lease, bool may_wait);
void memo_lease_end(memo *m, memo_lease *lease);
