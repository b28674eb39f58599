#include "server/store/sql/sqlite.h"

#include <errno.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "server/store/sql/blocks.h"

#define BUSY_WAIT_MS 5000
#define CHECKPOINT_WAIT_MS 20    /* For readers to leave the WAL. Edits wait meanwhile. */
#define STEPS_BETWEEN_CHECKS 100 /* Of SQLite's virtual machine; a row takes a few. */

typedef struct statement {
    sql_row row; /* Comes first. */
    const char *sql;
    sqlite3_stmt *prepared;
    struct statement *next;
} statement;

typedef struct {
    database db; /* Comes first. */
    sqlite3 *handle;
    statement *statements;
    int wal_pages;
} connection;

static sqlite3 *handle_of(const database *db)
{
    return ((const connection *)db)->handle;
}

status refuse_full_disk(problem *p)
{
    return refuse(p, STATUS_NO_SPACE,
                  "the disk that holds worlds.db is full, and nothing was changed");
}

static void note_failure(database *db)
{
    if (db->failure != STATUS_OK)
        return;
    int code = sqlite3_errcode(handle_of(db));
    int cause = code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? errno : 0;
    if (code == SQLITE_FULL || cause == ENOSPC || cause == EFBIG || cause == EDQUOT)
        db->failure = refuse_full_disk(&db->why);
    else if (cause == EMFILE || cause == ENFILE || code == SQLITE_NOMEM || code == SQLITE_BUSY)
        db->failure = refuse(&db->why, STATUS_BUSY, "worlds.db cannot be used just now: %s",
                             cause ? strerror(cause) : sqlite3_errmsg(handle_of(db)));
    else if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
        db->failure = refuse(&db->why, STATUS_FAILED,
                             "worlds.db is damaged (%s), and is left as it is; restore a backup",
                             sqlite3_errmsg(handle_of(db)));
    else
        db->failure = refuse(&db->why, STATUS_FAILED, "worlds.db cannot be used: %s",
                             sqlite3_errmsg(handle_of(db)));
}

static void script(database *db, const char *sql)
{
    if (sqlite3_exec(handle_of(db), sql, NULL, NULL, NULL) != SQLITE_OK)
        note_failure(db);
}

static statement *statement_for(connection *c, const char *sql)
{
    statement *s = c->statements;
    while (s && s->sql != sql)
        s = s->next;
    if (s) {
        sqlite3_reset(s->prepared);
        return s;
    }

    if (!(s = malloc(sizeof *s))) {
        c->db.failure = refuse(&c->db.why, STATUS_NO_MEMORY, "out of memory");
        return NULL;
    }
    *s = (statement){{c->db.driver}, sql, .next = c->statements};
    if (sqlite3_prepare_v3(c->handle, sql, -1, SQLITE_PREPARE_PERSISTENT, &s->prepared, NULL) ==
        SQLITE_OK)
        return c->statements = s;
    note_failure(&c->db);
    free(s);
    return NULL;
}

static int bind(sqlite3_stmt *s, int number, sql_value v)
{
    return v.is_null               ? sqlite3_bind_null(s, number)
           : v.type == SQL_INTEGER ? sqlite3_bind_int64(s, number, v.integer)
           : v.type == SQL_BYTES
               ? sqlite3_bind_blob64(s, number, v.bytes, v.size, SQLITE_STATIC)
               : sqlite3_bind_text64(s, number, v.bytes, v.size, SQLITE_STATIC, SQLITE_UTF8);
}

static sql_row *next(database *db, sql_row *row)
{
    int result = sqlite3_step(((statement *)row)->prepared);
    if (result != SQLITE_ROW && result != SQLITE_DONE)
        note_failure(db);
    return result == SQLITE_ROW ? row : NULL;
}

/* All modes are alike here. */
static sql_row *run(database *db, const char *sql, sql_mode mode, const sql_value *arguments,
                    int count)
{
    statement *s = statement_for((connection *)db, sql);
    (void)mode;
    for (int k = 0; s && k < count; k++)
        if (bind(s->prepared, k + 1, arguments[k]) != SQLITE_OK)
            note_failure(db);
    return s && db->failure == STATUS_OK ? next(db, &s->row) : NULL;
}

static sql_value column(sql_row *row, int number, sql_type type)
{
    sqlite3_value *stored = sqlite3_column_value(((statement *)row)->prepared, number);
    if (sqlite3_value_type(stored) == SQLITE_NULL)
        return (sql_value){type, .is_null = true};
    if (type == SQL_INTEGER)
        return (sql_value){type, sqlite3_value_int64(stored)};
    const void *bytes = type == SQL_TEXT ? sqlite3_value_text(stored) : sqlite3_value_blob(stored);
    return (sql_value){type, .bytes = bytes ? bytes : "", (size_t)sqlite3_value_bytes(stored)};
}

static void forget(sql_row *row)
{
    sqlite3_reset(((statement *)row)->prepared);
}

static void begin(database *db, bool writes)
{
    database_do(db, writes ? "BEGIN IMMEDIATE" : "BEGIN", "");
}

