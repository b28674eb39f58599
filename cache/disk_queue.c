/* Two lists of writes and two sets of touches: one of each fills while the writer has the other.
 *
 * Locking: one mutex guards everything, and is never held over I/O. The writer reads its list
 * without it, since nothing changes that list, and has its set of touches to itself. */
#include "cache/disk_queue.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "cache/key.h"
#include "config/clock.h"

#define WRITE_DELAY_NS (20 * MILLISECOND_NS)
#define TOUCH_DELAY_NS SECOND_NS
#define IDLE_DELAY_NS SECOND_NS

enum {
    MAX_WRITES = 2048,
    BATCH_BYTES = 1 << 20,
    BATCH_WRITES = 256,
    MAX_TOUCHES = 4096, /* Bounds the writer's work on a busy cache; more keys go unnoted. */
    TOUCH_SLOTS = 2 * MAX_TOUCHES,
};

typedef struct {
    size_t count, bytes;
    disk_write items[MAX_WRITES];
} write_list;

typedef struct {
    size_t count;
    disk_touch slots[TOUCH_SLOTS]; /* Open addressing. A free slot has sequence 0. */
} touch_set;

struct disk_queue {
    pthread_mutex_t lock;
    pthread_cond_t wake_writer, finished;
    uint64_t sequence;
    size_t max_bytes; /* Of both lists together. */
    uint64_t turnover_bytes, bytes_since_touches;
    int64_t writes_due_ns, touches_due_ns;
    uint64_t batch_requests, requests_taken, requests_finished;
    bool closed;
    write_list *filling, *taken, lists[2];
    touch_set *touches, sets[2];
};

disk_queue *disk_queue_create(size_t max_bytes, uint64_t turnover_bytes)
{
    disk_queue *q = calloc(1, sizeof *q);
    if (!q)
        return NULL;
    pthread_cond_init(&q->wake_writer, NULL);
    pthread_cond_init(&q->finished, NULL);
    pthread_mutex_init(&q->lock, NULL);
    q->max_bytes = max_bytes;
    q->turnover_bytes = turnover_bytes;
    q->filling = &q->lists[0];
    q->taken = &q->lists[1];
    q->touches = &q->sets[0];
    return q;
}

void disk_queue_destroy(disk_queue *q)
{
    if (!q)
        return;
    pthread_cond_destroy(&q->wake_writer);
    pthread_cond_destroy(&q->finished);
    pthread_mutex_destroy(&q->lock);
    free(q);
}

static bool fills_a_batch(const disk_queue *q)
{
    const write_list *list = q->filling;
    return list->bytes >= BATCH_BYTES || list->bytes > q->max_bytes / 4 ||
           list->count >= BATCH_WRITES;
}

bool disk_queue_write(disk_queue *q, digest key, blob *value)
{
    pthread_mutex_lock(&q->lock);
    write_list *list = q->filling;
    bool fits =
        list->count < MAX_WRITES && list->bytes + q->taken->bytes + value->size <= q->max_bytes;
    if (fits) {
        list->items[list->count++] = (disk_write){key, ++q->sequence, blob_retain(value)};
        list->bytes += value->size;
        if (list->count == 1)
            q->writes_due_ns = monotonic_ns() + WRITE_DELAY_NS;
        if (list->count == 1 || fills_a_batch(q))
            pthread_cond_signal(&q->wake_writer);
    }
    pthread_mutex_unlock(&q->lock);
    return fits;
}

/* The slot that holds id, or the free one where it belongs. */
static disk_touch *find_slot(touch_set *set, uint64_t id)
{
    size_t i = id % TOUCH_SLOTS;
    while (set->slots[i].sequence && set->slots[i].id != id)
        i = (i + 1) % TOUCH_SLOTS;
    return &set->slots[i];
}

void disk_queue_touch(disk_queue *q, digest key)
{
    uint64_t id = key_id(key);
    pthread_mutex_lock(&q->lock);
    disk_touch *slot = find_slot(q->touches, id);
    if (slot->sequence) {
        slot->sequence = ++q->sequence;
    } else if (q->touches->count < MAX_TOUCHES) {
        *slot = (disk_touch){id, ++q->sequence};
        if (++q->touches->count == 1) {
            q->touches_due_ns = monotonic_ns() + TOUCH_DELAY_NS;
            pthread_cond_signal(&q->wake_writer);
        }
    }
    pthread_mutex_unlock(&q->lock);
}

