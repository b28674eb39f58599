#include "server/store/database.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/edits/packing.h"

#define BUSY_WAIT_MS 5000
#define CHECKPOINT_WAIT_MS 20 /* For readers to leave the WAL. Edits wait meanwhile. */

typedef struct {
    const char *sql;
    sqlite3_stmt *prepared;
} statement;

status refuse_full_disk(problem *p)
{
    return refuse(p, STATUS_NO_SPACE,
                  "the disk that holds worlds.db is full, and nothing was changed");
}

static void note_failure(database *db)
{
    if (db->failure != STATUS_OK)
        return;
    int code = sqlite3_errcode(db->handle);
    int cause = code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? errno : 0;
    if (code == SQLITE_FULL || cause == ENOSPC || cause == EFBIG || cause == EDQUOT)
        db->failure = refuse_full_disk(&db->why);
    else if (cause == EMFILE || cause == ENFILE || code == SQLITE_NOMEM || code == SQLITE_BUSY)
        db->failure = refuse(&db->why, STATUS_BUSY, "worlds.db cannot be used just now: %s",
                             cause ? strerror(cause) : sqlite3_errmsg(db->handle));
    else if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
        db->failure = refuse(&db->why, STATUS_FAILED,
                             "worlds.db is damaged (%s), and is left as it is; restore a backup",
                             sqlite3_errmsg(db->handle));
    else
        db->failure = refuse(&db->why, STATUS_FAILED, "worlds.db cannot be used: %s",
                             sqlite3_errmsg(db->handle));
}

status database_damaged(database *db, const char *what)
{
    if (db->failure == STATUS_OK)
        db->failure =
            refuse(&db->why, STATUS_FAILED, "worlds.db is damaged (%s); restore a backup", what);
    return db->failure;
}

void database_script(database *db, const char *sql)
{
    if (db->failure == STATUS_OK && sqlite3_exec(db->handle, sql, NULL, NULL, NULL) != SQLITE_OK)
        note_failure(db);
}

static sqlite3_stmt *statement_for(database *db, const char *sql)
{
    FOR_EACH_ITEM (statement, known, &db->statements)
        if (known->sql == sql) {
            sqlite3_reset(known->prepared);
            return known->prepared;
        }

    statement made = {sql};
    db->statements.failed = false;
    if (!buffer_reserve(&db->statements, sizeof made))
        db->failure = refuse(&db->why, STATUS_NO_MEMORY, "out of memory");
    else if (sqlite3_prepare_v3(db->handle, sql, -1, SQLITE_PREPARE_PERSISTENT, &made.prepared,
                                NULL) != SQLITE_OK)
        note_failure(db);
    else
        buffer_append(&db->statements, &made, sizeof made);
    return made.prepared;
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
    FOR_EACH_ITEM (statement, s, &db->statements)
        sqlite3_reset(s->prepared);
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
    int32_t cells[MAX_BLOCK_CELLS];

    for (block_key key = first; key.z <= last.z; key.z++)
        for (sqlite3_stmt *row =
                 database_row(db, sql, "liilllllii", db->edition_id, key.target, key.lod, key.z,
                              first.x, last.x, first.y, last.y, first.channel, last.channel);
             row; row = database_next(db, row)) {
            key.x = sqlite3_column_int64(row, 0);
            key.y = sqlite3_column_int64(row, 1);
            key.channel = sqlite3_column_int(row, 2);
            const uint8_t *packed = range.keys_only ? NULL : sqlite3_column_blob(row, 3);
            if (!range.keys_only &&
                !block_unpack(packed, (size_t)sqlite3_column_bytes(row, 3), key.target, cells))
                return database_damaged(db, "a block has the wrong size");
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
    int application = sqlite3_column_int(row, 0);
    bool is_new = application == 0 && sqlite3_column_int(row, 2) == 0;
    db->format = is_new ? 0 : sqlite3_column_int(row, 1);
    TRY(database_end(db, STATUS_OK, p));

    if (is_new && !writes)
        return STATUS_NOT_FOUND;
    if (!is_new && application != APPLICATION_ID)
        return refuse(p, STATUS_FAILED,
                      "worlds.db is some other program's database, and is left as it is");
    if (db->format > FORMAT_VERSION)
        return refuse(p, STATUS_FAILED,
                      "worlds.db has format %d, but this terraind reads up to %d; it is left as it "
                      "is, for a newer one",
                      db->format, FORMAT_VERSION);

    database_script(db, "PRAGMA cache_size = -1024");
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
    database_fold_on_close(db, false);

    status st = check_format(db, writes, p);
    if (st != STATUS_OK) {
        database_close(db);
        *out = NULL;
    }
    return st;
}

/* Being the WAL hook, this also replaces SQLite's own checkpoints. */
static int note_wal_pages(void *db, sqlite3 *handle, const char *name, int pages)
{
    (void)handle, (void)name;
    ((database *)db)->wal_pages = pages;
    return SQLITE_OK;
}

status database_start_writing(database *db, problem *p)
{
    database_fold_on_close(db, true);
    sqlite3_wal_hook(db->handle, note_wal_pages, db);

    /* auto_vacuum counts only if it comes first in a new file, or before a VACUUM. */
    if (db->format == 0)
        database_script(db, "PRAGMA auto_vacuum = INCREMENTAL");
    database_script(db, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                        "PRAGMA secure_delete = FAST; PRAGMA cache_size = -8192");
    return database_end(db, STATUS_OK, p);
}

bool database_checkpoint(database *db, int mode)
{
    sqlite3_busy_timeout(db->handle, CHECKPOINT_WAIT_MS);
    bool done = sqlite3_wal_checkpoint_v2(db->handle, NULL, mode, NULL, NULL) == SQLITE_OK;
    sqlite3_busy_timeout(db->handle, BUSY_WAIT_MS);
    if (done && mode != SQLITE_CHECKPOINT_PASSIVE)
        db->wal_pages = 0;
    return done;
}

void database_fold_on_close(database *db, bool folds)
{
    sqlite3_db_config(db->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, !folds, NULL);
}

void database_close(database *db)
{
    if (!db)
        return;
    FOR_EACH_ITEM (statement, s, &db->statements)
        sqlite3_finalize(s->prepared);
    buffer_release(&db->statements);
    sqlite3_close(db->handle);
    free(db);
}

status database_copy(database *db, const char *path, problem *p)
{
    database_row(db, "VACUUM INTO ?", "t", path);
    return database_end(db, STATUS_OK, p);
}
