#include "server/store/stored_journal.h"

static status read_entry(const journal *self, int64_t revision, journal_entry *out)
{
    const stored_journal *j = (const stored_journal *)self;
    sql_row *row = database_row(
        j->db, "SELECT body, author, undone FROM batches WHERE world = ? AND revision = ?", "ll",
        j->world_id, revision);
    if (!row)
        return database_damaged(j->db, "a batch is missing");
    *out = (journal_entry){column_text(row, 0), column_text_or_null(row, 1),
                           (int)column_integer(row, 2)};
    return STATUS_OK;
}

static status list_by(const journal *self, const char *author, int64_t since, buffer *out)
{
    const stored_journal *j = (const stored_journal *)self;
    for (sql_row *row = database_row(
             j->db, "SELECT revision FROM batches WHERE world = ? AND author = ? AND revision > ?",
             "ltl", j->world_id, author, since);
         row; row = database_next(j->db, row))
        buffer_append(out, &(int64_t){column_integer(row, 0)}, sizeof(int64_t));
    TRY(j->db->failure);
    return buffer_status(out);
}

#define SELECT_FOOTPRINTS \
    "SELECT is_of_objects, x, z, revision, bytes FROM footprints WHERE edition = ? AND "

static status visit_rows(database *db, sql_row *row, footprint_visitor *visit, void *context)
{
    for (; row; row = database_next(db, row)) {
        sql_value bytes = column_value(row, 4, SQL_BYTES);
        footprint f = {{column_integer(row, 0), column_integer(row, 1), column_integer(row, 2)},
                       column_integer(row, 3),
                       bytes.bytes,
                       bytes.size};
        TRY(footprint_is_sound(&f) ? visit(context, &f)
                                   : database_damaged(db, "a footprint is cut short"));
    }
    return db->failure;
}

static status visit_batch(const journal *self, int64_t revision, footprint_visitor *visit,
                          void *context)
{
    const stored_journal *j = (const stored_journal *)self;
    sql_row *row =
        database_row(j->db, SELECT_FOOTPRINTS "revision = ?", "ll", j->edition_id, revision);
    return visit_rows(j->db, row, visit, context);
}

static status visit_sector(const journal *self, sector s, int64_t first_revision,
                           footprint_visitor *visit, void *context)
{
    const stored_journal *j = (const stored_journal *)self;
    sql_row *row = database_row(
        j->db, SELECT_FOOTPRINTS "is_of_objects = ? AND z = ? AND x = ? AND revision >= ?", "lllll",
        j->edition_id, s.is_of_objects, s.z, s.x, first_revision);
    return visit_rows(j->db, row, visit, context);
}

stored_journal stored_journal_of(database *db, const saved_world *w)
{
    return (stored_journal){{w->head.revision, w->edition.last_untracked, read_entry, list_by,
                             visit_batch, visit_sector},
                            db,
                            w->id,
                            w->edition.id};
}
