/* server/store/batches.h: one batch of edits, inside a transaction of the writer. */
#pragma once
#include "core/base/buffer.h"
#include "server/store/store.h"

typedef struct {
    change *changes; /* In the pool. None if the batch was applied before. */
    size_t count;
    pool pool;
    buffer reply;
} batch_result;

/* Moves snap->world on to the new revision. Release the result's pool and reply whatever happens.
 */
status batch_record(snapshot *snap, work *w, const json_t *body, const char *idempotency_key,
                    batch_result *out, problem *p);
