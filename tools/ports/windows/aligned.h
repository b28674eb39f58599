/* tools/ports/windows/aligned.h: aligned_alloc, which Windows lacks because its free cannot take
 * aligned blocks. A file that is compiled with this header gets all its blocks from the aligned
 * heap, and must free them itself. */
#pragma once
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

static inline void *aligned_calloc(size_t count, size_t size)
{
    void *block = _aligned_malloc(count * size, 16);
    return block ? memset(block, 0, count * size) : NULL;
}

#define aligned_alloc(alignment, size) _aligned_malloc(size, alignment)
#define calloc aligned_calloc
#define free _aligned_free
