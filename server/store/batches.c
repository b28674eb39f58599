#include "server/store/batches.h"

#include <stdlib.h>
#include <string.h>

#include "config/random.h"
#include "core/products/formats/changes_json.h"
#include "core/recipe/export.h"
#include "core/schema/reader.h"

/* Strokes that are near each other make the same marks, above all at coarse lods. */
typedef struct {
    database *db;
    const saved_world *world;
    struct {
        bool is_used;
        edit_mark mark;
    } recent[512];
} mark_writer;

static void write_mark(void *context, edit_mark m)
{
    mark_writer *marks = context;
    const saved_world *w = marks->world;
    size_t slot = mark_hash(w->id, m) % COUNT_OF(marks->recent);
    if (marks->recent[slot].is_used && memcmp(&marks->recent[slot].mark, &m, sizeof m) == 0)
        return;
    marks->recent[slot].is_used = true;
    marks->recent[slot].mark = m;
    database_row(marks->db, "INSERT OR REPLACE INTO marks VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                 "llllllll", w->id, m.scope, m.lod, m.z, m.x, m.y, w->head.revision, w->head.id);
}

static status apply(staged_batch *b, const snapshot *snap, work *w, const json_t *body,
                    const editor *who, problem *p)
{
    edit_batch batch;
    world wd = recipe_world(snap->recipe, snap->world.seed);
    wd.edits = &snap->db->blocks;
    TRY(batch_read(&batch, body, &b->result.pool, p));
    TRY(batch_apply(&batch, &wd, w, who->limits, &b->result, p));
    TRY(draft_coarsen(&b->result.draft, w));

    b->world.head = (batch_stamp){snap->world.head.revision + 1, random_id()};
    buffer_text(&b->reply, "{");
    changes_json_write_reply(&b->reply, b->recipe, b->world.head.revision, &b->result);
    buffer_text(&b->reply, "}\n");
    changes_json_write_entries(&b->entries, b->recipe, b->world.head.revision, &b->result.changes);
    return b->entries.failed ? STATUS_NO_MEMORY : buffer_status(&b->reply);
}

status batch_stage(staged_batch *out, const snapshot *snap, work *w, const json_t *body,
                   const editor *who, problem *p)
{
    const char *idempotency_key = who->idempotency_key;
    *out = (staged_batch){snap->world, &snap->recipe->recipe, idempotency_key};
    batch_result_init(&out->result, &snap->db->blocks);

    if (!(out->body = export_batch_text(body)))
        return STATUS_NO_MEMORY;

    sqlite3_stmt *earlier = database_row(
        snap->db, "SELECT reply, body FROM batches WHERE world = ? AND idempotency_key = ?", "lt",
        snap->world.id, idempotency_key);
    if (!earlier)
        return apply(out, snap, w, body, who, p);
    if (strcmp(column_text(earlier, 1), out->body) != 0)
        return refuse(p, STATUS_CONFLICT,
                      "this Idempotency-Key was used for other edits; a new batch needs a new key");
    out->is_repeat = true;
    buffer_text(&out->reply, column_text(earlier, 0));
    return buffer_status(&out->reply);
}

size_t batch_bytes(const staged_batch *b)
{
    size_t rows = b->result.draft.pool.bytes + strlen(b->body) + b->entries.size;
    return rows + rows / 4; /* For the indexes, and pages that are not full. */
}

void batch_write(const staged_batch *b, database *db)
{
    const saved_world *w = &b->world;
    for (const draft_block *block = b->result.draft.first; block; block = block->next) {
        block_key key = block->key;
        database_row(db,
                     "INSERT INTO blocks VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET "
                     "cells = excluded.cells",
                     "liilllib", w->id, key.target, key.lod, key.z, key.x, key.y, key.channel,
                     block->cells, block_bytes(key.target));
    }
    mark_writer marks = {db, w};
    FOR_EACH_ITEM (const change, c, &b->result.changes)
        marks_of_change(b->recipe, c, write_mark, &marks);

    database_row(db, "INSERT INTO batches VALUES (?, ?, ?, ?, ?, ?, ?)", "llltttt", w->id,
                 w->head.revision, w->head.id, b->idempotency_key, b->reply.bytes, b->entries.bytes,
                 b->body);
}

void batch_release(staged_batch *b)
{
    batch_result_release(&b->result);
    buffer_release(&b->reply);
    buffer_release(&b->entries);
    free(b->body);
}