static void end(database *db, bool commits)
{
    /* A statement that is left in the middle would keep the WAL from ever being reused. */
    for (statement *s = ((connection *)db)->statements; s; s = s->next)
        forget(&s->row);
    if (commits && !sqlite3_get_autocommit(handle_of(db)))
        database_do(db, "COMMIT", "");
    if (!sqlite3_get_autocommit(handle_of(db)))
        sqlite3_exec(handle_of(db), "ROLLBACK", NULL, NULL, NULL);
}

static bool is_usable(database *db)
{
    (void)db;
    return true;
}

static void close_connection(database *db)
{
    connection *c = (connection *)db;
    for (statement *s = c->statements, *later; s; s = later) {
        later = s->next;
        sqlite3_finalize(s->prepared);
        free(s);
    }
    sqlite3_close(c->handle);
    free(c);
}

static const sql_driver driver = {"worlds.db", false, run, next,      column,          forget,
                                  script,      begin, end, is_usable, close_connection};

/* Standard SQL, which SQLite has only from 3.43 on. */
static void octet_length(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    (void)count;
    sqlite3_result_int(call, sqlite3_value_bytes(arguments[0]));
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
           stat(sqlite3_filename_wal(sqlite3_db_filename(handle_of(db), "main")), &wal) == 0 &&
           wal.st_size > 0 &&
           sqlite3_file_control(handle_of(db), "main", SQLITE_FCNTL_FILE_POINTER, (void *)&file) ==
               SQLITE_OK &&
           file->pMethods->xRead(file, &mode, 1, MODE_OFFSET) == SQLITE_OK && mode == MODE_ROLLBACK;
}

static status check_format(database *db, bool writes, problem *p)
{
    if (has_stray_wal(db))
        return refuse(p, STATUS_FAILED,
                      "worlds.db is a restored backup, but worlds.db-wal is from the file that it "
                      "replaced; move worlds.db-wal and worlds.db-shm away");

    sql_row *row =
        database_row(db,
                     "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)"
                     " FROM pragma_application_id, pragma_user_version",
                     "");
    int64_t application = column_integer(row, 0);
    bool is_new = application == 0 && column_integer(row, 2) == 0;
    db->format = is_new ? 0 : (int)column_integer(row, 1);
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

status sqlite_open(database **out, const char *path, bool writes, problem *p)
{
    connection *c = malloc(sizeof *c);
    database *db = *out = (database *)c;
    if (!c)
        return STATUS_NO_MEMORY;
    *c = (connection){{{blocks_visit}, .driver = &driver}, .wal_pages = 1};
    int mode = writes ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY;
    if (sqlite3_open_v2(path, &c->handle, mode | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK ||
        sqlite3_create_function(c->handle, "octet_length", 1, SQLITE_UTF8, NULL, octet_length, NULL,
                                NULL) != SQLITE_OK)
        note_failure(db);
    sqlite3_busy_timeout(c->handle, BUSY_WAIT_MS);
    sqlite_fold_on_close(db, false);

    status st = check_format(db, writes, p);
    if (st != STATUS_OK) {
        database_close(db);
        *out = NULL;
    }
    return st;
}

/* Being the WAL hook, this also replaces SQLite's own checkpoints. */
static int note_wal_pages(void *c, sqlite3 *handle, const char *name, int pages)
{
    (void)handle, (void)name;
    ((connection *)c)->wal_pages = pages;
    return SQLITE_OK;
}

int sqlite_wal_pages(const database *db)
{
    return ((const connection *)db)->wal_pages;
}

status sqlite_start_writing(database *db, problem *p)
{
    sqlite_fold_on_close(db, true);
    sqlite3_wal_hook(handle_of(db), note_wal_pages, db);

    /* auto_vacuum counts only if it comes first in a new file, or before a VACUUM. */
    if (db->format == 0)
        database_script(db, "PRAGMA auto_vacuum = INCREMENTAL");
    database_script(db, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                        "PRAGMA secure_delete = FAST; PRAGMA cache_size = -8192");
    return database_end(db, STATUS_OK, p);
}

bool sqlite_checkpoint(database *db, bool truncates)
{
    connection *c = (connection *)db;
    int mode = truncates ? SQLITE_CHECKPOINT_TRUNCATE : SQLITE_CHECKPOINT_PASSIVE;
    sqlite3_busy_timeout(c->handle, CHECKPOINT_WAIT_MS);
    bool done = sqlite3_wal_checkpoint_v2(c->handle, NULL, mode, NULL, NULL) == SQLITE_OK;
    sqlite3_busy_timeout(c->handle, BUSY_WAIT_MS);
    if (done && truncates)
        c->wal_pages = 0;
    return done;
}

void sqlite_fold_on_close(database *db, bool folds)
{
    sqlite3_db_config(handle_of(db), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, !folds, NULL);
}

static int should_stop(void *is_cancelled)
{
    return *(const atomic_bool *)is_cancelled;
}

status sqlite_copy(database *db, const char *path, const atomic_bool *is_cancelled, problem *p)
{
    sqlite3_progress_handler(handle_of(db), STEPS_BETWEEN_CHECKS, should_stop,
                             (void *)is_cancelled);
    database_do(db, "VACUUM INTO ?", "t", path);
    return database_end(db, STATUS_OK, p);
}
