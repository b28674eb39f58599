#include "core/library/handle.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/hash.h"
#include "core/schema/scalar.h"

#define MIB ((size_t)1 << 20)
#define USUAL_THREADS 4
#define MAX_SLOTS 1024
#define USUAL_SLOT_MIB 64
#define LEAST_SLOT_MIB 16
#define MOST_SLOT_MIB 2048

static status visit_blocks(const edit_source *self, block_range range, block_visitor *visitor,
                           void *context)
{
    slot *s = (slot *)self;
    square first = page_of(place_of(range.first)), last = page_of(place_of(range.last));

    /* The call goes on, so that it learns of all the pages that it lacks at once. Meanwhile nothing
     * that it computes may be kept. */
    if (s->handle->pages &&
        !pages_need(s->handle->pages,
                    (page_box){first.target, first.lod, first.x, first.z, last.x, last.z})) {
        s->lacks_pages = true;
        s->edits.state = 0;
    }
    return block_map_visit(&s->handle->blocks, range, visitor, context);
}

/* Scratch space gets what any product needs, if it can. The two caches share the rest. */
static slot_shares share_out(size_t bytes)
{
    size_t scratch = MIN(SCRATCH_BYTES, bytes / 16 * 11), rest = bytes - scratch;
    return (slot_shares){scratch, rest / 20 * 9, rest / 20 * 11};
}

status handle_create(terraind_world **out, loaded_recipe *loaded, const char *seed,
                     const terraind_options *options, problem *p)
{
    terraind_options asked = options ? *options : (terraind_options){0};
    size_t count = asked.threads ? MIN(asked.threads, MAX_SLOTS) : USUAL_THREADS;
    size_t mib = asked.memory_mib ? asked.memory_mib : count * USUAL_SLOT_MIB;
    count = MAX(1, MIN(count, mib / LEAST_SLOT_MIB));

    status st = mib < LEAST_SLOT_MIB
                    ? refuse(p, STATUS_INVALID, "memory_mib is %zu, but must be 0 or at least %d",
                             mib, LEAST_SLOT_MIB)
                    : seed_check(seed, p);
    terraind_world *h = st == STATUS_OK ? calloc(1, sizeof *h + count * sizeof(slot)) : NULL;
    if (!h || !(h->last_threads = calloc(count, sizeof *h->last_threads))) {
        free(h);
        recipe_release(loaded);
        return st == STATUS_OK ? STATUS_NO_MEMORY : st;
    }
    h->loaded = loaded;
    h->state = 1;
    h->slot_count = count;
    h->shares = share_out(MIN(mib / count, MOST_SLOT_MIB) * MIB);
    snprintf(h->seed, sizeof h->seed, "%s", seed);
    memory_journal_init(&h->journal);
    mutex_init(&h->write_lock);
    mutex_init(&h->gate);
    for (slot *s = h->slots; s < h->slots + count; s++) {
        *s = (slot){{visit_blocks}, h, recipe_world(loaded, seed)};
        mutex_init(&s->lock);
    }
    if (!(h->memo = memo_create(count * h->shares.memo))) {
        terraind_close(h);
        return STATUS_NO_MEMORY;
    }
    *out = h;
    return STATUS_OK;
}

void terraind_close(terraind_world *handle)
{
    if (!handle)
        return;
    for (slot *s = handle->slots; s < handle->slots + handle->slot_count; s++) {
        work_destroy(s->work);
        height_cache_release(&s->heights);
        mutex_destroy(&s->lock);
    }
    memo_destroy(handle->memo);
    mutex_destroy(&handle->write_lock);
    mutex_destroy(&handle->gate);
    pages_destroy(handle->pages);
    block_map_release(&handle->blocks);
    memory_journal_release(&handle->journal);
    recipe_release(handle->loaded);
    free(handle->last_threads);
    free(handle);
}

/* The thread's own slot, or else one that nobody has had, or else any that is free. */
static slot *lock_a_slot(terraind_world *h)
{
    uintptr_t self = thread_id();
    for (int round = 0; round < 3; round++)
        for (size_t k = 0; k < h->slot_count; k++) {
            uintptr_t last_thread = atomic_load_explicit(&h->last_threads[k], memory_order_relaxed);
            if ((round < 2 && last_thread != (round == 0 ? self : 0)) ||
                !mutex_try(&h->slots[k].lock))
                continue;
            if (last_thread != self)
                atomic_store_explicit(&h->last_threads[k], self, memory_order_relaxed);
            return &h->slots[k];
        }
    slot *s = &h->slots[(hash_mix(self) >> 32) * h->slot_count >> 32];
    mutex_lock(&s->lock);
    return s;
}

static status allocate_slot(slot *s)
{
    const terraind_world *h = s->handle;
    status st = height_cache_init(&s->heights, h->shares.heights);
    if (st == STATUS_OK && (s->work = work_create_sharing(isa_best(), h->shares.scratch, h->memo)))
        return STATUS_OK;
    height_cache_release(&s->heights);
    return STATUS_NO_MEMORY;
}

slot *slot_take(terraind_world *handle)
{
    if (atomic_load_explicit(&handle->is_gathering, memory_order_relaxed)) {
        mutex_lock(&handle->gate);
        mutex_unlock(&handle->gate);
    }
    slot *s = lock_a_slot(handle);
    if (!s->work && allocate_slot(s) != STATUS_OK) {
        mutex_unlock(&s->lock);
        return NULL;
    }
    s->lacks_pages = false;
    s->edits.state = handle->state;
    s->view.edits = handle->pages || handle->blocks.count ? &s->edits : NULL;
    return s;
}

status slot_leave(slot *s, status st)
{
    if (s->lacks_pages)
        st = STATUS_WOULD_BLOCK;
    mutex_unlock(&s->lock);
    return st;
}

void handle_begin_change(terraind_world *handle)
{
    mutex_lock(&handle->gate);
    handle->is_gathering = true;
    for (size_t k = 0; k < handle->slot_count; k++)
        mutex_lock(&handle->slots[k].lock);
}

void handle_end_change(terraind_world *handle)
{
    for (size_t k = 0; k < handle->slot_count; k++)
        mutex_unlock(&handle->slots[k].lock);
    handle->is_gathering = false;
    mutex_unlock(&handle->gate);
}

void handle_forget_heights(terraind_world *handle, rect samples)
{
    for (size_t k = 0; k < handle->slot_count; k++)
        height_cache_forget(&handle->slots[k].heights, samples);
}
