#include "server/jobs/workers.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

#include "server/jobs/fair_queue.h"

typedef struct worker {
    workers *team;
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
static void unlock_and_wake(workers *team)
{
    worker *sleeper = team->idle;
    if (sleeper)
        team->idle = sleeper->next_idle;
    pthread_mutex_unlock(&team->lock);
    if (sleeper)
        sem_post(&sleeper->alarm);
}

/* NULL once the pool is stopping and empty. */
static job *await_job(worker *self)
{
    workers *team = self->team;
    job *j;
    pthread_mutex_lock(&team->lock);
    while (!(j = fair_queue_take(&team->queue, &team->running)) && !team->stopping) {
        self->next_idle = team->idle;
        team->idle = self;
        pthread_mutex_unlock(&team->lock);
        while (sem_wait(&self->alarm) != 0)
            ; /* Only a signal interrupts it. */
        pthread_mutex_lock(&team->lock);
    }
    if (j)
        TAILQ_INSERT_TAIL(&team->running, j, link);

    /* Passing the wake-up on reaches jobs that were excluded until now, and ends the pool. */
    if (!j || fair_queue_count(&team->queue))
        unlock_and_wake(team);
    else
        pthread_mutex_unlock(&team->lock);
    return j;
}

static void *run_worker(void *argument)
{
    worker *self = argument;
    workers *team = self->team;

    for (job *j; (j = await_job(self));) {
        int64_t started_ns = monotonic_ns();
        work_reset(self->work);
        status st = j->run(j, self->work);
        int64_t elapsed_ns = monotonic_ns() - started_ns;

        pthread_mutex_lock(&team->lock);
        TAILQ_REMOVE(&team->running, j, link);
        fair_queue_charge(&team->queue, j, elapsed_ns);
        pthread_mutex_unlock(&team->lock);
        j->done(j, st);
    }
    return NULL;
}

workers *workers_create(int count, isa which, memo *shared, const atomic_bool *is_cancelled)
{
    workers *team = calloc(1, sizeof *team + (size_t)count * sizeof(worker));
    if (!team)
        return NULL;
    pthread_mutex_init(&team->lock, NULL);
    fair_queue_init(&team->queue);
    TAILQ_INIT(&team->running);

    for (; team->count < count; team->count++) {
        worker *next = &team->all[team->count];
        *next = (worker){team, .work = work_create_sharing(which, SCRATCH_BYTES, shared)};
        sem_init(&next->alarm, 0, 0);
        if (next->work)
            next->work->is_cancelled = is_cancelled;
        if (!next->work || pthread_create(&next->thread, NULL, run_worker, next) != 0) {
            work_destroy(next->work);
            workers_destroy(team);
            return NULL;
        }
    }
    return team;
}

void workers_destroy(workers *team)
{
    if (!team)
        return;
    pthread_mutex_lock(&team->lock);
    team->stopping = true;
    unlock_and_wake(team);

    for (int i = 0; i < team->count; i++) {
        pthread_join(team->all[i].thread, NULL);
        work_destroy(team->all[i].work);
    }
    pthread_mutex_destroy(&team->lock);
    free(team);
}

void workers_submit(workers *team, job *j)
{
    pthread_mutex_lock(&team->lock);
    fair_queue_add(&team->queue, j);
    unlock_and_wake(team);
}

void workers_sweep(workers *team, int64_t now_ns)
{
    job_list overdue = TAILQ_HEAD_INITIALIZER(overdue);
    pthread_mutex_lock(&team->lock);
    fair_queue_move_overdue(&team->queue, &overdue, now_ns);
    pthread_mutex_unlock(&team->lock);
    jobs_give_back(&overdue, STATUS_BUSY);
}

size_t workers_queued(workers *team)
{
    pthread_mutex_lock(&team->lock);
    size_t queued = fair_queue_count(&team->queue);
    pthread_mutex_unlock(&team->lock);
    return queued;
}
