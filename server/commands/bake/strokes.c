#include "server/commands/bake/strokes.h"

#include <string.h>

#include "core/brushes/batch.h"
#include "core/schema/document.h"

static status add_batch(const char *body, pool *memory, buffer *out, problem *p)
{
    json_t *json = NULL;
    edit_batch batch = {0};
    status st = document_parse((const uint8_t *)body, strlen(body), &json, p);
    if (st == STATUS_OK && json_object_get(json, "edits"))
        st = batch_read(&batch, json, memory, p);
    for (size_t k = 0; st == STATUS_OK && k < batch.edits.count; k++) {
        const variant *stroke = &batch.edits.items[k];
        if (strcmp(stroke->schema->name, "pad") == 0 || strcmp(stroke->schema->name, "path") == 0)
            buffer_append(out, stroke->value, sizeof(feature));
    }
    json_decref(json);
    return st == STATUS_OK ? buffer_status(out) : st;
}

status strokes_list_features(const snapshot *snap, pool *memory, buffer *out, problem *p)
{
    database *db = snap->db;
    if (!db || db->format < 2) /* Format 1 is older than these brushes. */
        return STATUS_OK;
    for (sqlite3_stmt *row = database_row(db,
                                          "SELECT body FROM batches WHERE world = ? AND NOT undone"
                                          " AND (instr(body, '\"pad\"') OR instr(body, '\"path\"'))"
                                          " ORDER BY revision",
                                          "l", snap->world.id);
         row; row = database_next(db, row))
        TRY(add_batch(column_text(row, 0), memory, out, p));
    return database_check(db, STATUS_OK, p);
}
