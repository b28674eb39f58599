#include "server/workers.h"

#include <pthread.h>
#include <stdlib.h>

#define QUEUE_BASE 192
#define QUEUE_PER_WORKER 32

typedef struct {
    workers *pool;
    work *work;
    pthread_t thread;
} worker;

struct workers {
    pthread_mutex_t lock; /* Guards the queue and `stopping`. */
    pthread_cond_t changed;
    job *first, **end;
    size_t queued, limit;
    bool stopping;

    int count;
    worker all[];
};

static job *take_job(workers *pool)
{
    pthread_mutex_lock(&pool->lock);
    while (!pool->first && !pool->stopping)
        pthread_cond_wait(&pool->changed, &pool->lock);
    job *j = pool->first;
    if (j) {
        pool->queued--;
        if (!(pool->first = j->next))
            pool->end = &pool->first;
    }
    pthread_mutex_unlock(&pool->lock);
    return j;
}

static void *run_worker(void *argument)
{
    worker *self = argument;
    for (job *j; (j = take_job(self->pool));) {
        work_reset(self->work);
        j->run(j, self->work);
    }
    return NULL;
}

workers *workers_create(int count, isa which)
{
    workers *pool = calloc(1, sizeof *pool + (size_t)count * sizeof(worker));
    if (!pool)
        return NULL;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->changed, NULL);
    pool->end = &pool->first;
    pool->limit = QUEUE_BASE + QUEUE_PER_WORKER * (size_t)count;

    for (; pool->count < count; pool->count++) {
        worker *next = &pool->all[pool->count];
        *next = (worker){pool, .work = work_create(which)};
        if (!next->work || pthread_create(&next->thread, NULL, run_worker, next) != 0) {
            work_destroy(next->work);
            workers_destroy(pool);
            return NULL;
        }
    }
    return pool;
}

void workers_destroy(workers *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);

    for (int i = 0; i < pool->count; i++) {
        pthread_join(pool->all[i].thread, NULL);
        work_destroy(pool->all[i].work);
    }
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

status workers_submit(workers *pool, job *j, queue_rule rule)
{
    pthread_mutex_lock(&pool->lock);
    bool accepted = rule == QUEUE_ONGOING || pool->queued < pool->limit;
    if (accepted) {
        j->next = NULL;
        *pool->end = j;
        pool->end = &j->next;
        pool->queued++;
    }
    pthread_mutex_unlock(&pool->lock);

    if (accepted)
        pthread_cond_signal(&pool->changed);
    return accepted ? STATUS_OK : STATUS_BUSY;
}

size_t workers_queued(workers *pool)
{
    pthread_mutex_lock(&pool->lock);
    size_t queued = pool->queued;
    pthread_mutex_unlock(&pool->lock);
    return queued;
}
