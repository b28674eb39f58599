/* server/store/history.h: a world's batches in order, for clients that follow it and for exports.
 */
#pragma once
#include "core/base/buffer.h"
#include "core/products/formats/blocks_bin.h"
#include "server/store/feed.h"
#include "server/store/store.h"

/* A cursor names a batch by its id too, so one from another history is told apart. */
void cursor_print(batch_stamp stamp, char text[CURSOR_SIZE]);
status cursor_parse(const char *text, batch_stamp *out, problem *p);

/* Appends {"cursor", "more", "changes"} for a page of the batches after `since`. A seed world's
 * snapshot is zeroed. STATUS_GONE for another history's cursor. */
status history_changes(const snapshot *snap, batch_stamp since, bool names_authors, buffer *out,
                       problem *p);

/* STATUS_GONE unless the cursor is of this world's history. */
status history_check(const snapshot *snap, batch_stamp since, problem *p);

status history_visit_changes(const snapshot *snap, batch_stamp since, change_visitor *visit,
                             void *context);

/* Gives the lines of the batches that stand and hold either text, in order. */
typedef status line_visitor(void *context, const char *line);
status history_visit_batches_with(const snapshot *snap, const char *one, const char *other,
                                  line_visitor *visit, void *context);

/* Zeroed, it is at the start. The first part sets the last two members. */
typedef struct {
    int64_t next_revision, last_revision;
    int64_t bytes; /* Of the whole export. */
} export_cursor;

/* Appends some lines of an export. Batches never change, so each part may have a new snapshot. */
status history_export(const snapshot *snap, export_cursor *cursor, buffer *out);
