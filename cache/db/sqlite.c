#include "cache/db/sqlite.h"

#include <stdarg.h>
#include <stdlib.h>

/* Being the WAL hook, this also replaces SQLite's own checkpoints. */
static int note_wal_pages(void *connection, sqlite3 *handle, const char *name, int pages)
{
    (void)handle, (void)name;
    ((sqlite_connection *)connection)->wal_pages = pages;
    return SQLITE_OK;
}

void sqlite_open(sqlite_connection *c, const char *path, bool writes, int busy_timeout_ms)
{
    int mode = writes ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY;
    *c = (sqlite_connection){.busy_timeout_ms = busy_timeout_ms, .wal_pages = 1};
    c->failure = sqlite3_open_v2(path, &c->handle, mode | SQLITE_OPEN_NOMUTEX, NULL);
    if (!sqlite_ok(c))
        return;
    sqlite3_extended_result_codes(c->handle, true);
    sqlite3_busy_timeout(c->handle, busy_timeout_ms);
    sqlite3_wal_hook(c->handle, note_wal_pages, c);
}

void sqlite_close(sqlite_connection *c)
{
    for (sqlite_statement *s; (s = c->statements); free(s)) {
        c->statements = s->next;
        sqlite3_finalize(s->handle);
    }
    sqlite3_close(c->handle);
    c->handle = NULL;
}

void sqlite_checkpoint_on_close(sqlite_connection *c, bool checkpoints)
{
    if (c->handle)
        sqlite3_db_config(c->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, !checkpoints, NULL);
}

void sqlite_check(sqlite_connection *c, int result)
{
    if (sqlite_ok(c) && result != SQLITE_ROW && result != SQLITE_DONE)
        c->failure = result;
}

int sqlite_take_failure(sqlite_connection *c)
{
    int failure = c->failure;
    c->failure = SQLITE_OK;
    return failure;
}

void sqlite_script(sqlite_connection *c, const char *format, ...)
{
    if (!sqlite_ok(c))
        return;
    va_list arguments;
    va_start(arguments, format);
    char *sql = sqlite3_vmprintf(format, arguments);
    va_end(arguments);
    sqlite_check(c, sql ? sqlite3_exec(c->handle, sql, NULL, NULL, NULL) : SQLITE_NOMEM);
    sqlite3_free(sql);
}

static sqlite_statement *compile(sqlite_connection *c, const char *sql)
{
    sqlite3_stmt *handle;
    sqlite_check(c,
                 sqlite3_prepare_v3(c->handle, sql, -1, SQLITE_PREPARE_PERSISTENT, &handle, NULL));
    sqlite_statement *s = sqlite_ok(c) ? malloc(sizeof *s) : NULL;
    if (!s) {
        sqlite_check(c, SQLITE_NOMEM);
        sqlite3_finalize(handle);
        return NULL;
    }
    *s = (sqlite_statement){.sql = sql, handle, c->statements};
    return c->statements = s;
}

sqlite_statement *sqlite_prepare(sqlite_connection *c, const char *sql)
{
    if (!sqlite_ok(c))
        return NULL;
    for (sqlite_statement *s = c->statements; s; s = s->next)
        if (s->sql == sql) {
            sqlite3_reset(s->handle);
            return s;
        }
    return compile(c, sql);
}

bool sqlite_step(sqlite_connection *c, sqlite_statement *s)
{
    if (!s || !sqlite_ok(c))
        return false;
    int result = sqlite3_step(s->handle);
    sqlite_check(c, result);
    return result == SQLITE_ROW;
}

int64_t sqlite_run(sqlite_connection *c, sqlite_statement *s)
{
    if (!sqlite_step(c, s))
        return 0;
    int64_t value = sqlite3_column_int64(s->handle, 0);
    sqlite_check(c, sqlite3_reset(s->handle));
    return value;
}

void sqlite_end(sqlite_connection *c, bool commits)
{
    /* A statement that is left in the middle would keep the WAL from ever being reused. */
    for (sqlite_statement *s = c->statements; s; s = s->next)
        sqlite3_reset(s->handle);
    if (!sqlite_in_transaction(c))
        return;
    if (commits)
        sqlite_query(c, "COMMIT");
    else
        sqlite3_exec(c->handle, "ROLLBACK", NULL, NULL, NULL);
}

/* It waits by starting the checkpoint again, and not with the busy handler. That would wait on one
 * reader's slot, which overlapping readers can pass among themselves for ever. */
int sqlite_checkpoint(sqlite_connection *c, int mode, int wait_ms)
{
    int result;
    sqlite3_busy_timeout(c->handle, 0);
    do {
        result = sqlite3_wal_checkpoint_v2(c->handle, NULL, mode, NULL, NULL);
    } while ((result & 0xff) == SQLITE_BUSY && (wait_ms -= sqlite3_sleep(1)) > 0);
    sqlite3_busy_timeout(c->handle, c->busy_timeout_ms);
    if (result == SQLITE_OK && mode == SQLITE_CHECKPOINT_TRUNCATE)
        c->wal_pages = 0;
    return result;
}

/* It uses SQLite's own descriptor. A query could recover or checkpoint a foreign database, and
 * closing a descriptor of our own would drop this process's locks on it. */
bool sqlite_read_header(const sqlite_connection *c, uint8_t header[DATABASE_HEADER_BYTES])
{
    sqlite3_file *file;
    if (sqlite3_file_control(c->handle, "main", SQLITE_FCNTL_FILE_POINTER, &file) != SQLITE_OK)
        return false;
    int result = file->pMethods->xRead(file, header, DATABASE_HEADER_BYTES, 0);
    return result == SQLITE_OK || result == SQLITE_IOERR_SHORT_READ;
}
