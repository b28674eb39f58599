/* server/store/sql/postgresql.h: the driver for a PostgreSQL server.
 *
 * No message quotes the URL, which may hold a password. Any failure closes the connection. */
#pragma once
#include <stdatomic.h>

#include "server/store/sql/database.h"

/* What the connections to one server share. */
typedef struct {
    const char *url;
    const atomic_bool *is_cancelled; /* Optional. */

    /* Add 1 when the server is found to be away. Each connection from before then gives up. */
    atomic_int outages;
} postgresql_server;

/* Loads libpq, and checks the URL's form. */
status postgresql_prepare(const char *url, problem *p);

/* STATUS_BUSY if the server is away, and STATUS_FAILED if it refuses us. The tables are not looked
 * at. With a `patience_ns` above 0, a reply that takes longer fails the connection. */
status postgresql_open(database **out, postgresql_server *server, int64_t patience_ns, problem *p);

/* Waits for an advisory lock, which lasts until it is unlocked or the connection ends. With a
 * `wait_ms` above 0, it is STATUS_BUSY after so long. */
void postgresql_lock(database *db, int64_t key, int wait_ms);
void postgresql_unlock(database *db);

status refuse_away(problem *p);
