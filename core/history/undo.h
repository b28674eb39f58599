/* core/history/undo.h: which revisions an undo names, and so which batches it takes back or brings
 * back. journal.h says what it means that a revision stands. */
#pragma once
#include "core/history/revision.h"

extern const schema undo_schema;

/* Gives the revision its line and its undo counts. Appends to `flipped` the batches that stop or
 * start standing, as int64_t with the latest first. An `author` may undo only their own.
 * STATUS_CONFLICT if nothing that it names stands. */
status undo_resolve(staged_revision *r, const json_t *body, const char *author, buffer *flipped);
