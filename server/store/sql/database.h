/* server/store/sql/database.h: one connection to SQLite or PostgreSQL, for one thread at a time.
 *
 * The first error is remembered, and later statements do nothing, so a transaction is written
 * straight through and asks database_end how it went. */
#pragma once
#include <stdbool.h>

#include "core/base/buffer.h"
#include "core/edits/edits.h"
#include "core/recipe/export.h"

#define FORMAT_VERSION EXPORT_FORMAT /* They change together. See format.c. */

typedef struct sql_driver sql_driver;

typedef struct database {
    edit_source blocks; /* Comes first. Those of one edition, as this connection sees them. */
    int64_t edition_id;

    const sql_driver *driver;
    int format; /* 0 if it has no tables. */
    status failure;
    problem why;

    buffer fetched_ranges, fetched; /* From a server. See blocks.c. */

} database;

/* A statement, at one of its rows. It lasts until that statement is run again. */
typedef struct {
    const sql_driver *driver;
} sql_row;

typedef enum { SQL_INTEGER, SQL_TEXT, SQL_BYTES } sql_type;

typedef struct {
    sql_type type;
    int64_t integer;
    const void *bytes; /* A text's are followed by a NUL. */
    size_t size;
    bool is_null; /* Then all but its type is zero. */
} sql_value;

#define MAX_SQL_ARGUMENTS 12

typedef enum {
    SQL_DO,    /* It gives no row, and may be sent with the next one that does. */
    SQL_QUERY, /* All of its rows may be fetched at once. */
    SQL_SCAN,  /* They come a few at a time. It needs a transaction, and ends an earlier scan. */
} sql_mode;

struct sql_driver {
    const char *name; /* For messages. */
    bool is_remote;   /* Each query is a round trip. */

    /* These give the first or the next row, or NULL. The SQL's address names the statement. */
    sql_row *(*run)(database *db, const char *sql, sql_mode mode, const sql_value *arguments,
                    int count);
    sql_row *(*next)(database *db, sql_row *row);
    sql_value (*column)(sql_row *row, int column, sql_type type);
    void (*forget)(sql_row *row);

    void (*script)(database *db, const char *sql);
    void (*begin)(database *db, bool writes);

    /* Commits, or else rolls back, if there is a transaction. */
    void (*end)(database *db, bool commits);
    bool (*is_usable)(database *db);
    void (*close)(database *db);
};

void database_close(database *db);

/* The SQL must be a literal, with ? or ?N for its arguments. `types` has a letter for each: i for
 * int, l for int64_t, t for text or NULL, b for bytes and their size_t size. */
sql_row *database_run(database *db, sql_mode mode, const char *sql, const char *types, ...);
sql_row *database_run_values(database *db, sql_mode mode, const char *sql,
                             const sql_value *arguments, int count);

#define database_do(db, ...) ((void)database_run(db, SQL_DO, __VA_ARGS__))
#define database_row(db, ...) database_run(db, SQL_QUERY, __VA_ARGS__)
#define database_scan(db, ...) database_run(db, SQL_SCAN, __VA_ARGS__)

sql_row *database_next(database *db, sql_row *row);

/* Runs statements that take no argument and give no row. */
void database_script(database *db, const char *sql);

/* One that only reads sees a single moment throughout. */
void database_begin(database *db, bool writes);

/* Commits if st is STATUS_OK and nothing failed, and else rolls back. Returns what went wrong. */
status database_end(database *db, status st, problem *p);

/* Fails the transaction, for a row that cannot be right. */
status database_damaged(database *db, const char *what);

/* A row that is NULL has NULL in every column. */
static inline sql_value column_value(sql_row *row, int column, sql_type type)
{
    return row ? row->driver->column(row, column, type) : (sql_value){type, .is_null = true};
}

static inline int64_t column_integer(sql_row *row, int column)
{
    return column_value(row, column, SQL_INTEGER).integer;
}

static inline const char *column_text_or_null(sql_row *row, int column)
{
    return column_value(row, column, SQL_TEXT).bytes;
}

static inline const char *column_text(sql_row *row, int column)
{
    const char *text = column_text_or_null(row, column);
    return text ? text : "";
}

/* Gives back a large row's memory before the transaction ends. */
static inline void row_forget(sql_row *row)
{
    if (row)
        row->driver->forget(row);
}

/* The first column of a query's first row, or 0. */
static inline int64_t only_integer(sql_row *row)
{
    int64_t value = column_integer(row, 0);
    row_forget(row);
    return value;
}

#define database_integer(db, ...) only_integer(database_row(db, __VA_ARGS__))
