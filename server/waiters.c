#include "server/waiters.h"

#include <pthread.h>
#include <stdlib.h>

#include "server/metrics.h"

struct waiters {
    workers *workers;
    pthread_t timer;
    pthread_mutex_t lock; /* Guards the rest. */
    pthread_cond_t changed;
    waiter *first;
    size_t count;
    int64_t soonest_ns;
    bool closed;
};

/* Queues those of one world, if one is given, and those whose time is up. Call it under the lock.
 */
static void release(waiters *room, const int64_t *history, int64_t now_ns)
{
    room->soonest_ns = INT64_MAX;
    for (waiter **link = &room->first, *w; (w = *link);) {
        if (w->deadline_ns <= now_ns || (history && w->history == *history)) {
            *link = w->next;
            room->count--;
            workers_submit(room->workers, w->job, QUEUE_ONGOING);
        } else {
            room->soonest_ns = MIN(room->soonest_ns, w->deadline_ns);
            link = &w->next;
        }
    }
}

static void *keep_time(void *argument)
{
    waiters *room = argument;
    pthread_mutex_lock(&room->lock);
    while (!room->closed) {
        release(room, NULL, monotonic_ns());
        struct timespec until = {room->soonest_ns / 1000000000, room->soonest_ns % 1000000000};
        pthread_cond_timedwait(&room->changed, &room->lock, &until);
    }
    pthread_mutex_unlock(&room->lock);
    return NULL;
}

waiters *waiters_create(workers *pool)
{
    waiters *room = calloc(1, sizeof *room);
    if (!room)
        return NULL;
    room->workers = pool;
    pthread_mutex_init(&room->lock, NULL);

    pthread_condattr_t steady;
    pthread_condattr_init(&steady);
    pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
    pthread_cond_init(&room->changed, &steady);
    pthread_condattr_destroy(&steady);

    if (pthread_create(&room->timer, NULL, keep_time, room) == 0)
        return room;
    free(room);
    return NULL;
}

void waiters_close(waiters *room)
{
    pthread_mutex_lock(&room->lock);
    room->closed = true;
    release(room, NULL, INT64_MAX);
    pthread_cond_signal(&room->changed);
    pthread_mutex_unlock(&room->lock);
}

void waiters_destroy(waiters *room)
{
    if (!room)
        return;
    waiters_close(room);
    pthread_join(room->timer, NULL);
    pthread_cond_destroy(&room->changed);
    pthread_mutex_destroy(&room->lock);
    free(room);
}

status waiters_add(waiters *room, waiter *w)
{
    pthread_mutex_lock(&room->lock);
    bool accepted = !room->closed && room->count < MAX_WAITERS;
    if (accepted) {
        w->next = room->first;
        room->first = w;
        room->count++;
        if (w->deadline_ns < room->soonest_ns)
            pthread_cond_signal(&room->changed);
    }
    pthread_mutex_unlock(&room->lock);
    return accepted ? STATUS_OK : STATUS_BUSY;
}

void waiters_wake(waiters *room, int64_t history)
{
    pthread_mutex_lock(&room->lock);
    release(room, &history, 0);
    pthread_mutex_unlock(&room->lock);
}

size_t waiters_count(waiters *room)
{
    pthread_mutex_lock(&room->lock);
    size_t count = room->count;
    pthread_mutex_unlock(&room->lock);
    return count;
}
