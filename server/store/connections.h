/* server/store/connections.h: a store's connections, which are opened as threads need them.
 * Thread-safe. */
#pragma once
#include "server/store/parts.h"

/* For a store that has its options. */
void connections_init(store *s);

/* Waits while all are taken, so no thread may ask for one while it has one. */
status connections_take(store *s, database **out, problem *p);

/* Ends its transaction as database_end does. */
status connections_give_back(store *s, database *db, status st, problem *p);
