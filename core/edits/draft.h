/* core/edits/draft.h: the blocks that a batch of edits has changed so far, over those before it. */
#pragma once
#include "core/base/pool.h"
#include "core/edits/edits.h"

#define DRAFT_BUCKETS 1024
#define DRAFT_MAX_BYTES ((size_t)64 << 20)

typedef struct draft_block {
    block_key key;
    box changed;
    struct draft_block *next, *next_in_bucket, *next_by_name;
    int32_t cells[];
} draft_block;

typedef struct {
    edit_source source;        /* Comes first. */
    const edit_source *before; /* May be NULL. */
    draft_block *first, **end; /* In the order of their first change. */
    draft_block *buckets[DRAFT_BUCKETS];
    draft_block **by_name; /* Of objects, of which thousands share a place. NULL until the first. */
    pool pool;
    size_t max_bytes; /* Past this, a write is STATUS_TOO_COSTLY. */
    size_t writes;    /* Grows whenever one changes a cell. */
} draft;

void draft_init(draft *d, const edit_source *before);
void draft_release(draft *d);

/* Takes a field over `samples`. A block in which nothing differs is left out. */
status draft_write(draft *d, edit_target target, int channel, box samples, const int32_t *field);

/* The same for an object. Zeros take its block away. */
status draft_write_object(draft *d, block_key key, const int32_t cells[OBJECT_CELLS]);

/* Gives the draft's own copy of a block, which it makes if need be, for the caller to change. */
status draft_open(draft *d, block_key key, draft_block **out);

/* Takes in the blocks of a draft that was made over it. */
status draft_merge(draft *d, const draft *later);

/* Brings the coarser lods' copies up to date. Call it once, after the last write. */
status draft_coarsen(draft *d, work *w);
