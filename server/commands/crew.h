/* server/commands/crew.h: a loop whose turns are shared among threads. */
#pragma once
#include "server/jobs/workers.h"

typedef struct {
    workers *workers; /* NULL if they could not be started. */
    int size;
} crew;

/* `w` has been reset. Several run at once. */
typedef status crew_task(void *context, work *w, size_t number);

/* The arguments are those of workers_create. */
crew crew_create(int size, isa which, memo *shared, const atomic_bool *is_cancelled);
void crew_destroy(crew c);

/* Begins the tasks from 0 up to `count` in order, and returns when none is running. After a failure
 * no more begin, and the first one is the result. */
status crew_run(crew c, size_t count, crew_task *task, void *context);
