#include "server/store/database.h"

#include <assert.h>
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define APPLICATION_ID 0x54524e44 /* "TRND" */
#define FORMAT_VERSION 1
#define BUSY_WAIT_MS 5000

#define QUOTE(text) #text
#define SET(pragma, macro) "PRAGMA " #pragma " = " QUOTE(macro) ";"
#define STAMP_FORMAT SET(application_id, APPLICATION_ID) SET(user_version, FORMAT_VERSION)

/* A batch's id is random, because its revision can recur once a backup is restored. A mark names
 * the last batch that reached a tile or a chunk. A block's key and cells are as in
 * core/edits/edits.h. */
static const char create_tables[] =
    "BEGIN;"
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
    "  PRIMARY KEY (world, scope, lod, z, x, y)) WITHOUT ROWID;" STAMP_FORMAT "COMMIT";

static void note_failure(database *db)
{
    if (db->failure != STATUS_OK)
        return;
    int code = sqlite3_errcode(db->handle), cause = code == SQLITE_IOERR ? errno : 0;
    if (code == SQLITE_FULL || cause == ENOSPC || cause == EFBIG || cause == EDQUOT)
        db->failure = refuse(&db->why, STATUS_NO_SPACE,
                             "the disk that holds worlds.db is full, and nothing was changed");
    else if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
        db->failure = refuse(&db->why, STATUS_FAILED,
                             "worlds.db is damaged (%s), and is left as it is; restore a backup",
                             sqlite3_errmsg(db->handle));
    else
        db->failure = refuse(&db->why, STATUS_FAILED, "worlds.db cannot be used: %s",
                             sqlite3_errmsg(db->handle));
}

static void run_script(database *db, const char *sql)
{
    if (db->failure == STATUS_OK && sqlite3_exec(db->handle, sql, NULL, NULL, NULL) != SQLITE_OK)
        note_failure(db);
}

static sqlite3_stmt *statement_for(database *db, const char *sql)
{
    size_t i = 0;
    while (db->statements[i].sql && db->statements[i].sql != sql)
        i++;
    assert(i + 1 < DATABASE_STATEMENTS);
    if (!db->statements[i].prepared &&
        sqlite3_prepare_v3(db->handle, sql, -1, SQLITE_PREPARE_PERSISTENT,
                           &db->statements[i].prepared, NULL) != SQLITE_OK)
        note_failure(db);
    db->statements[i].sql = sql;
    sqlite3_reset(db->statements[i].prepared);
    return db->statements[i].prepared;
}

static int bind_argument(sqlite3_stmt *s, int number, char type, va_list *arguments)
{
    if (type == 'i' || type == 'l')
        return sqlite3_bind_int64(
            s, number, type == 'i' ? va_arg(*arguments, int) : va_arg(*arguments, int64_t));
    const char *bytes = va_arg(*arguments, const char *);
    return type == 't'
               ? sqlite3_bind_text(s, number, bytes, -1, SQLITE_STATIC)
               : sqlite3_bind_blob64(s, number, bytes, va_arg(*arguments, size_t), SQLITE_STATIC);
}

sqlite3_stmt *database_row(database *db, const char *sql, const char *types, ...)
{
    sqlite3_stmt *s = db->failure == STATUS_OK ? statement_for(db, sql) : NULL;
    va_list arguments;
    va_start(arguments, types);
    for (int i = 0; s && types[i]; i++)
        if (bind_argument(s, i + 1, types[i], &arguments) != SQLITE_OK)
            note_failure(db);
    va_end(arguments);
    return database_next(db, s);
}

sqlite3_stmt *database_next(database *db, sqlite3_stmt *row)
{
    int result = db->failure == STATUS_OK ? sqlite3_step(row) : SQLITE_DONE;
    if (result != SQLITE_ROW && result != SQLITE_DONE)
        note_failure(db);
    return result == SQLITE_ROW ? row : NULL;
}

void database_begin(database *db, bool writes)
{
    database_row(db, writes ? "BEGIN IMMEDIATE" : "BEGIN", "");
}

status database_check(const database *db, status st, problem *p)
{
    if (db->failure == STATUS_OK)
        return st;
    *p = db->why;
    return db->failure;
}

status database_end(database *db, status st, problem *p)
{
    /* A statement that is left in the middle would keep the WAL from ever being reused. */
    for (size_t i = 0; db->statements[i].sql; i++)
        sqlite3_reset(db->statements[i].prepared);
    if (st == STATUS_OK && !sqlite3_get_autocommit(db->handle))
        database_row(db, "COMMIT", "");

    st = database_check(db, st, p);
    db->failure = STATUS_OK;
    if (!sqlite3_get_autocommit(db->handle))
        sqlite3_exec(db->handle, "ROLLBACK", NULL, NULL, NULL);
    return st;
}

#define IN_RANGE                                                                              \
    " FROM blocks WHERE world = ? AND target = ? AND lod = ? AND z = ? AND x BETWEEN ? AND ?" \
    " AND y BETWEEN ? AND ? AND channel BETWEEN ? AND ?"

