/* cache/db/connection_pool.h: connections of any kind, which threads take turns with. Thread-safe.
 *
 * A connection that is taken belongs to its thread, which also opens it, with no lock held. */
#pragma once
#include <pthread.h>

#include "core/base/buffer.h"

typedef struct {
    int max_taken;
    void (*close)(void *connection);

    pthread_mutex_t lock; /* Guards the rest. */
    pthread_cond_t one_is_back;
    buffer idle; /* A stack of pointers, so that the warmest is used next. */
    int taken;
    bool is_suspended;
} connection_pool;

void connection_pool_init(connection_pool *all, int max_taken, void (*close)(void *connection));
void connection_pool_release(connection_pool *all);

/* False while it is suspended. *idle is NULL if the caller is to open a new connection. It waits
 * while max_taken are taken, so no thread may ask for one while it has one. */
bool connection_pool_take(connection_pool *all, void **idle);

/* Follows each successful take. NULL stands for one that was closed, or could not be opened. */
void connection_pool_give_back(connection_pool *all, void *connection);

/* Waits until every connection is back, and closes them all. */
void connection_pool_suspend(connection_pool *all);
void connection_pool_resume(connection_pool *all);
