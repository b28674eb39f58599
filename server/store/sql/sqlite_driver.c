#include "server/store/sql/sqlite_driver.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "server/store/sql/blocks.h"

#define BUSY_TIMEOUT_MS 5000

typedef struct {
    database db; /* Comes first. */
    sqlite_connection sqlite;
} connection;

sqlite_connection *sqlite_of(database *db)
{
    return &((connection *)db)->sqlite;
}

/* A row is its statement, whose tag stands where an sql_row has its driver. */
static sqlite_statement *statement_of(sql_row *row)
{
    return (sqlite_statement *)row;
}

status refuse_full_disk(problem *p)
{
    return refuse(p, STATUS_NO_SPACE,
                  "the disk that holds worlds.db is full, and nothing was changed");
}

/* Turns SQLite's failure, if there is one, into the database's. Call it at once, while errno and
 * SQLite's message still tell of it. */
static void note_failure(database *db)
{
    int code = sqlite_take_failure(sqlite_of(db)) & 0xff;
    if (code == SQLITE_OK || db->failure != STATUS_OK)
        return;
    int cause = code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? errno : 0;
    if (code == SQLITE_FULL || cause == ENOSPC || cause == EFBIG || cause == EDQUOT)
        db->failure = refuse_full_disk(&db->why);
    else if (cause == EMFILE || cause == ENFILE || code == SQLITE_NOMEM || code == SQLITE_BUSY)
        db->failure = refuse(&db->why, STATUS_BUSY, "worlds.db cannot be used just now: %s",
                             cause ? strerror(cause) : sqlite3_errstr(code));
    else if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
        db->failure = refuse(&db->why, STATUS_FAILED,
                             "worlds.db is damaged (%s), and is left as it is; restore a backup",
                             sqlite3_errmsg(sqlite_of(db)->handle));
    else
        db->failure = refuse(&db->why, STATUS_FAILED, "worlds.db cannot be used: %s",
                             sqlite3_errmsg(sqlite_of(db)->handle));
}

static void script(database *db, const char *sql)
{
    sqlite_script(sqlite_of(db), "%s", sql);
    note_failure(db);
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
    if (sqlite_step(sqlite_of(db), statement_of(row)))
        return row;
    note_failure(db);
    return NULL;
}

/* All modes are alike here. */
static sql_row *run(database *db, const char *sql, sql_mode mode, const sql_value *arguments,
                    int count)
{
    sqlite_connection *c = sqlite_of(db);
    sqlite_statement *s = sqlite_prepare(c, sql);
    sql_row *row = (sql_row *)s;
    (void)mode;
    if (row)
        row->driver = db->driver;
    for (int k = 0; s && k < count; k++)
        sqlite_check(c, bind(s->handle, k + 1, arguments[k]));
    return next(db, row);
}

static sql_value column(sql_row *row, int number, sql_type type)
{
    sqlite3_value *stored = sqlite3_column_value(statement_of(row)->handle, number);
    if (sqlite3_value_type(stored) == SQLITE_NULL)
        return (sql_value){type, .is_null = true};
    if (type == SQL_INTEGER)
        return (sql_value){type, sqlite3_value_int64(stored)};
    const void *bytes = type == SQL_TEXT ? sqlite3_value_text(stored) : sqlite3_value_blob(stored);
    return (sql_value){type, .bytes = bytes ? bytes : "", (size_t)sqlite3_value_bytes(stored)};
}

static void forget(sql_row *row)
{
    sqlite3_reset(statement_of(row)->handle);
}

static void begin(database *db, bool writes)
{
    database_do(db, writes ? "BEGIN IMMEDIATE" : "BEGIN", "");
}

static void end(database *db, bool commits)
{
    sqlite_end(sqlite_of(db), commits);
    note_failure(db);
    if (sqlite_in_transaction(sqlite_of(db)))
        sqlite_end(sqlite_of(db), false);
}

static bool is_usable(database *db)
{
    (void)db;
    return true;
}

static void close_connection(database *db)
{
    sqlite_close(sqlite_of(db));
    free(db);
}

static const sql_driver driver = {"worlds.db", false, run, next,      column,          forget,
                                  script,      begin, end, is_usable, close_connection};

/* Standard SQL, which SQLite has only from 3.43 on. */
static void octet_length(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    (void)count;
    sqlite3_result_int(call, sqlite3_value_bytes(arguments[0]));
}

database *sqlite_driver_open(const char *path, bool writes)
{
    connection *c = malloc(sizeof *c);
    if (!c)
        return NULL;
    c->db = (database){{blocks_visit}, .driver = &driver};
    sqlite_open(&c->sqlite, path, writes, BUSY_TIMEOUT_MS);
    if (sqlite_ok(&c->sqlite))
        sqlite_check(&c->sqlite,
                     sqlite3_create_function(c->sqlite.handle, "octet_length", 1, SQLITE_UTF8, NULL,
                                             octet_length, NULL, NULL));
    note_failure(&c->db);
    return &c->db;
}
