/* core/history/agenda.h: numbers that wait for their turn, the least first, in a buffer. */
#pragma once
#include "core/base/buffer.h"
#include "core/base/heap.h"

static inline void agenda_add(buffer *agenda, uint64_t number)
{
    size_t count = BUFFER_COUNT(agenda, uint64_t);
    if (buffer_extend(agenda, sizeof number))
        heap_push_integer(&(heap){(uint64_t *)agenda->bytes, count}, number);
}

/* These two need one that is not empty. */
static inline uint64_t agenda_first(const buffer *agenda)
{
    return *(const uint64_t *)agenda->bytes;
}

static inline uint64_t agenda_take(buffer *agenda)
{
    heap waiting = {(uint64_t *)agenda->bytes, BUFFER_COUNT(agenda, uint64_t)};
    agenda->size -= sizeof(uint64_t);
    return heap_pop_integer(&waiting);
}
