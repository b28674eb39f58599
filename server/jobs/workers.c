#include "server/jobs/workers.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

#include "server/jobs/fair_queue.h"

typedef struct worker {
    workers *pool;
    work *work;
    pthread_t thread;
    sem_t alarm;
    struct worker *next_idle;
} worker;

struct workers {
    pthread_mutex_t lock; /* Guards the next four. */
    fair_queue queue;
    job_list running;
    worker *idle; /* A stack, so that a light load stays on the worker whose memo is warm. */
    bool stopping;

    int count;
    worker all[];
};

/* Releases the lock, and wakes a worker if one is idle. */
static void unlock_and_wake(workers *pool)
{
    worker *sleeper = pool->idle;
    if (sleeper)
        pool->idle = sleeper->next_idle;
    pthread_mutex_unlock(&pool->lock);
    if (sleeper)
        sem_post(&sleeper->alarm);
}

/* NULL once the pool is stopping and empty. */
static job *await_job(worker *self)
{
    workers *pool = self->pool;
    job *j;
    pthread_mutex_lock(&pool->lock);
    while (!(j = fair_queue_take(&pool->queue, &pool->running)) && !pool->stopping) {
        self->next_idle = pool->idle;
        pool->idle = self;
        pthread_mutex_unlock(&pool->lock);
        while (sem_wait(&self->alarm) != 0)
            ; /* Only a signal interrupts it. */
        pthread_mutex_lock(&pool->lock);
    }
    if (j)
        TAILQ_INSERT_TAIL(&pool->running, j, link);

    /* Passing the wake-up on reaches jobs that were excluded until now, and ends the pool. */
    if (!j || fair_queue_count(&pool->queue))
        unlock_and_wake(pool);
    else
        pthread_mutex_unlock(&pool->lock);
    return j;
}

static void *run_worker(void *argument)
{
    worker *self = argument;
    workers *pool = self->pool;

    for (job *j; (j = await_job(self));) {
        int64_t started_ns = monotonic_ns();
        work_reset(self->work);
        status st = j->run(j, self->work);
        int64_t elapsed_ns = monotonic_ns() - started_ns;

        pthread_mutex_lock(&pool->lock);
        TAILQ_REMOVE(&pool->running, j, link);
        fair_queue_charge(&pool->queue, j, elapsed_ns);
        pthread_mutex_unlock(&pool->lock);
        j->done(j, st);
    }
    return NULL;
}

workers *workers_create(int count, isa which, const atomic_bool *is_cancelled)
{
    workers *pool = calloc(1, sizeof *pool + (size_t)count * sizeof(worker));
    if (!pool)
        return NULL;
    pthread_mutex_init(&pool->lock, NULL);
    fair_queue_init(&pool->queue);
    TAILQ_INIT(&pool->running);

    for (; pool->count < count; pool->count++) {
        worker *next = &pool->all[pool->count];
        *next = (worker){pool, .work = work_create(which)};
        sem_init(&next->alarm, 0, 0);
        if (next->work)
            next->work->is_cancelled = is_cancelled;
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
    unlock_and_wake(pool);

    for (int i = 0; i < pool->count; i++) {
        pthread_join(pool->all[i].thread, NULL);
        work_destroy(pool->all[i].work);
    }
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

void workers_submit(workers *pool, job *j)
{
    pthread_mutex_lock(&pool->lock);
    fair_queue_add(&pool->queue, j);
    unlock_and_wake(pool);
}

void workers_sweep(workers *pool, int64_t now_ns)
{
    job_list overdue = TAILQ_HEAD_INITIALIZER(overdue);
    pthread_mutex_lock(&pool->lock);
    fair_queue_move_overdue(&pool->queue, &overdue, now_ns);
    pthread_mutex_unlock(&pool->lock);
    jobs_give_back(&overdue, STATUS_BUSY);
}

size_t workers_queued(workers *pool)
{
    pthread_mutex_lock(&pool->lock);
    size_t queued = fair_queue_count(&pool->queue);
    pthread_mutex_unlock(&pool->lock);
    return queued;
}
