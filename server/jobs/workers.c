#include "server/jobs/workers.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

#include "server/jobs/fair_queue.h"

typedef struct worker {
    workers *threads;
    work *work;
    pthread_t thread;
    sem_t wakeup;
    struct worker *next_idle;
} worker;

/* The tasks of a running job, with which idle workers help. They take one at a time, and only while
 * no job waits, so a queued job is held up by at most one task. */
typedef struct task_group {
    task_function *each;
    void *context;
    int count, taken, finished;
    int64_t budget; /* What is left of the job's. */
    status outcome;
    pthread_cond_t all_finished;
    TAILQ_ENTRY(task_group) link; /* While some are not taken. */
} task_group;

struct workers {
    crew crew;            /* Comes first. */
    pthread_mutex_t lock; /* Guards the next five, and the task groups. */
    TAILQ_HEAD(, task_group) groups;
    fair_queue queue;
    job_list running;
    worker *idle; /* A stack, so that a light load stays on the worker whose memo is warm. */
    bool stopping;

    int count;
    worker all[];
};

/* Releases the lock, and wakes a worker if one is idle. */
static void unlock_and_wake(workers *threads)
{
    worker *sleeper = threads->idle;
    if (sleeper)
        threads->idle = sleeper->next_idle;
    pthread_mutex_unlock(&threads->lock);
    if (sleeper)
        sem_post(&sleeper->wakeup);
}

/* Runs the next task, unless one has failed. The lock is held before and after. */
static void run_task(workers *threads, task_group *g, work *w)
{
    int number = g->taken++;
    int64_t budget = w->budget = g->budget;
    status st = g->outcome;
    if (g->taken == g->count) {
        TAILQ_REMOVE(&threads->groups, g, link);
        pthread_mutex_unlock(&threads->lock);
    } else {
        unlock_and_wake(threads);
    }

    size_t saved = scratch_save(w);
    if (st == STATUS_OK)
        st = g->each(g->context, w, number);
    scratch_restore(w, saved);

    pthread_mutex_lock(&threads->lock);
    g->budget -= budget - w->budget;
    if (g->outcome == STATUS_OK)
        g->outcome = st;
    if (++g->finished == g->count)
        pthread_cond_signal(&g->all_finished);
}

static status run_tasks(crew *self, work *w, task_function *each, void *context, int count)
{
    workers *threads = (workers *)self;
    task_group g = {each, context, count, .budget = w->budget,
                    .all_finished = PTHREAD_COND_INITIALIZER};
    w->crew = NULL; /* A task has no tasks of its own. */

    pthread_mutex_lock(&threads->lock);
    TAILQ_INSERT_TAIL(&threads->groups, &g, link);
    while (g.taken < count)
        run_task(threads, &g, w);
    while (g.finished < count)
        pthread_cond_wait(&g.all_finished, &threads->lock);
    pthread_mutex_unlock(&threads->lock);

    pthread_cond_destroy(&g.all_finished);
    w->crew = self;
    w->budget = g.budget;
    return g.outcome;
}

crew *workers_crew(workers *threads)
{
    return &threads->crew;
}

/* NULL once the pool is stopping and empty. */
static job *await_job(worker *self)
{
    workers *threads = self->threads;
    job *j;
    pthread_mutex_lock(&threads->lock);
    while (!(j = fair_queue_take(&threads->queue, &threads->running)) && !threads->stopping) {
        if (!TAILQ_EMPTY(&threads->groups)) {
            work_reset(self->work);
            run_task(threads, TAILQ_FIRST(&threads->groups), self->work);
            continue;
        }
        self->next_idle = threads->idle;
        threads->idle = self;
        pthread_mutex_unlock(&threads->lock);
        while (sem_wait(&self->wakeup) != 0)
            ; /* Only a signal interrupts it. */
        pthread_mutex_lock(&threads->lock);
    }
    if (j)
        TAILQ_INSERT_TAIL(&threads->running, j, link);

    /* Passing the wake-up on reaches jobs that were excluded until now, and ends the pool. */
    if (!j || fair_queue_count(&threads->queue))
        unlock_and_wake(threads);
    else
        pthread_mutex_unlock(&threads->lock);
    return j;
}

static void *run_worker(void *argument)
{
    worker *self = argument;
    workers *threads = self->threads;

    for (job *j; (j = await_job(self));) {
        int64_t started_ns = monotonic_ns();
        work_reset(self->work);
        status st = j->run(j, self->work);
        int64_t elapsed_ns = monotonic_ns() - started_ns;

        pthread_mutex_lock(&threads->lock);
        TAILQ_REMOVE(&threads->running, j, link);
        fair_queue_charge(&threads->queue, j, elapsed_ns);
        pthread_mutex_unlock(&threads->lock);
        j->done(j, st);
    }
    return NULL;
}

workers *workers_create(int count, isa which, memo *shared, const atomic_bool *is_cancelled)
{
    workers *threads = calloc(1, sizeof *threads + (size_t)count * sizeof(worker));
    if (!threads)
        return NULL;
    pthread_mutex_init(&threads->lock, NULL);
    fair_queue_init(&threads->queue);
    TAILQ_INIT(&threads->running);
    TAILQ_INIT(&threads->groups);
    threads->crew.run = run_tasks;

    for (; threads->count < count; threads->count++) {
        worker *next = &threads->all[threads->count];
        *next = (worker){threads, .work = work_create_sharing(which, SCRATCH_BYTES, shared)};
        sem_init(&next->wakeup, 0, 0);
        if (next->work)
            next->work->is_cancelled = is_cancelled;
        if (!next->work || pthread_create(&next->thread, NULL, run_worker, next) != 0) {
            work_destroy(next->work);
            workers_destroy(threads);
            return NULL;
        }
    }
    return threads;
}

void workers_destroy(workers *threads)
{
    if (!threads)
        return;
    pthread_mutex_lock(&threads->lock);
    threads->stopping = true;
    unlock_and_wake(threads);

    for (int i = 0; i < threads->count; i++) {
        pthread_join(threads->all[i].thread, NULL);
        work_destroy(threads->all[i].work);
    }
    pthread_mutex_destroy(&threads->lock);
    free(threads);
}

void workers_submit(workers *threads, job *j)
{
    pthread_mutex_lock(&threads->lock);
    fair_queue_add(&threads->queue, j);
    unlock_and_wake(threads);
}

void workers_sweep(workers *threads, int64_t now_ns)
{
    job_list overdue = TAILQ_HEAD_INITIALIZER(overdue);
    pthread_mutex_lock(&threads->lock);
    fair_queue_move_overdue(&threads->queue, &overdue, now_ns);
    pthread_mutex_unlock(&threads->lock);
    jobs_give_back(&overdue, STATUS_BUSY);
}

size_t workers_queued(workers *threads)
{
    pthread_mutex_lock(&threads->lock);
    size_t queued = fair_queue_count(&threads->queue);
    pthread_mutex_unlock(&threads->lock);
    return queued;
}
