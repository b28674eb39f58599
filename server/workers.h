/* server/workers.h: the threads that generate, and their bounded queue. Thread-safe. */
#pragma once
#include "core/base/work.h"

typedef struct job {
    void (*run)(struct job *self, work *w);
    struct job *next;
} job;

typedef struct workers workers;

typedef enum {
    QUEUE_NEW,     /* Refused when the queue is full. */
    QUEUE_ONGOING, /* The next step of work that was accepted: never refused. */
} queue_rule;

/* NULL when memory or threads run out. */
workers *workers_create(int count, isa which);

/* Runs what is queued first. */
void workers_destroy(workers *pool);

/* STATUS_BUSY if it is refused. The job must live until it has run. */
status workers_submit(workers *pool, job *j, queue_rule rule);

size_t workers_queued(workers *pool);
