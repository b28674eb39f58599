/* server/workers.h: the threads that generate, and their bounded queue. Thread-safe. */
#pragma once
#include "core/base/work.h"

/* Workers take from the lanes in turn, so a long one holds up no other. */
typedef enum {
    LANE_QUICK, /* Tiles, and all else that takes milliseconds. */
    LANE_BULK,  /* Work that a client can make long. It leaves one worker to the others. */
    LANE_WRITE, /* One at a time, as the others would only wait for its lock. */
    LANE_COUNT
} job_lane;

typedef struct job {
    void (*run)(struct job *self, work *w);
    job_lane lane;
    struct job *next;
} job;

typedef struct workers workers;

typedef enum {
    QUEUE_NEW,     /* Refused when its lane is full. */
    QUEUE_ONGOING, /* The next step of work that was accepted: never refused. */
} queue_rule;

/* NULL when memory or threads run out. */
workers *workers_create(int count, isa which);

/* Runs what is queued first. */
void workers_destroy(workers *pool);

/* STATUS_BUSY if it is refused. The job must live until it has run. */
status workers_submit(workers *pool, job *j, queue_rule rule);

/* From now on, all generating fails at once with STATUS_BUSY. */
void workers_give_up(workers *pool);

size_t workers_queued(workers *pool);
