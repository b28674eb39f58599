/* core/history/min_queue.h: a priority queue of numbers, the least first, in a buffer that
 * grows. */
#pragma once
#include "core/base/buffer.h"
#include "core/base/heap.h"

static inline void min_queue_add(buffer *queue, uint64_t number)
{
    size_t count = BUFFER_COUNT(queue, uint64_t);
    if (buffer_extend(queue, sizeof number))
        heap_push_integer(&(heap){(uint64_t *)queue->bytes, count}, number);
}

/* These two need one that is not empty. */
static inline uint64_t min_queue_first(const buffer *queue)
{
    return *(const uint64_t *)queue->bytes;
}

static inline uint64_t min_queue_take(buffer *queue)
{
    heap waiting = {(uint64_t *)queue->bytes, BUFFER_COUNT(queue, uint64_t)};
    queue->size -= sizeof(uint64_t);
    return heap_pop_integer(&waiting);
}
