/* core/base/memo.h: one thread's store of coarse results that many tiles share.
 *
 * It holds only what can be computed again, so its size changes speed and never a value. */
#pragma once
#include <stddef.h>
#include <stdint.h>

#include "core/base/digest.h"

#define MEMO_BYTES ((size_t)16 << 20)

typedef enum {
    MEMO_PROVINCE,
    MEMO_NODES,
    MEMO_RELIEF,
    MEMO_CUBE_CASES,
    MEMO_RAY_COLUMN,
    MEMO_RAY_CHUNK,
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
void memo_destroy(memo *m);

/* NULL, or bytes that stay until the next memo_add. */
const void *memo_find(memo *m, const memo_key *key);

/* Room to fill, in place of whatever was used longest ago. NULL if there is none. */
void *memo_add(memo *m, const memo_key *key, size_t size);
