/* core/base/pool.h: allocations that are freed together. A zeroed pool is empty. */
#pragma once
#include <stddef.h>

typedef struct {
    struct pool_block *newest;
    size_t bytes;
} pool;

/* Zeroed, or NULL. */
void *pool_alloc(pool *p, size_t size);
void *pool_copy(pool *p, const void *bytes, size_t size);
void pool_release(pool *p);
