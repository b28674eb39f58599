/* server/store/connections.h: a pool of connections, which are opened as they are needed.
 * Thread-safe. */
#pragma once
#include <pthread.h>

#include "server/store/sql/database.h"

typedef struct {
    status (*open)(void *context, database **out, problem *p);
    void *context;
    int most;

    pthread_mutex_t lock; /* Guards the rest. */
    pthread_cond_t has_room;
    database *idle;
    int taken;
} connection_pool;

/* Set its first three members before. */
void connections_init(connection_pool *all);
void connections_release(connection_pool *all);

/* Waits while all are taken, so no thread may ask for one while it has one. */
status connections_take(connection_pool *all, database **out, problem *p);

/* Ends its transaction as database_end does. */
status connections_give_back(connection_pool *all, database *db, status st, problem *p);
