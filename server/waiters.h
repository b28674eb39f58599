/* server/waiters.h: jobs that wait for a world to change, without holding a worker. Thread-safe. */
#pragma once
#include "server/workers.h"

#define MAX_WAITERS 2048

typedef struct waiter {
    job *job;
    int64_t history;     /* Of the world that it waits for. */
    int64_t deadline_ns; /* On the monotonic clock. */
    struct waiter *next;
} waiter;

typedef struct waiters waiters;

/* NULL when memory or threads run out. */
waiters *waiters_create(workers *pool);
void waiters_destroy(waiters *room);

/* The job is queued again when its world is woken, or at its deadline. STATUS_BUSY if the room is
 * full or closed. */
status waiters_add(waiters *room, waiter *w);

void waiters_wake(waiters *room, int64_t history);

/* Wakes all, and takes no more. */
void waiters_close(waiters *room);

size_t waiters_count(waiters *room);
