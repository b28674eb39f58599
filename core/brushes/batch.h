/* core/brushes/batch.h: a batch of edits, which are applied in order: all of them, or none. */
#pragma once
#include <jansson.h>

#include "core/brushes/brush.h"

#define MAX_EDITS 1000
#define MAX_AUTHOR_BYTES 100

typedef struct {
    LIST(variant) edits;
    const char *author;
} edit_batch;

extern const schema edit_batch_schema;

/* Takes memory from the pool, and borrows from the JSON. */
status batch_read(edit_batch *out, const json_t *json, pool *memory, problem *p);

/* Refuses a name that is empty or too long. NULL is nobody's, and is fine. */
status author_check(const char *author, problem *p);

void batch_result_init(batch_result *r, const edit_source *before);
void batch_result_release(batch_result *r);

/* The result is new, and over wd->edits. After a failure its changes tell what was reached so
 * far. */
status batch_apply(const edit_batch *batch, const world *wd, work *w,
                   const struct stroke_limits *limits, batch_result *out, problem *p);
