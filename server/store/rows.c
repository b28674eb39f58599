#include "server/store/rows.h"

#include <string.h>

#include "core/edits/packing.h"

/* A block that is rough all over is slow to unpack, and gains little. */
static size_t most_packed_bytes(int target)
{
    return block_bytes(target) / (target == TARGET_SURFACE ? 3 : 2);
}

status rows_write_blocks(database *db, const draft *d)
{
    buffer packed = {0};
    for (const draft_block *b = d->first; b && !packed.failed; b = b->next) {
        block_key key = b->key;
        bool is_empty = block_is_empty(key.target, b->cells);
        packed.size = 0;
        if (!is_empty)
            block_pack(&packed, key.target, b->cells, most_packed_bytes(key.target));
        database_do(db,
                    is_empty ? "DELETE FROM blocks WHERE world = ? AND target = ? AND lod = ?"
                               " AND z = ? AND x = ? AND y = ? AND channel = ?"
                             : "INSERT INTO blocks VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
                               " ON CONFLICT (world, target, lod, z, x, y, channel)"
                               " DO UPDATE SET cells = excluded.cells",
                    is_empty ? "liillli" : "liilllib", db->edition_id, key.target, key.lod, key.z,
                    key.x, key.y, key.channel, packed.bytes, packed.size);
    }
    status st = buffer_status(&packed);
    buffer_release(&packed);
    return st;
}

void rows_write_footprints(database *db, const buffer *footprints)
{
    FOR_EACH_ITEM (const footprint, f, footprints)
        database_do(db,
                    f->size ? "INSERT INTO footprints VALUES (?, ?, ?, ?, ?, ?)"
                              " ON CONFLICT (edition, is_of_objects, z, x, revision)"
                              " DO UPDATE SET bytes = excluded.bytes"
                            : "DELETE FROM footprints WHERE edition = ? AND revision = ?"
                              " AND is_of_objects = ? AND z = ? AND x = ?",
                    f->size ? "lllllb" : "lllll", db->edition_id, f->revision,
                    f->sector.is_of_objects, f->sector.z, f->sector.x, f->bytes, f->size);
}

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
    database_do(marks->db,
                "INSERT INTO marks VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
                " ON CONFLICT (world, scope, lod, z, x, y)"
                " DO UPDATE SET revision = excluded.revision, batch = excluded.batch",
                "llllllll", w->id, m.scope, m.lod, m.z, m.x, m.y, w->head.revision, w->head.id);
}

void rows_write_marks(database *db, const saved_world *w, const recipe *r, const buffer *changes)
{
    mark_writer marks = {db, w};
    FOR_EACH_ITEM (const change, c, changes)
        marks_of_change(r, c, write_mark, &marks);
}

void rows_write_revision(database *db, const saved_world *w, const staged_revision *r,
                         const revision_record *record)
{
    const char *key = record->idempotency_key;
    FOR_EACH_ITEM (const undo_count, count, &r->undo_counts)
        database_do(db, "UPDATE batches SET undone = ? WHERE world = ? AND revision = ?", "ill",
                    count->undone, w->id, count->revision);
    database_do(db, "INSERT INTO batches VALUES (?, ?, ?, ?, ?, ?, ?, ?, nullif(?, 0), 0, ?)",
                "llltttttlt", w->id, w->head.revision, w->head.id, key,
                key ? (const char *)record->reply.bytes : "", record->entries.bytes, r->line,
                r->author, record->time_ms, key ? record->request : NULL);
}

void rows_write_edition(database *db, const saved_world *w)
{
    const edition *e = &w->edition;
    database_do(db, "DELETE FROM editions WHERE world = ?", "l", w->id);
    database_do(db, "INSERT INTO editions VALUES (?, ?, ?, ?, ?, ?)", "llllll", w->id, e->id,
                e->recipe_revision, e->base.revision, e->base.id, e->last_untracked);
}
