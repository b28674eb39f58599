#include "server/store/batches.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "config/reader.h"
#include "core/formats/objects_json.h"

typedef struct {
    double min[3], max[3];
} bounds;

/* In metres, with the margin in which a mesh may have changed. */
static bounds bounds_of(const recipe *r, const change *c)
{
    rect a = rect_grown(c->samples.area, CHANGE_MARGIN);
    double margin_m = CHANGE_MARGIN * r->spacing;
    return (bounds){{(double)a.x * r->spacing, c->heights.min - margin_m, (double)a.z * r->spacing},
                    {(double)(a.x + a.width - 1) * r->spacing, c->heights.max + margin_m,
                     (double)(a.z + a.height - 1) * r->spacing}};
}

static void write_bounds(buffer *out, bounds b)
{
    buffer_printf(out, "\"bounds\":{\"min\":[%.15g,%.7g,%.15g],\"max\":[%.15g,%.7g,%.15g]}",
                  b.min[0], b.min[1], b.min[2], b.max[0], b.max[1], b.max[2]);
}

/* `changes` gets the entries of the route of that name, without the brackets. */
static void describe(const recipe *r, int64_t revision, batch_result *result, buffer *changes)
{
    bounds all = bounds_of(r, &result->changes[0]);
    for (const change *c = result->changes; c < result->changes + result->count; c++) {
        bounds b = bounds_of(r, c);
        for (int axis = 0; axis < 3; axis++) {
            all.min[axis] = MIN(all.min[axis], b.min[axis]);
            all.max[axis] = MAX(all.max[axis], b.max[axis]);
        }
        buffer_printf(changes, "%s{\"revision\":%" PRId64 ",\"target\":\"%s\",",
                      changes->size ? "," : "", revision, target_names[c->target]);
        write_bounds(changes, b);
        buffer_text(changes, ",\"removed\":[");
        if (c->target == TARGET_OBJECTS)
            object_id_write(changes, c->removed);
        buffer_text(changes, "]}");
    }
    buffer_printf(&result->reply, "{\"revision\":%" PRId64 ",", revision);
    write_bounds(&result->reply, all);
    buffer_text(&result->reply, "}\n");
}

/* Strokes that are near each other make the same marks, above all at coarse lods. */
typedef struct {
    const snapshot *snap;
    struct {
        bool is_used;
        edit_mark mark;
    } recent[512];
} mark_writer;

static void write_mark(void *context, edit_mark m)
{
    mark_writer *writer = context;
    const saved_world *w = &writer->snap->world;
    size_t slot = mark_hash(w->id, m) % COUNT_OF(writer->recent);
    if (writer->recent[slot].is_used && memcmp(&writer->recent[slot].mark, &m, sizeof m) == 0)
        return;
    writer->recent[slot].is_used = true;
    writer->recent[slot].mark = m;
    database_row(writer->snap->db, "INSERT OR REPLACE INTO marks VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                 "llllllll", w->id, m.scope, m.lod, m.z, m.x, m.y, w->head.revision, w->head.id);
}

static status write_batch(snapshot *snap, const draft *d, const char *text, const char *key,
                          batch_result *result)
{
    const recipe *r = &snap->recipe->recipe;
    saved_world *w = &snap->world;
    w->head = (batch_stamp){w->head.revision + 1, random_id()};

    for (const draft_block *b = d->first; b; b = b->next)
        database_row(snap->db,
                     "INSERT INTO blocks VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET "
                     "cells = excluded.cells",
                     "liilllib", w->id, b->key.target, b->key.lod, b->key.z, b->key.x, b->key.y,
                     b->key.channel, b->cells, block_bytes(b->key.target));
    mark_writer marks = {snap};
    for (size_t k = 0; k < result->count; k++)
        marks_of_change(r, &result->changes[k], write_mark, &marks);

    buffer changes = {0};
    describe(r, w->head.revision, result, &changes);
    status st = changes.failed ? STATUS_NO_MEMORY : buffer_status(&result->reply);
    if (st == STATUS_OK)
        database_row(snap->db, "INSERT INTO batches VALUES (?, ?, ?, ?, ?, ?, ?)", "llltttt", w->id,
                     w->head.revision, w->head.id, key, result->reply.bytes, changes.bytes, text);
    buffer_release(&changes);
    return st;
}

static status apply(snapshot *snap, work *w, const json_t *body, const char *text, const char *key,
                    batch_result *out, problem *p)
{
    edit_batch batch = {0};
    TRY(reader_read(&(reader){{&out->pool, .problem = p}, .no_fingerprint = true},
                    &edit_batch_schema, body, &batch));
    out->count = batch.edits.count;
    if (!(out->changes = pool_alloc(&out->pool, out->count * sizeof *out->changes)))
        return STATUS_NO_MEMORY;

    world wd = recipe_world(snap->recipe, snap->world.seed);
    wd.edits = &snap->db->blocks;
    draft d;
    status st = batch_apply(&batch, &wd, w, &d, out->changes, p);
    if (st == STATUS_OK)
        st = write_batch(snap, &d, text, key, out);
    draft_release(&d);
    return st;
}

status batch_record(snapshot *snap, work *w, const json_t *body, const char *idempotency_key,
                    batch_result *out, problem *p)
{
    /* Seventeen digits, which is the default, give every number back to the bit. */
    char *text = json_dumps(body, JSON_COMPACT | JSON_SORT_KEYS);
    if (!text)
        return STATUS_NO_MEMORY;

    sqlite3_stmt *earlier = database_row(
        snap->db, "SELECT reply, body FROM batches WHERE world = ? AND idempotency_key = ?", "lt",
        snap->world.id, idempotency_key);
    status st;
    if (!earlier) {
        st = apply(snap, w, body, text, idempotency_key, out, p);
    } else if (strcmp(column_text(earlier, 1), text) == 0) {
        buffer_text(&out->reply, column_text(earlier, 0));
        st = buffer_status(&out->reply);
    } else {
        st = refuse(p, STATUS_CONFLICT,
                    "this Idempotency-Key was used for other edits; a new batch needs a new key");
    }
    free(text);
    return st;
}