/* One row of blocks at a time, so that the index leads straight to them however many there are. */
static status visit_blocks(const edit_source *self, block_range range, block_visitor *visitor,
                           void *context)
{
    database *db = (database *)self;
    const char *sql =
        range.keys_only ? "SELECT x, y, channel" IN_RANGE : "SELECT x, y, channel, cells" IN_RANGE;
    block_key first = range.first, last = range.last;

    for (block_key key = first; key.z <= last.z; key.z++)
        for (sqlite3_stmt *row =
                 database_row(db, sql, "liilllllii", db->world_id, key.target, key.lod, key.z,
                              first.x, last.x, first.y, last.y, first.channel, last.channel);
             row; row = database_next(db, row)) {
            key.x = sqlite3_column_int64(row, 0);
            key.y = sqlite3_column_int64(row, 1);
            key.channel = sqlite3_column_int(row, 2);
            const void *cells = range.keys_only ? NULL : sqlite3_column_blob(row, 3);
            if (!range.keys_only && (size_t)sqlite3_column_bytes(row, 3) != block_bytes(key.target))
                return db->failure = refuse(
                           &db->why, STATUS_FAILED,
                           "worlds.db is damaged (a block has the wrong size); restore a backup");
            TRY(visitor(context, key, cells));
        }
    return db->failure;
}

/* A backup is not in WAL mode, so a WAL beside it is another file's, which SQLite would replay all
 * the same. The header is read through SQLite's descriptor: closing another would drop the locks.
 */
static bool has_stray_wal(database *db)
{
    enum { MODE_OFFSET = 18, MODE_ROLLBACK = 1 };
    sqlite3_file *file;
    struct stat wal;
    uint8_t mode;
    return db->failure == STATUS_OK &&
           stat(sqlite3_filename_wal(sqlite3_db_filename(db->handle, "main")), &wal) == 0 &&
           wal.st_size > 0 &&
           sqlite3_file_control(db->handle, "main", SQLITE_FCNTL_FILE_POINTER, (void *)&file) ==
               SQLITE_OK &&
           file->pMethods->xRead(file, &mode, 1, MODE_OFFSET) == SQLITE_OK && mode == MODE_ROLLBACK;
}

static status check_format(database *db, bool writes, problem *p)
{
    if (has_stray_wal(db))
        return refuse(p, STATUS_FAILED,
                      "worlds.db is a restored backup, but worlds.db-wal is from the file that it "
                      "replaced; move worlds.db-wal and worlds.db-shm away");

    sqlite3_stmt *row =
        database_row(db,
                     "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)"
                     " FROM pragma_application_id, pragma_user_version",
                     "");
    int application = sqlite3_column_int(row, 0), version = sqlite3_column_int(row, 1);
    db->is_new = application == 0 && sqlite3_column_int(row, 2) == 0;
    TRY(database_end(db, STATUS_OK, p));

    if (db->is_new && !writes)
        return STATUS_NOT_FOUND;
    if (!db->is_new && application != APPLICATION_ID)
        return refuse(p, STATUS_FAILED,
                      "worlds.db is some other program's database, and is left as it is");
    if (version > FORMAT_VERSION)
        return refuse(p, STATUS_FAILED,
                      "worlds.db has format %d, but this terraind reads up to %d; it is left as it "
                      "is, for a newer one",
                      version, FORMAT_VERSION);

    run_script(db, "PRAGMA cache_size = -1024");
    return database_end(db, STATUS_OK, p);
}

status database_open(database **out, const char *path, bool writes, problem *p)
{
    database *db = *out = calloc(1, sizeof *db);
    if (!db)
        return STATUS_NO_MEMORY;
    db->blocks.visit = visit_blocks;
    int mode = writes ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY;
    if (sqlite3_open_v2(path, &db->handle, mode | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK)
        note_failure(db);
    sqlite3_busy_timeout(db->handle, BUSY_WAIT_MS);
    sqlite3_db_config(db->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);

    status st = check_format(db, writes, p);
    if (st != STATUS_OK) {
        database_close(db);
        *out = NULL;
    }
    return st;
}

status database_start_writing(database *db, problem *p)
{
    sqlite3_db_config(db->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    run_script(db, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                   "PRAGMA secure_delete = FAST; PRAGMA journal_size_limit = 16777216;"
                   "PRAGMA cache_size = -8192");
    if (db->is_new)
        run_script(db, create_tables);
    return database_end(db, STATUS_OK, p);
}

void database_close(database *db)
{
    if (!db)
        return;
    for (size_t i = 0; db->statements[i].sql; i++)
        sqlite3_finalize(db->statements[i].prepared);
    sqlite3_close(db->handle);
    free(db);
}

status database_copy(database *db, const char *path, problem *p)
{
    database_row(db, "VACUUM INTO ?", "t", path);
    return database_end(db, STATUS_OK, p);
}
