/* server/store/database.h: one connection to worlds.db, for one thread at a time.
 *
 * The first error is remembered, and later statements do nothing, so a transaction is written
 * straight through and asks database_end how it went. */
#pragma once
#include <sqlite3.h>
#include <stdbool.h>

#include "core/base/buffer.h"
#include "core/edits/edits.h"
#include "core/recipe/export.h"

#define APPLICATION_ID 0x54524e44    /* "TRND" */
#define FORMAT_VERSION EXPORT_FORMAT /* They change together. See format.c. */

typedef struct database {
    edit_source blocks; /* Comes first. Those of one edition, as this connection sees them. */
    int64_t edition_id;

    sqlite3 *handle;
    int format;    /* 0 if it has no tables. */
    int wal_pages; /* As of this connection's last commit. */
    status failure;
    problem why;
    buffer statements;
    struct database *next_idle;
} database;

/* Changes no byte, so a file that proves damaged, foreign or newer is left as it is. */
status database_open(database **out, const char *path, bool writes, problem *p);
void database_close(database *db);

/* For a writer, once the file has proved sound. From now on, checkpoints are the caller's job. */
status database_start_writing(database *db, problem *p);

/* Folds the WAL into the file, in one of SQLite's modes. False if a reader or the disk is in the
 * way, which loses nothing. */
bool database_checkpoint(database *db, int mode);
void database_fold_on_close(database *db, bool folds);

/* Runs a statement, which must be a literal, and gives its first row or NULL. `types` has a letter
 * for each argument: i for int, l for int64_t, t for text or NULL, b for bytes and their size_t
 * size. */
sqlite3_stmt *database_row(database *db, const char *sql, const char *types, ...);
sqlite3_stmt *database_next(database *db, sqlite3_stmt *row);

/* Runs statements that take no argument and give no row. */
void database_script(database *db, const char *sql);

void database_begin(database *db, bool writes);

/* Commits if st is STATUS_OK and nothing failed, and else rolls back. Returns what went wrong. */
status database_end(database *db, status st, problem *p);

/* The same answer, in the middle of a transaction. */
status database_check(const database *db, status st, problem *p);

/* Writes a whole and compact copy to a file that does not exist. */
status database_copy(database *db, const char *path, problem *p);

/* Fails the transaction, for a row that cannot be right. */
status database_damaged(database *db, const char *what);

status refuse_full_disk(problem *p);

static inline const char *column_text(sqlite3_stmt *row, int column)
{
    const unsigned char *text = sqlite3_column_text(row, column);
    return text ? (const char *)text : "";
}
