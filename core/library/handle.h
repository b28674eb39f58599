/* core/library/handle.h: what lies behind a terraind_world, and how threads share it.
 *
 * A world has a slot for each call that can run at once. A slot has its own lock, working space and
 * cache of heights, and a call holds one from start to end. A thread keeps to the same slot while
 * it can, so its caches are warm and its lock is uncontended.
 *
 * The edits change only while a writer holds every slot. Locks are taken in the order of the
 * members: `write_lock`, `gate`, and then the slots. */
#pragma once
#include <stdatomic.h>

#include "core/edits/block_map.h"
#include "core/library/height_cache.h"
#include "core/library/memory_journal.h"
#include "core/library/pages.h"
#include "core/recipe/loaded_recipe.h"
#include "core/terraind.h"

typedef struct {
    edit_source edits; /* Comes first. */
    terraind_world *handle;
    world view;
    bool lacks_pages; /* This call has read where a replica holds nothing. */
    work *work;       /* NULL until the slot is first taken. */
    height_cache heights;
    mutex lock;
    char padding[64]; /* So that two slots share no cache line. */
} slot;

/* Bytes for each slot. */
typedef struct {
    size_t scratch, heights, memo;
} slot_shares;

struct terraind_world {
    loaded_recipe *loaded;
    char seed[NAME_SIZE];

    mutex write_lock; /* Held for a whole change. It guards `journal` too. */
    mutex gate;       /* A writer holds it while it locks the slots, and new readers wait at it. */
    atomic_bool is_gathering;

    block_map blocks;
    uint64_t state; /* Counts the changes, from 1. */
    _Atomic int64_t revision;
    memory_journal journal;
    int64_t recipe_revision; /* As in the export that it came from. */

    page_table *pages; /* NULL unless it is a replica. */
    char cursor[CURSOR_SIZE];
    int64_t tag; /* Sent with a replica's request. Only a reply that returns it is taken. */

    memo *memo; /* All slots put their shares into it. */
    slot_shares shares;
    size_t slot_count;
    atomic_uintptr_t *last_threads; /* The thread that last took each slot. */
    slot slots[];
};

/* Takes over the recipe, even on failure. */
status handle_create(terraind_world **out, loaded_recipe *loaded, const char *seed,
                     const terraind_options *options, problem *p);

/* Waits for a slot. NULL when memory runs out. */
slot *slot_take(terraind_world *handle);

/* Returns st, or STATUS_WOULD_BLOCK if what was computed lacked some of a replica's pages. */
status slot_leave(slot *s, status st);

/* For the holder of the write lock, who has no slot. */
void handle_begin_change(terraind_world *handle);
void handle_end_change(terraind_world *handle);

/* Between those two, for samples of lod 0 whose surface has changed. */
void handle_forget_heights(terraind_world *handle, rect samples);
