#include "cache/db/connection_pool.h"

void connection_pool_init(connection_pool *all, int max_taken, void (*close)(void *connection))
{
    *all = (connection_pool){max_taken, close, .lock = PTHREAD_MUTEX_INITIALIZER,
                             .one_is_back = PTHREAD_COND_INITIALIZER};
}

void connection_pool_release(connection_pool *all)
{
    connection_pool_suspend(all);
    pthread_cond_destroy(&all->one_is_back);
    pthread_mutex_destroy(&all->lock);
}

static void *pop_idle(connection_pool *all)
{
    if (all->idle.size == 0)
        return NULL;
    all->idle.size -= sizeof(void *);
    return *(void **)(all->idle.bytes + all->idle.size);
}

bool connection_pool_take(connection_pool *all, void **idle)
{
    pthread_mutex_lock(&all->lock);
    while (all->taken == all->max_taken)
        pthread_cond_wait(&all->one_is_back, &all->lock);
    bool is_allowed = !all->is_suspended;
    all->taken += is_allowed;
    *idle = is_allowed ? pop_idle(all) : NULL;
    pthread_mutex_unlock(&all->lock);
    return is_allowed;
}

void connection_pool_give_back(connection_pool *all, void *connection)
{
    pthread_mutex_lock(&all->lock);
    if (connection)
        buffer_append(&all->idle, &connection, sizeof connection);
    if (all->idle.failed)
        all->close(connection);
    all->idle.failed = false;
    all->taken--;
    (all->is_suspended ? pthread_cond_broadcast : pthread_cond_signal)(&all->one_is_back);
    pthread_mutex_unlock(&all->lock);
}

void connection_pool_suspend(connection_pool *all)
{
    pthread_mutex_lock(&all->lock);
    all->is_suspended = true;
    while (all->taken > 0)
        pthread_cond_wait(&all->one_is_back, &all->lock);
    for (void *connection; (connection = pop_idle(all));)
        all->close(connection);
    buffer_release(&all->idle);
    pthread_mutex_unlock(&all->lock);
}

void connection_pool_resume(connection_pool *all)
{
    pthread_mutex_lock(&all->lock);
    all->is_suspended = false;
    pthread_mutex_unlock(&all->lock);
}
