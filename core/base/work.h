/* core/base/work.h: what one thread needs to generate: an instruction set, scratch space and a
 * memo. */
#pragma once
#include <stdatomic.h>

#include "core/base/isa.h"
#include "core/base/memo.h"
#include "core/base/rect.h"
#include "core/base/status.h"

/* In units of about a nanosecond. They are counted and not timed, so load does not change them. */
#define WORK_BUDGET ((int64_t)10e9)

#define SCRATCH_BYTES ((size_t)44 << 20) /* Only the pages that are touched become resident. */

typedef struct crew crew;

typedef struct {
    isa isa;
    uint8_t *scratch;
    size_t scratch_used, scratch_size;
    memo *memo, *own_memo;           /* The second is NULL if the first is shared. */
    const void *held;                /* The last result of work_recall or work_allocate. */
    int64_t budget;                  /* What the running request may still spend. */
    const atomic_bool *is_cancelled; /* Optional. */
    crew *crew; /* Optional. Set it only while the world's edits can be read from any thread. */
} work;

/* One of several parts of a job, which may run in any order and at once. What it takes from scratch
 * is given back after it. */
typedef status task_function(void *context, work *w, int number);

/* Threads that help with a job while they have nothing else to do. */
struct crew {
    status (*run)(crew *self, work *w, task_function *each, void *context, int count);
};

/* NULL when memory runs out. The first has a memo of its own, and the second borrows one. */
work *work_create(isa which);
work *work_create_sharing(isa which, size_t scratch_bytes, memo *shared);
void work_destroy(work *w);

/* Readies it for the next job. */
void work_reset(work *w);

/* Runs the tasks from 0 up to `count`, and stops early if one fails. */
status work_run_tasks(work *w, task_function *each, void *context, int count);

/* memo_find and memo_allocate, for bytes that stay until the next call of either. */
const void *work_recall(work *w, const memo_key *key);
void *work_allocate(work *w, size_t size);

/* Call it before the work, so that limits which multiply cannot hold a worker for long. */
static inline status work_spend(work *w, size_t units)
{
    if (w->is_cancelled && *w->is_cancelled)
        return STATUS_BUSY;
    return (w->budget -= (int64_t)units) >= 0 ? STATUS_OK : STATUS_TOO_COSTLY;
}

/* Scratch space is a stack: save its top, allocate, and restore the top. A function that fails
 * leaves the restoring to its callers. Allocations are aligned for any vector and hold anything,
 * and a kernel may overrun one by two vectors. NULL when the space is used up. */
void *scratch_alloc(work *w, size_t size);
void scratch_restore(work *w, size_t saved);

static inline size_t scratch_save(const work *w)
{
    return w->scratch_used;
}

/* Points `pointer` at scratch space for `count` items, or fails the calling function. */
#define SCRATCH(w, pointer, count)                                                \
    do {                                                                          \
        if (!((pointer) = scratch_alloc(w, (size_t)(count) * sizeof *(pointer)))) \
            return STATUS_TOO_COSTLY;                                             \
    } while (0)
