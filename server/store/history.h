/* server/store/history.h: a world's batches in order, for clients that follow it and for exports.
 */
#pragma once
#include "core/base/buffer.h"
#include "server/store/store.h"

#define CURSOR_SIZE 40

/* A cursor names a batch by its id too, so one from another history is told apart. */
void cursor_print(batch_stamp stamp, char text[CURSOR_SIZE]);
status cursor_parse(const char *text, batch_stamp *out, problem *p);

/* Appends {"cursor", "more", "changes"} for a page of the batches after `since`. A seed world's
 * snapshot is zeroed. STATUS_GONE for another history's cursor. */
status history_changes(const snapshot *snap, batch_stamp since, buffer *out, problem *p);

/* Appends some lines of an export, and moves `next_revision` on from 0 to one past the last. */
status history_export(const snapshot *snap, int64_t *next_revision, buffer *out);
