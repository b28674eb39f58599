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

typedef struct {
    job *first, **end;
    size_t queued;
    int running, max_running;
} lane;

struct workers {
    pthread_mutex_t lock; /* Guards the lanes, `turn` and `stopping`. */
    pthread_cond_t changed;
    lane lanes[LANE_COUNT];
    size_t max_queued, turn;
    bool stopping;
    atomic_bool given_up;

    int count;
    worker all[];
};

static lane *next_open_lane(workers *pool)
{
    for (int tries = 0; tries < LANE_COUNT; tries++) {
        lane *l = &pool->lanes[pool->turn++ % LANE_COUNT];
        if (l->first && l->running < l->max_running)
            return l;
    }
    return NULL;
}

static void *run_worker(void *argument)
{
    worker *self = argument;
    workers *pool = self->pool;

    pthread_mutex_lock(&pool->lock);
    for (lane *l; (l = next_open_lane(pool)) || !pool->stopping;) {
        if (!l) {
            pthread_cond_wait(&pool->changed, &pool->lock);
            continue;
        }
        job *j = l->first;
        if (!(l->first = j->next))
            l->end = &l->first;
        l->queued--;
        l->running++;
        pthread_mutex_unlock(&pool->lock);

        work_reset(self->work);
        j->run(j, self->work);

        /* This worker may turn to another lane, so one that sleeps must see the place come free. */
        pthread_mutex_lock(&pool->lock);
        if (l->running-- == l->max_running && l->first)
            pthread_cond_signal(&pool->changed);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

workers *workers_create(int count, isa which)
{
    workers *pool = calloc(1, sizeof *pool + (size_t)count * sizeof(worker));
    if (!pool)
        return NULL;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->changed, NULL);
    pool->max_queued = QUEUE_BASE + QUEUE_PER_WORKER * (size_t)count;
    const int most[LANE_COUNT] = {
        [LANE_QUICK] = count, [LANE_BULK] = MAX(1, count - 1), [LANE_WRITE] = 1};
    for (int k = 0; k < LANE_COUNT; k++)
        pool->lanes[k] = (lane){.end = &pool->lanes[k].first, .max_running = most[k]};

    for (; pool->count < count; pool->count++) {
        worker *next = &pool->all[pool->count];
        *next = (worker){pool, .work = work_create(which)};
        if (next->work)
            next->work->is_cancelled = &pool->given_up;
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
    lane *l = &pool->lanes[j->lane];
    pthread_mutex_lock(&pool->lock);
    bool accepted = rule == QUEUE_ONGOING || l->queued < pool->max_queued;
    if (accepted) {
        j->next = NULL;
        *l->end = j;
        l->end = &j->next;
        l->queued++;
    }
    pthread_mutex_unlock(&pool->lock);

    if (accepted)
        pthread_cond_signal(&pool->changed);
    return accepted ? STATUS_OK : STATUS_BUSY;
}

void workers_give_up(workers *pool)
{
    pool->given_up = true;
}

size_t workers_queued(workers *pool)
{
    size_t queued = 0;
    pthread_mutex_lock(&pool->lock);
    for (int k = 0; k < LANE_COUNT; k++)
        queued += pool->lanes[k].queued;
    pthread_mutex_unlock(&pool->lock);
    return queued;
}
