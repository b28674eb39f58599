/* server/store/sql/sqlite_driver.h: a `database` that is an SQLite file. */
#pragma once
#include "cache/db/sqlite.h"
#include "server/store/sql/database.h"

/* NULL when memory runs out. If the file cannot be opened, the database has that failure. */
database *sqlite_driver_open(const char *path, bool writes);

/* The connection beneath it, for what only a file needs. */
sqlite_connection *sqlite_of(database *db);

status refuse_full_disk(problem *p);