static blob *find_latest(const write_list *list, digest key)
{
    for (size_t i = list->count; i-- > 0;)
        if (digest_equal(list->items[i].key, key))
            return blob_retain(list->items[i].value);
    return NULL;
}

blob *disk_queue_find(disk_queue *q, digest key)
{
    pthread_mutex_lock(&q->lock);
    blob *value = find_latest(q->filling, key);
    if (!value)
        value = find_latest(q->taken, key);
    pthread_mutex_unlock(&q->lock);
    return value;
}

void disk_queue_request_batch(disk_queue *q)
{
    pthread_mutex_lock(&q->lock);
    q->batch_requests++;
    pthread_cond_signal(&q->wake_writer);
    pthread_mutex_unlock(&q->lock);
}

void disk_queue_flush(disk_queue *q)
{
    pthread_mutex_lock(&q->lock);
    uint64_t awaited = ++q->batch_requests;
    pthread_cond_signal(&q->wake_writer);
    while (q->requests_finished < awaited)
        pthread_cond_wait(&q->finished, &q->lock);
    pthread_mutex_unlock(&q->lock);
}

void disk_queue_close(disk_queue *q)
{
    pthread_mutex_lock(&q->lock);
    q->closed = true;
    pthread_cond_signal(&q->wake_writer);
    pthread_mutex_unlock(&q->lock);
}

static bool is_batch_requested(const disk_queue *q)
{
    return q->closed || q->batch_requests > q->requests_taken;
}

static void wait_until_due(disk_queue *q)
{
    int64_t idle_due_ns = monotonic_ns() + IDLE_DELAY_NS;
    while (!is_batch_requested(q) && !fills_a_batch(q)) {
        int64_t due_ns = q->filling->count   ? q->writes_due_ns
                         : q->touches->count ? q->touches_due_ns
                                             : idle_due_ns;
        struct timespec due = timespec_of(due_ns);
        if (pthread_cond_clockwait(&q->wake_writer, &q->lock, CLOCK_MONOTONIC, &due) != 0)
            return;
    }
}

/* The writer's set, which is the one that is not filling. */
static touch_set *taken_touches(disk_queue *q)
{
    return &q->sets[q->touches == &q->sets[0]];
}

/* Touches are applied before the writes, to steer their evictions. A touch of a write that is still
 * queued would find no row, so the write takes over the touch's sequence number. */
static void take_touches(disk_queue *q)
{
    for (disk_write *w = q->taken->items; w < q->taken->items + q->taken->count; w++) {
        uint64_t touched = find_slot(q->touches, key_id(w->key))->sequence;
        w->reused = touched > w->sequence;
        if (w->reused)
            w->sequence = touched;
    }
    q->touches = taken_touches(q);
    q->bytes_since_touches = 0;
}

static void pack(touch_set *set)
{
    for (size_t i = 0, packed = 0; packed < set->count; i++)
        if (set->slots[i].sequence)
            set->slots[packed++] = set->slots[i];
}

bool disk_queue_take(disk_queue *q, disk_batch *batch)
{
    pthread_mutex_lock(&q->lock);
    wait_until_due(q);
    write_list *writes = q->filling;
    q->filling = q->taken;
    q->taken = writes;
    q->bytes_since_touches += writes->bytes;
    if (q->touches->count &&
        (is_batch_requested(q) || q->bytes_since_touches >= q->turnover_bytes ||
         monotonic_ns() >= q->touches_due_ns))
        take_touches(q);
    touch_set *touches = taken_touches(q);
    bool empty = !writes->count && !touches->count;
    bool idle = empty && !is_batch_requested(q), drained = empty && q->closed;
    q->requests_taken = q->batch_requests;
    pthread_mutex_unlock(&q->lock);

    pack(touches);
    *batch = (disk_batch){writes->items, touches->slots, writes->count, touches->count, idle};
    return !drained;
}

void disk_queue_finish(disk_queue *q)
{
    touch_set *touches = taken_touches(q);
    if (touches->count)
        memset(touches, 0, sizeof *touches);

    /* Emptying the list hides its blobs from disk_queue_find, so that they can then be released
     * without holding the mutex. */
    pthread_mutex_lock(&q->lock);
    size_t count = q->taken->count;
    q->taken->count = 0;
    pthread_mutex_unlock(&q->lock);
    for (size_t i = 0; i < count; i++)
        blob_release(q->taken->items[i].value);

    pthread_mutex_lock(&q->lock);
    q->taken->bytes = 0;
    q->requests_finished = q->requests_taken;
    pthread_cond_broadcast(&q->finished);
    pthread_mutex_unlock(&q->lock);
}
