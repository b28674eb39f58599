#include "server/store/history.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/products/formats/changes_json.h"
#include "core/schema/document.h"
#include "server/store/sql/database.h"
#include "server/store/times.h"

#define PAGE_BYTES ((size_t)256 << 10) /* A page ends with the batch that passes this. */

void cursor_print(batch_stamp stamp, char text[CURSOR_SIZE])
{
    snprintf(text, CURSOR_SIZE, "%" PRId64 "-%016" PRIx64, stamp.revision, (uint64_t)stamp.id);
}

status cursor_parse(const char *text, batch_stamp *out, problem *p)
{
    char *rest, again[CURSOR_SIZE];
    out->revision = strtoll(text, &rest, 10);
    out->id = *rest ? (int64_t)strtoull(rest + 1, NULL, 16) : 0;
    cursor_print(*out, again);
    if (out->revision < 0 || strcmp(text, again) != 0)
        return refuse(p, STATUS_INVALID,
                      "cursor is \"%.60s\", but must be one that this world gave", text);
    return STATUS_OK;
}

static bool is_ours(const snapshot *snap, batch_stamp stamp)
{
    if (stamp.revision == 0 || !snap->db)
        return stamp.revision == 0 && stamp.id == snap->world.history;
    return database_row(snap->db,
                        "SELECT 1 FROM batches WHERE world = ? AND revision = ? AND id = ?", "lll",
                        snap->world.id, stamp.revision, stamp.id);
}

status history_check(const snapshot *snap, batch_stamp since, problem *p)
{
    if (is_ours(snap, since))
        return STATUS_OK;
    TRY(snap->db ? snap->db->failure : STATUS_OK);
    return refuse(p, STATUS_GONE,
                  "the cursor is from another history of this world; load the world anew");
}

/* Rows of a revision, its id, its entries of the feed, its author and its time. */
static sql_row *batches_after(const snapshot *snap, batch_stamp since)
{
    return !snap->db ? NULL
                     : database_scan(snap->db,
                                     "SELECT revision, id, changes, author, time_ms FROM batches"
                                     " WHERE world = ? AND revision > ? ORDER BY revision",
                                     "ll", snap->world.id, since.revision);
}

status history_visit_changes(const snapshot *snap, batch_stamp since, change_visitor *visit,
                             void *context)
{
    for (sql_row *row = batches_after(snap, since); row; row = database_next(snap->db, row))
        TRY(feed_visit_entries(column_text(row, 2), visit, context));
    return snap->db ? snap->db->failure : STATUS_OK;
}

static void write_with_author(buffer *out, sql_row *row)
{
    const char *author = column_text_or_null(row, 3);
    int64_t time_ms = column_integer(row, 4);
    for (const char *entry = column_text(row, 2), *next; *entry; entry = next) {
        next = strstr(entry + 1, ENTRY_START);
        next = next ? next : entry + strlen(entry);
        buffer_text(out, "{\"author\":");
        document_append(out, author ? json_string(author) : json_null());
        buffer_text(out, ",\"time\":");
        document_append(out, time_ms ? json_of_time(time_ms) : json_null());
        buffer_text(out, ",");
        buffer_append(out, entry + 1, (size_t)(next - entry - 1));
    }
}

status history_changes(const snapshot *snap, batch_stamp since, bool names_authors, buffer *out,
                       problem *p)
{
    TRY(history_check(snap, since, p));
    buffer_text(out, "{\"changes\":[");
    sql_row *row = batches_after(snap, since);
    for (const char *comma = ""; row && out->size < PAGE_BYTES;
         row = database_next(snap->db, row), comma = ",") {
        since = (batch_stamp){column_integer(row, 0), column_integer(row, 1)};
        buffer_text(out, comma);
        if (names_authors)
            write_with_author(out, row);
        else
            buffer_text(out, column_text(row, 2));
    }
    char cursor[CURSOR_SIZE];
    cursor_print(since, cursor);
    buffer_printf(out, "],\"cursor\":\"%s\",\"more\":%s}\n", cursor, row ? "true" : "false");
    TRY(snap->db ? snap->db->failure : STATUS_OK);
    return buffer_status(out);
}

/* A file of format 1 has no `undone` column. It has no pads or paths either, which are what is
 * sought. */
status history_visit_batches_with(const snapshot *snap, const char *one, const char *other,
                                  line_visitor *visit, void *context)
{
    if (!snap->db || snap->db->format < 2)
        return STATUS_OK;
    for (sql_row *row =
             database_scan(snap->db,
                           "SELECT body FROM batches WHERE world = ? AND undone = 0 AND (body "
                           "LIKE '%' || ? || '%' OR body LIKE '%' || ? || '%') ORDER BY revision",
                           "ltt", snap->world.id, one, other);
         row; row = database_next(snap->db, row))
        TRY(visit(context, column_text(row, 0)));
    return snap->db->failure;
}

static status begin_export(const snapshot *snap, export_cursor *cursor, buffer *out)
{
    const saved_world *w = &snap->world;
    sql_row *row = database_row(snap->db, "SELECT recipe FROM worlds WHERE id = ?", "l", w->id);
    export_write_start(
        out, (export_header){snap->db->format, w->head.revision, w->edition.recipe_revision},
        w->seed, column_text(row, 0));
    row_forget(row);

    row = database_row(snap->db, "SELECT sum(octet_length(body) + 1) FROM batches WHERE world = ?",
                       "l", w->id);
    *cursor = (export_cursor){1, w->head.revision, (int64_t)out->size + column_integer(row, 0)};
    return snap->db->failure;
}

status history_export(const snapshot *snap, export_cursor *cursor, buffer *out)
{
    if (cursor->next_revision == 0)
        TRY(begin_export(snap, cursor, out));
    for (sql_row *row =
             database_scan(snap->db,
                           "SELECT revision, body FROM batches WHERE world = ?"
                           " AND revision BETWEEN ? AND ? ORDER BY revision",
                           "lll", snap->world.id, cursor->next_revision, cursor->last_revision);
         row && out->size < PAGE_BYTES; row = database_next(snap->db, row)) {
        cursor->next_revision = column_integer(row, 0) + 1;
        buffer_text(out, column_text(row, 1));
        buffer_text(out, "\n");
    }
    TRY(snap->db->failure);
    return buffer_status(out);
}
