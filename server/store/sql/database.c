#include "server/store/sql/database.h"

#include <assert.h>
#include <stdarg.h>
#include <string.h>

static void forget_blocks(database *db)
{
    buffer_release(&db->fetched_ranges);
    buffer_release(&db->fetched);
}

void database_close(database *db)
{
    if (!db)
        return;
    forget_blocks(db);
    db->driver->close(db);
}

sql_row *database_run_values(database *db, sql_mode mode, const char *sql,
                             const sql_value *arguments, int count)
{
    if (mode == SQL_DO)
        forget_blocks(db);
    return db->failure == STATUS_OK ? db->driver->run(db, sql, mode, arguments, count) : NULL;
}

static sql_value take_argument(char type, va_list *arguments)
{
    if (type == 'i' || type == 'l')
        return (sql_value){SQL_INTEGER,
                           type == 'i' ? va_arg(*arguments, int) : va_arg(*arguments, int64_t)};
    const char *bytes = va_arg(*arguments, const char *);
    if (type == 'b')
        return (sql_value){SQL_BYTES, .bytes = bytes, va_arg(*arguments, size_t)};
    return (sql_value){SQL_TEXT, .bytes = bytes, bytes ? strlen(bytes) : 0, !bytes};
}

sql_row *database_run(database *db, sql_mode mode, const char *sql, const char *types, ...)
{
    sql_value values[MAX_SQL_ARGUMENTS];
    int count = 0;
    va_list arguments;
    assert(strlen(types) <= MAX_SQL_ARGUMENTS);
    va_start(arguments, types);
    for (; types[count]; count++)
        values[count] = take_argument(types[count], &arguments);
    va_end(arguments);
    return database_run_values(db, mode, sql, values, count);
}

sql_row *database_next(database *db, sql_row *row)
{
    return db->failure == STATUS_OK ? db->driver->next(db, row) : NULL;
}

void database_script(database *db, const char *sql)
{
    if (db->failure == STATUS_OK)
        db->driver->script(db, sql);
}

void database_begin(database *db, bool writes)
{
    forget_blocks(db);
    db->driver->begin(db, writes);
}

status database_end(database *db, status st, problem *p)
{
    forget_blocks(db);
    db->driver->end(db, st == STATUS_OK && db->failure == STATUS_OK);
    if (db->failure != STATUS_OK) {
        st = db->failure;
        *p = db->why;
    }
    db->failure = STATUS_OK;
    return st;
}

status database_damaged(database *db, const char *what)
{
    if (db->failure == STATUS_OK)
        db->failure = refuse(&db->why, STATUS_FAILED, "%s is damaged (%s); restore a backup",
                             db->driver->name, what);
    return db->failure;
}
