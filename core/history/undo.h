/* core/history/undo.h: which revisions an undo names, and so which batches fall or stand again. */
#pragma once
#include "core/history/revision.h"

extern const schema undo_schema;

/* Gives the revision its line and its undo counts, and appends those batches to `flipped`, as
 * int64_t with the latest first. An `author` may undo only their own. STATUS_CONFLICT if nothing
 * that it names stands. */
status undo_resolve(staged_revision *r, const json_t *body, const char *author, buffer *flipped);
