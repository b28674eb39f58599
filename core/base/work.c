#include "core/base/work.h"

#include <stdlib.h>

/* Scratch is one block to the sanitizer unless it is told where each allocation ends. */
#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size)
#define ASAN_UNPOISON_MEMORY_REGION(address, size)
#endif

#define SCRATCH_BYTES ((size_t)44 << 20) /* Only the pages that are touched become resident. */
#define VECTOR_BYTES (MAX_LANES * sizeof(float))

work *work_create(isa which)
{
    work *w = calloc(1, sizeof *w);
    if (!w)
        return NULL;
    w->isa = which;
    w->budget = WORK_BUDGET;
    w->scratch = aligned_alloc(VECTOR_BYTES, SCRATCH_BYTES);
    w->memo = memo_create(MEMO_BYTES);
    if (!w->scratch || !w->memo) {
        work_destroy(w);
        return NULL;
    }
    ASAN_POISON_MEMORY_REGION(w->scratch, SCRATCH_BYTES);
    return w;
}

void work_destroy(work *w)
{
    if (!w)
        return;
    memo_destroy(w->memo);
    free(w->scratch);
    free(w);
}

void work_reset(work *w)
{
    scratch_restore(w, 0);
    w->budget = WORK_BUDGET;
}

void *scratch_alloc(work *w, size_t size)
{
    size_t usable = round_up(size, VECTOR_BYTES) + 2 * VECTOR_BYTES;
    if (size > SCRATCH_BYTES || usable + VECTOR_BYTES > SCRATCH_BYTES - w->scratch_used)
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
