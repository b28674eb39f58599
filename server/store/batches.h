/* server/store/batches.h: one batch of edits, which is first worked out and then written. */
#pragma once
#include "core/brushes/batch.h"
#include "server/store/store.h"

/* Who asks for a change. */
typedef struct {
    const char *author; /* A world's token's. NULL for the server's, which may name any author. */
    const struct stroke_limits *limits; /* NULL for none. */
    const char *idempotency_key;        /* NULL for none. */
} editor;

typedef struct {
    saved_world world; /* At the revision that the batch makes. */
    const recipe *recipe;
    const char *idempotency_key;
    bool is_repeat; /* The key was seen before. It has only that reply, and nothing to write. */
    buffer reply;

    char *body;
    batch_result result;
    buffer entries; /* For the feed of changes, without the brackets. */
} staged_batch;

/* Applies the edits over an attached snapshot, in memory. Release *out whatever the result. */
status batch_stage(staged_batch *out, const snapshot *snap, work *w, const json_t *body,
                   const editor *who, problem *p);
void batch_release(staged_batch *b);

/* About how much it adds to the file. */
size_t batch_bytes(const staged_batch *b);

/* Inside a transaction of the writer. */
void batch_write(const staged_batch *b, database *db);
