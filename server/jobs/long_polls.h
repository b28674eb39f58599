/* server/jobs/long_polls.h: jobs that wait for a world to change, without holding a worker.
 * Thread-safe. */
#pragma once
#include <pthread.h>

#include "server/jobs/job.h"

typedef struct long_poll {
    job *job;
    int64_t history; /* Of the world that it waits for. */
    TAILQ_ENTRY(long_poll) link;
} long_poll;

typedef struct {
    pthread_mutex_t lock; /* Guards the rest. */
    TAILQ_HEAD(, long_poll) all;
    size_t count;
    size_t max_count; /* For its owner to set, before any is added. */
} long_polls;

void long_polls_init(long_polls *polls);
void long_polls_release(long_polls *polls);

/* The job's `done` gets STATUS_OK when its world is woken or it is overdue. False, and it is still
 * the caller's, if there are too many. */
bool long_polls_add(long_polls *polls, long_poll *poll);

void long_polls_wake(long_polls *polls, int64_t history);
void long_polls_sweep(long_polls *polls, int64_t now_ns);
size_t long_polls_count(long_polls *polls);
