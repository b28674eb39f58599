#include "server/commands/crew.h"

#include <semaphore.h>

#include "config/settings.h"

typedef struct {
    size_t count;
    crew_task *task;
    void *context;

    atomic_size_t taken;
    _Atomic status outcome;
    sem_t finished; /* Each thread posts it once. */
} loop;

/* One thread's part: it takes tasks until none is left. */
typedef struct {
    job job; /* Comes first. */
    loop *loop;
} loop_job;

crew crew_create(int size, isa which, memo *shared, const atomic_bool *is_cancelled)
{
    return (crew){workers_create(size, which, shared, is_cancelled), size};
}

void crew_destroy(crew c)
{
    workers_destroy(c.workers);
}

static status take_tasks(job *j, work *w)
{
    loop *l = ((loop_job *)j)->loop;
    for (size_t number; l->outcome == STATUS_OK && (number = l->taken++) < l->count;) {
        work_reset(w);
        TRY(work_spend(w, 0)); /* It fails if the work is cancelled. */
        TRY(l->task(l->context, w, number));
    }
    return STATUS_OK;
}

static void finish_job(job *j, status st)
{
    loop *l = ((loop_job *)j)->loop;
    atomic_compare_exchange_strong(&l->outcome, &(status){STATUS_OK}, st);
    sem_post(&l->finished);
}

status crew_run(crew c, size_t count, crew_task *task, void *context)
{
    if (!c.workers)
        return STATUS_NO_MEMORY;
    loop l = {count, task, context};
    loop_job jobs[MAX_THREADS];
    sem_init(&l.finished, 0, 0);
    for (int i = 0; i < c.size; i++) {
        jobs[i] = (loop_job){{take_tasks, finish_job}, &l};
        workers_submit(c.workers, &jobs[i].job);
    }
    for (int i = 0; i < c.size; i++)
        while (sem_wait(&l.finished) != 0)
            ; /* Only a signal interrupts it. */
    sem_destroy(&l.finished);
    return l.outcome;
}
