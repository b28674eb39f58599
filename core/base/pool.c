#include "core/base/pool.h"

#include <stdlib.h>
#include <string.h>

struct pool_block {
    struct pool_block *older;
    max_align_t contents[];
};

void *pool_alloc(pool *p, size_t size)
{
    struct pool_block *block = calloc(1, sizeof *block + size);
    if (!block)
        return NULL;
    block->older = p->newest;
    p->newest = block;
    p->bytes += sizeof *block + size;
    return block->contents;
}

void *pool_copy(pool *p, const void *bytes, size_t size)
{
    void *copy = pool_alloc(p, size);
    return copy && size ? memcpy(copy, bytes, size) : copy;
}

void pool_release(pool *p)
{
    while (p->newest) {
        struct pool_block *block = p->newest;
        p->newest = block->older;
        free(block);
    }
    p->bytes = 0;
}
