/* server/store/sql/postgresql_driver.h: a `database` that is a PostgreSQL server.
 *
 * Any failure closes the connection. */
#pragma once
#include <stdatomic.h>

#include "server/store/sql/database.h"
#include "server/store/sql/libpq.h"

/* What the connections to one server share. */
typedef struct {
    const char *url;
    const atomic_bool *is_cancelled; /* Optional. */

    /* Add 1 when the server is found to be away. Each connection from before then gives up. */
    atomic_int outages;
} postgresql_server;

/* Takes over the handle, even on failure. `outages` is the server's count from before connecting,
 * and the timeout is as for postgresql_open. NULL when memory runs out. */
database *postgresql_driver_adopt(PGconn *handle, postgresql_server *server, int outages,
                                  int64_t timeout_ns);

status refuse_away(problem *p);
