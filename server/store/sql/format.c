#include "server/store/sql/format.h"

#include <stdlib.h>

#include "core/recipe/export.h"
#include "core/schema/document.h"
#include "server/monitoring/log.h"
#include "server/store/sql/worlds_db.h"

#define QUOTE(text) #text
#define TEXT_OF(macro) QUOTE(macro)

/* These are not columns of `worlds`, as a column that follows a large recipe is slow to read. A
 * world that has no row here is in its first edition. */
#define EDITIONS_TABLE                                                                        \
    "TABLE editions (world INTEGER PRIMARY KEY, id INTEGER NOT NULL,"                         \
    "  recipe_revision INTEGER NOT NULL, base_revision INTEGER NOT NULL, base_batch INTEGER," \
    "  last_untracked INTEGER NOT NULL);"

/* A batch's id is random, because its revision can recur once a backup is restored. A mark names
 * the last batch that reached a tile or a chunk. A block's key and cells are as in
 * core/edits/edits.h. */
static const char format_1[] =
    "CREATE TABLE worlds (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE,"
    "  history INTEGER NOT NULL, seed TEXT NOT NULL, recipe TEXT NOT NULL);"
    "CREATE TABLE batches (world INTEGER NOT NULL, revision INTEGER NOT NULL, id INTEGER NOT NULL,"
    "  idempotency_key TEXT, reply TEXT NOT NULL, changes TEXT NOT NULL, body TEXT NOT NULL,"
    "  UNIQUE (world, revision));"
    "CREATE UNIQUE INDEX batches_by_key ON batches (world, idempotency_key)"
    "  WHERE idempotency_key IS NOT NULL;"
    "CREATE TABLE blocks (world INTEGER NOT NULL, target INTEGER NOT NULL, lod INTEGER NOT NULL,"
    "  z INTEGER NOT NULL, x INTEGER NOT NULL, y INTEGER NOT NULL, channel INTEGER NOT NULL,"
    "  cells BLOB NOT NULL, UNIQUE (world, target, lod, z, x, y, channel));"
    "CREATE TABLE marks (world INTEGER, scope INTEGER, lod INTEGER, z INTEGER, x INTEGER,"
    "  y INTEGER, revision INTEGER NOT NULL, batch INTEGER NOT NULL,"
    "  PRIMARY KEY (world, scope, lod, z, x, y)) WITHOUT ROWID;";

/* What format 2 adds:
 *
 *   editions    A world's blocks and footprints are filed under the id of its edition, which is the
 *               world's own id until it is rebuilt.
 *   garbage     Ids of editions and deleted worlds whose rows are to be removed, unless a `builder`
 *               is still writing them.
 *   footprints  As in core/history/footprint.h.
 *   request     What a batch's idempotency key stands for, if not its body.
 *   terms       The JSON that a token was asked for with.
 *
 * Also, cells may be packed, and a recipe says how to read a picture that is ambiguous. */
static const char format_2[] =
    "CREATE " EDITIONS_TABLE
    "INSERT INTO editions SELECT world, world, 0, 0, NULL, max(revision) FROM batches"
    "  GROUP BY world;"
    "CREATE TABLE garbage (id INTEGER PRIMARY KEY, builder INTEGER);"
    "CREATE TABLE footprints (edition INTEGER NOT NULL, revision INTEGER NOT NULL,"
    "  is_of_objects INTEGER NOT NULL, z INTEGER NOT NULL, x INTEGER NOT NULL, bytes BLOB NOT NULL,"
    "  UNIQUE (edition, is_of_objects, z, x, revision));"
    "CREATE INDEX footprints_by_revision ON footprints (edition, revision);"
    "ALTER TABLE batches ADD author TEXT;"
    "ALTER TABLE batches ADD time_ms INTEGER;"
    "ALTER TABLE batches ADD undone INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE batches ADD request TEXT;"
    "CREATE INDEX batches_by_author ON batches (world, author, revision) WHERE author IS NOT NULL;"
    "CREATE TABLE tokens (world INTEGER NOT NULL, id TEXT NOT NULL, hash BLOB NOT NULL,"
    "  created_ms INTEGER NOT NULL, expires_ms INTEGER NOT NULL, terms TEXT NOT NULL,"
    "  UNIQUE (world, id));";

/* A connection's temporary tables hide the file's, and need no writing to it. */
static const char format_1_as_2[] =
    "PRAGMA temp_store = MEMORY; CREATE TEMP " EDITIONS_TABLE
    "CREATE TEMP VIEW batches AS SELECT *, NULL AS author, NULL AS time_ms FROM main.batches;";

status format_adapt(database *db, problem *p)
{
    if (db->format == 1)
        database_script(db, format_1_as_2);
    return database_end(db, STATUS_OK, p);
}

/* One that is damaged stays as it is, and fails only the requests for its own world. */
static status upgrade_stored_recipe(database *db, sql_row *row)
{
    int64_t id = column_integer(row, 0);
    sql_value text = column_value(row, 1, SQL_TEXT);
    json_t *stored = NULL;
    bool changed = false;
    problem ignored;

    status st = document_parse(text.bytes, text.size, &stored, &ignored);
    if (st == STATUS_OK)
        st = export_upgrade_recipe(db->format, stored, &changed, &ignored);
    if (st == STATUS_OK && changed) {
        char *amended = json_dumps(stored, JSON_COMPACT);
        if (amended)
            database_do(db, "UPDATE worlds SET recipe = ? WHERE id = ?", "tl", amended, id);
        st = amended ? STATUS_OK : STATUS_NO_MEMORY;
        free(amended);
    }
    json_decref(stored);
    return st == STATUS_INVALID ? STATUS_OK : st;
}

static status upgrade_tables(database *db)
{
    if (db->format < 1)
        database_script(db, format_1);
    if (db->format < 2)
        database_script(db, format_2);
    database_script(db, "PRAGMA application_id = " TEXT_OF(
                            APPLICATION_ID) ";"
                                            "PRAGMA user_version = " TEXT_OF(FORMAT_VERSION));
    for (sql_row *row = database_row(db, "SELECT id, recipe FROM worlds ORDER BY id", ""); row;
         row = database_next(db, row))
        TRY(upgrade_stored_recipe(db, row));
    return STATUS_OK;
}

/* A file of format 1 cannot shrink until it is rewritten. That needs room for two copies, and all
 * else works without it, so a failure only means another try at the next start. */
static void allow_shrinking(database *db)
{
    bool shrinks = database_integer(db, "PRAGMA auto_vacuum", "");
    if (database_end(db, STATUS_OK, &(problem){0}) != STATUS_OK || shrinks)
        return;

    problem why = {0};
    log_info("rewriting worlds.db once, so that it can shrink");
    database_script(db, "PRAGMA auto_vacuum = INCREMENTAL; VACUUM");
    if (database_end(db, STATUS_OK, &why) != STATUS_OK)
        log_warning("worlds.db stays as it is until the next start, and cannot shrink: %s",
                    why.detail);
    worlds_db_checkpoint(db, SQLITE_CHECKPOINT_TRUNCATE);
}

status format_upgrade(database *db, problem *p)
{
    if (db->format < FORMAT_VERSION) {
        if (db->format > 0)
            log_info("migrating worlds.db from format %d to %d", (int)db->format, FORMAT_VERSION);
        database_begin(db, true);
        TRY(database_end(db, upgrade_tables(db), p));
        db->format = FORMAT_VERSION;
    }
    allow_shrinking(db);
    return STATUS_OK;
}
