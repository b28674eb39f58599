/* server/store/sql/postgresql.h: connecting to a PostgreSQL server, and its locks.
 *
 * No message quotes the URL, which may hold a password. */
#pragma once
#include "server/store/sql/postgresql_driver.h"

/* Loads libpq, and checks the URL's form. */
status postgresql_prepare(const char *url, problem *p);

/* STATUS_BUSY if the server is away, and STATUS_FAILED if it refuses us. The tables are not looked
 * at. With a `timeout_ns` above 0, a reply that takes longer fails the connection. */
status postgresql_open(database **out, postgresql_server *server, int64_t timeout_ns, problem *p);

/* Waits for an advisory lock, which lasts until it is unlocked or the connection ends. With a
 * `wait_ms` above 0, it is STATUS_BUSY after so long. */
void postgresql_lock(database *db, int64_t key, int wait_ms);
void postgresql_unlock(database *db);
