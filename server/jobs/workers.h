/* server/jobs/workers.h: threads that run jobs in a fair order. Thread-safe. */
#pragma once
#include "server/jobs/job.h"

typedef struct workers workers;

/* While *is_cancelled, all generating fails with STATUS_BUSY. NULL when memory or threads run out.
 */
workers *workers_create(int count, isa which, memo *shared, const atomic_bool *is_cancelled);

/* Runs what is queued first. */
void workers_destroy(workers *threads);

/* A worker calls the job's `run`, and then its `done` with the result. */
void workers_submit(workers *threads, job *j);

/* For any thread, to have the idle workers help it. */
crew *workers_crew(workers *threads);

/* Gives back the overdue jobs that have not begun, with STATUS_BUSY. */
void workers_sweep(workers *threads, int64_t now_ns);

size_t workers_queued(workers *threads);
