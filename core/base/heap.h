/* core/base/heap.h: a binary heap of numbered items, the least key first, and of equal keys the
 * least number. */
#pragma once
#include <stdint.h>
#include <string.h>

typedef struct {
    uint64_t *entries; /* The caller provides room for all that it pushes. */
    size_t count;
} heap;

typedef struct {
    float key;
    uint32_t item;
} heap_entry;

/* These two are for a heap of plain integers. */
static inline void heap_push_integer(heap *h, uint64_t added)
{
    size_t at = h->count++;
    for (; at && h->entries[(at - 1) / 2] > added; at = (at - 1) / 2)
        h->entries[at] = h->entries[(at - 1) / 2];
    h->entries[at] = added;
}

static inline uint64_t heap_pop_integer(heap *h)
{
    uint64_t least = h->entries[0], moved = h->entries[--h->count];
    size_t at = 0;
    for (size_t child = 1; child < h->count; at = child, child = 2 * at + 1) {
        child += h->entries[child + 1] < h->entries[child];
        if (h->entries[child] >= moved)
            break;
        h->entries[at] = h->entries[child];
    }
    h->entries[at] = moved;
    return least;
}

/* A negative key counts as 0. The bits of the others sort as their values do. */
static inline void heap_push(heap *h, float key, uint32_t item)
{
    uint32_t bits = 0;
    if (key > 0)
        memcpy(&bits, &key, sizeof bits);
    heap_push_integer(h, (uint64_t)bits << 32 | item);
}

/* It must not be empty. */
static inline heap_entry heap_pop(heap *h)
{
    uint64_t bits = heap_pop_integer(h);
    heap_entry least = {.item = (uint32_t)bits};
    memcpy(&least.key, &(uint32_t){(uint32_t)(bits >> 32)}, sizeof least.key);
    return least;
}
