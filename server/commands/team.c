#include "server/commands/team.h"

typedef struct {
    task_function *each;
    void *context;
} task_list;

status team_create(team *out, int size, isa which, memo *shared, const atomic_bool *is_cancelled)
{
    *out = (team){workers_create(size - 1, which, shared, is_cancelled),
                  work_create_sharing(which, SCRATCH_BYTES, shared)};
    if (!out->helpers || !out->work)
        return STATUS_NO_MEMORY;
    out->work->crew = workers_crew(out->helpers);
    out->work->is_cancelled = is_cancelled;
    return STATUS_OK;
}

void team_release(const team *t)
{
    workers_destroy(t->helpers);
    work_destroy(t->work);
}

static status run_with_own_budget(void *context, work *w, int number)
{
    const task_list *tasks = context;
    int64_t shared_budget = w->budget;
    w->budget = WORK_BUDGET;
    status st = tasks->each(tasks->context, w, number);
    w->budget = shared_budget;
    return st;
}

status team_run(const team *t, task_function *each, void *context, int count)
{
    return work_run_tasks(t->work, run_with_own_budget, &(task_list){each, context}, count);
}
