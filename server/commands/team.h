/* server/commands/team.h: a command's own thread, and workers that help it through lists of tasks.
 */
#pragma once
#include "server/jobs/workers.h"

typedef struct {
    workers *helpers;
    work *work;
} team;

/* `size` counts the calling thread, and the rest is as for workers_create. Release *out whatever
 * the result. */
status team_create(team *out, int size, isa which, memo *shared, const atomic_bool *is_cancelled);
void team_release(const team *t);

/* As work_run_tasks, but each task has a whole budget. They begin in order. */
status team_run(const team *t, task_function *each, void *context, int count);
