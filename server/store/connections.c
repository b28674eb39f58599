#include "server/store/connections.h"

void connections_init(connection_pool *all)
{
    pthread_mutex_init(&all->lock, NULL);
    pthread_cond_init(&all->has_room, NULL);
}

void connections_release(connection_pool *all)
{
    for (database *db = all->idle, *next; db; db = next) {
        next = db->next_idle;
        database_close(db);
    }
    pthread_cond_destroy(&all->has_room);
    pthread_mutex_destroy(&all->lock);
}

/* `db` is NULL if none could be opened. */
static void leave(connection_pool *all, database *db)
{
    pthread_mutex_lock(&all->lock);
    if (db) {
        db->next_idle = all->idle;
        all->idle = db;
    }
    all->taken--;
    pthread_cond_signal(&all->has_room);
    pthread_mutex_unlock(&all->lock);
}

status connections_take(connection_pool *all, database **out, problem *p)
{
    pthread_mutex_lock(&all->lock);
    while (all->taken == all->most)
        pthread_cond_wait(&all->has_room, &all->lock);
    all->taken++;
    if ((*out = all->idle))
        all->idle = (*out)->next_idle;
    pthread_mutex_unlock(&all->lock);

    if (*out && (*out)->driver->is_usable(*out))
        return STATUS_OK;
    database_close(*out);
    status st = all->open(all->context, out, p);
    if (st != STATUS_OK)
        leave(all, *out = NULL);
    return st;
}

status connections_give_back(connection_pool *all, database *db, status st, problem *p)
{
    st = database_end(db, st, p);
    leave(all, db);
    return st;
}
