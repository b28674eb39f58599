/* cache/disk_queue.h: the writes and touches that wait for the writer, in bounded memory.
 * Any thread may add to it; one takes batches from it. Private to cache/. */
#pragma once
#include <stdbool.h>

#include "cache/blob.h"

typedef struct disk_queue disk_queue;

/* A touch says that an entry was read. Writes and touches take their sequence numbers from one
 * counter, which starts at 1, so the numbers give the order of use. */
typedef struct {
    digest key;
    uint64_t sequence;
    blob *value;
    bool reused; /* It was touched while it waited. */
} disk_write;

typedef struct {
    uint64_t id, sequence;
} disk_touch;

/* Lent by the queue until disk_queue_finish. */
typedef struct {
    const disk_write *writes;
    const disk_touch *touches;
    size_t write_count, touch_count;
    bool idle; /* Nobody asked for it: a second has passed without a batch. */
} disk_batch;

/* Touches are handed to the writer once a second, or after each turnover_bytes of writes if that is
 * sooner. The waiting writes hold at most max_bytes. NULL when memory runs out. */
disk_queue *disk_queue_create(size_t max_bytes, uint64_t turnover_bytes);
void disk_queue_destroy(disk_queue *queue); /* Once it is closed and drained. Accepts NULL. */

/* Takes its own reference. False if the queue is full. */
bool disk_queue_write(disk_queue *queue, digest key, blob *value);
void disk_queue_touch(disk_queue *queue, digest key);

/* A new reference to the latest unfinished write of key, or NULL. */
blob *disk_queue_find(disk_queue *queue, digest key);

/* Asks for a batch now, even an empty one. Flushing also waits until it is finished. */
void disk_queue_request_batch(disk_queue *queue);
void disk_queue_flush(disk_queue *queue);
void disk_queue_close(disk_queue *queue);

/* Waits until a batch is due. False once the queue is closed and drained. */
bool disk_queue_take(disk_queue *queue, disk_batch *batch);
void disk_queue_finish(disk_queue *queue);
