/* server/store/sql/worlds_db.h: opening worlds.db, and what only a file needs. */
#pragma once
#include <stdatomic.h>

#include "server/store/sql/sqlite_driver.h"

#define APPLICATION_ID 0x54524e44 /* "TRND" */

/* Changes no byte, so a file that proves damaged, foreign or newer is left as it is. */
status worlds_db_open(database **out, const char *path, bool writes, problem *p);

/* For a writer, once the file has proved sound. From now on, checkpoints are the caller's job. */
status worlds_db_start_writing(database *db, problem *p);

/* As sqlite_checkpoint. False if a reader or the disk is in the way, which loses nothing. */
bool worlds_db_checkpoint(database *db, int mode);

/* Writes a whole and compact copy to a file that does not exist, or is empty. */
status worlds_db_copy(database *db, const char *path, const atomic_bool *is_cancelled, problem *p);
