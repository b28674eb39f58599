/* server/store/batches.h: one batch of edits, which is first worked out and then written. */
#pragma once
#include "core/base/buffer.h"
#include "server/store/store.h"

typedef struct {
    saved_world world; /* At the revision that the batch makes. */
    const recipe *recipe;
    const char *idempotency_key;
    bool is_repeat; /* The key was seen before. It has only that reply, and nothing to write. */
    buffer reply;

    char *body;
    draft draft;
    change *changes;
    size_t count;
    buffer entries; /* For the feed of changes, without the brackets. */
    pool pool;
} staged_batch;

/* Applies the edits over an attached snapshot, in memory. Release *out whatever the result. */
status batch_stage(staged_batch *out, const snapshot *snap, work *w, const json_t *body,
                   const char *idempotency_key, problem *p);
void batch_release(staged_batch *b);

/* About how much it adds to the file. */
size_t batch_bytes(const staged_batch *b);

/* Inside a transaction of the writer. */
void batch_write(const staged_batch *b, database *db);
