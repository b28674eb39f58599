/* server/store/sql/tables.h: the tables of a PostgreSQL database. They hold what worlds.db's do. */
#pragma once
#include "server/store/sql/database.h"

/* Checks their format, and notes it in the connection. If there are none, it may make them, and
 * several processes may try that at once. */
status tables_check(database *db, bool may_create, problem *p);
