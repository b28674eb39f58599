/* cache/db/sqlite.h: a connection to an SQLite file, for one thread at a time. Both cache.db and
 * worlds.db are used through it.
 *
 * The first failure is remembered, and statements do nothing until it is taken. So a transaction is
 * written straight through, and checked once. */
#pragma once
#include <sqlite3.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct sqlite_statement {
    const void *tag; /* Comes first. It is the caller's to use. */
    const char *sql;
    sqlite3_stmt *handle;
    struct sqlite_statement *next;
} sqlite_statement;

typedef struct {
    sqlite3 *handle;
    int failure; /* SQLite's extended code, or SQLITE_OK. */
    int busy_timeout_ms;
    /* The WAL's length at our last commit. It starts at 1, as a WAL that was found may hold pages.
     */
    int64_t wal_pages;
    sqlite_statement *statements;
} sqlite_connection;

/* One that writes creates the file, and leaves checkpoints to the caller. *c must not move. Close
 * it whatever the result; closing it again does nothing. */
void sqlite_open(sqlite_connection *c, const char *path, bool writes, int busy_timeout_ms);
void sqlite_close(sqlite_connection *c);

/* Whether closing the last connection moves the WAL into the file, as it does by default. */
void sqlite_checkpoint_on_close(sqlite_connection *c, bool checkpoints);

static inline bool sqlite_ok(const sqlite_connection *c)
{
    return c->failure == SQLITE_OK;
}

/* Notes a result of SQLite's, if it is the first failure. */
void sqlite_check(sqlite_connection *c, int result);

/* Returns the failure or SQLITE_OK, and lets statements run again. */
int sqlite_take_failure(sqlite_connection *c);

/* Runs statements that take no argument and give no row. %q and %Q quote as in sqlite3_mprintf. */
void sqlite_script(sqlite_connection *c, const char *format, ...);

/* A statement that is ready for its arguments, or NULL after a failure. It is compiled once and
 * found again by the address of its SQL, which must be a literal. */
sqlite_statement *sqlite_prepare(sqlite_connection *c, const char *sql);

/* Moves to the next row. False if there is none. Accepts NULL. */
bool sqlite_step(sqlite_connection *c, sqlite_statement *s);

/* Runs and resets it. Gives the first value of the first row, or 0. Accepts NULL. */
int64_t sqlite_run(sqlite_connection *c, sqlite_statement *s);

static inline int64_t sqlite_query(sqlite_connection *c, const char *sql)
{
    return sqlite_run(c, sqlite_prepare(c, sql));
}

static inline bool sqlite_in_transaction(const sqlite_connection *c)
{
    return c->handle && !sqlite3_get_autocommit(c->handle);
}

/* Commits or rolls back, if there is a transaction. A commit that fails may leave it open. */
void sqlite_end(sqlite_connection *c, bool commits);

/* `mode` is an SQLITE_CHECKPOINT_ constant, and `wait_ms` is for readers that are in the way. A
 * failure loses nothing, so it is only returned. */
int sqlite_checkpoint(sqlite_connection *c, int mode, int wait_ms);

/* From "The Database Header" in SQLite's file format. */
enum { HEADER_WRITE_VERSION_AT = 18, HEADER_APPLICATION_ID_AT = 68, DATABASE_HEADER_BYTES = 100 };
enum { WRITE_VERSION_ROLLBACK = 1, WRITE_VERSION_WAL = 2 };

/* Takes no lock, and touches neither the file nor its WAL. Past the file's end, it reads zeros. */
bool sqlite_read_header(const sqlite_connection *c, uint8_t header[DATABASE_HEADER_BYTES]);
