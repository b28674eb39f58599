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

static status apply(staged_batch *b, const snapshot *snap, work *w, const json_t *body, problem *p)
{
    edit_batch batch = {0};
    TRY(reader_read(&(reader){{&b->pool, .problem = p}, .no_fingerprint = true}, &edit_batch_schema,
                    body, &batch));
    b->count = batch.edits.count;
    if (!(b->changes = pool_alloc(&b->pool, b->count * sizeof *b->changes)))
        return STATUS_NO_MEMORY;

    world wd = recipe_world(snap->recipe, snap->world.seed);
    wd.edits = &snap->db->blocks;
    TRY(batch_apply(&batch, &wd, w, &b->draft, b->changes, p));

    b->world.head = (batch_stamp){snap->world.head.revision + 1, random_id()};
    changes_json_write_reply(&b->reply, b->recipe, b->world.head.revision, b->changes, b->count);
    changes_json_write_entries(&b->entries, b->recipe, b->world.head.revision, b->changes,
                               b->count);
    return b->entries.failed ? STATUS_NO_MEMORY : buffer_status(&b->reply);
}

status batch_stage(staged_batch *out, const snapshot *snap, work *w, const json_t *body,
                   const char *idempotency_key, problem *p)
{
    *out = (staged_batch){snap->world, &snap->recipe->recipe, idempotency_key};

    if (!(out->body = export_batch_text(body)))
        return STATUS_NO_MEMORY;

    sqlite3_stmt *earlier = database_row(
        snap->db, "SELECT reply, body FROM batches WHERE world = ? AND idempotency_key = ?", "lt",
        snap->world.id, idempotency_key);
    if (!earlier)
        return apply(out, snap, w, body, p);
    if (strcmp(column_text(earlier, 1), out->body) != 0)
        return refuse(p, STATUS_CONFLICT,
                      "this Idempotency-Key was used for other edits; a new batch needs a new key");
    out->is_repeat = true;
    buffer_text(&out->reply, column_text(earlier, 0));
    return buffer_status(&out->reply);
}

size_t batch_bytes(const staged_batch *b)
{
    size_t rows = b->draft.pool.bytes + strlen(b->body) + b->entries.size;
    return rows + rows / 4; /* For the indexes, and pages that are not full. */
}

void batch_write(const staged_batch *b, database *db)
{
    const saved_world *w = &b->world;
    for (const draft_block *block = b->draft.first; block; block = block->next) {
        block_key key = block->key;
        database_row(db,
                     "INSERT INTO blocks VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET "
                     "cells = excluded.cells",
                     "liilllib", w->id, key.target, key.lod, key.z, key.x, key.y, key.channel,
                     block->cells, block_bytes(key.target));
    }
    mark_writer marks = {db, w};
    for (size_t k = 0; k < b->count; k++)
        marks_of_change(b->recipe, &b->changes[k], write_mark, &marks);

    database_row(db, "INSERT INTO batches VALUES (?, ?, ?, ?, ?, ?, ?)", "llltttt", w->id,
                 w->head.revision, w->head.id, b->idempotency_key, b->reply.bytes, b->entries.bytes,
                 b->body);
}

void batch_release(staged_batch *b)
{
    draft_release(&b->draft);
    pool_release(&b->pool);
    buffer_release(&b->reply);
    buffer_release(&b->entries);
    free(b->body);
}
