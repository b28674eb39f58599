/* server/store/sql/sqlite.h: the driver for worlds.db, and what only a file needs. */
#pragma once
#include <stdatomic.h>

#include "server/store/sql/database.h"

#define APPLICATION_ID 0x54524e44 /* "TRND" */

/* Changes no byte, so a file that proves damaged, foreign or newer is left as it is. */
status sqlite_open(database **out, const char *path, bool writes, problem *p);

/* For a writer, once the file has proved sound. From now on, checkpoints are the caller's job. */
status sqlite_start_writing(database *db, problem *p);

/* As of this connection's last commit. A WAL that it found may hold some too, so it starts at 1. */
int sqlite_wal_pages(const database *db);

/* Folds the WAL into the file, and may then empty it. False if a reader or the disk is in the way,
 * which loses nothing. */
bool sqlite_checkpoint(database *db, bool truncates);
void sqlite_fold_on_close(database *db, bool folds);

/* Writes a whole and compact copy to a file that does not exist, or is empty. */
status sqlite_copy(database *db, const char *path, const atomic_bool *is_cancelled, problem *p);

status refuse_full_disk(problem *p);
