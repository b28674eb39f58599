#include "core/base/work.h"

#include <stdlib.h>

/* Scratch is one block to the sanitizer unless it is told where each allocation ends. */
#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size)
#define ASAN_UNPOISON_MEMORY_REGION(address, size)
#endif

#define VECTOR_BYTES (MAX_LANES * sizeof(float))

work *work_create(isa which)
{
    memo *own = memo_create(MEMO_BYTES);
    work *w = own ? work_create_sharing(which, SCRATCH_BYTES, own) : NULL;
    if (w)
        w->own_memo = own;
    else
        memo_destroy(own);
    return w;
}

work *work_create_sharing(isa which, size_t scratch_bytes, memo *shared)
{
    /* The scratch space follows, and is aligned by hand, as Windows has no aligned_alloc. */
    work *w = malloc(sizeof *w + VECTOR_BYTES + scratch_bytes);
    if (!w)
        return NULL;
    *w = (work){which, (uint8_t *)(w + 1) + -(uintptr_t)(w + 1) % VECTOR_BYTES,
                .scratch_size = scratch_bytes / VECTOR_BYTES * VECTOR_BYTES, .memo = shared,
                .budget = WORK_BUDGET};
    ASAN_POISON_MEMORY_REGION(w->scratch, w->scratch_size);
    return w;
}

void work_destroy(work *w)
{
    if (!w)
        return;
    memo_release(w->held);
    memo_destroy(w->own_memo);
    free(w);
}

void work_reset(work *w)
{
    scratch_restore(w, 0);
    w->budget = WORK_BUDGET;
}

status work_run_tasks(work *w, task_function *each, void *context, int count)
{
    if (w->crew && count > 1)
        return w->crew->run(w->crew, w, each, context, count);
    size_t saved = scratch_save(w);
    for (int number = 0; number < count; number++) {
        TRY(each(context, w, number));
        scratch_restore(w, saved);
    }
    return STATUS_OK;
}

const void *work_recall(work *w, const memo_key *key)
{
    memo_release(w->held);
    return w->held = memo_find(w->memo, key);
}

void *work_allocate(work *w, size_t size)
{
    void *bytes = memo_allocate(size);
    memo_release(w->held);
    w->held = bytes;
    return bytes;
}

void *scratch_alloc(work *w, size_t size)
{
    size_t usable = round_up(size, VECTOR_BYTES) + 2 * VECTOR_BYTES;
    if (size > w->scratch_size || usable + VECTOR_BYTES > w->scratch_size - w->scratch_used)
        return NULL;

    void *start = w->scratch + w->scratch_used;
    ASAN_UNPOISON_MEMORY_REGION(start, usable);
    w->scratch_used += usable + VECTOR_BYTES;
    return start;
}

void scratch_restore(work *w, size_t saved)
{
    ASAN_POISON_MEMORY_REGION(w->scratch + saved, w->scratch_used - saved);
    w->scratch_used = saved;
}
