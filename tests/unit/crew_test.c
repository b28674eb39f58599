/* Idle workers help with a job's tasks, and give way to jobs. */
#include <pthread.h>
#include <semaphore.h>

#include "server/jobs/workers.h"
#include "tests/unit/support.h"

#define TASKS 6

/* One worker, and the test's own thread, which has the tasks. */
typedef struct {
    job queued; /* Comes first. */
    workers *team;
    pthread_t owner;
    sem_t job_ran;
    atomic_int helped, helped_before_job, ran;
    int failing;
} scene;

static status run_queued(job *j, work *w)
{
    scene *s = (scene *)j;
    (void)w;
    s->helped_before_job = s->helped;
    return STATUS_OK;
}

static void end_queued(job *j, status st)
{
    (void)st;
    sem_post(&((scene *)j)->job_ran);
}

/* The owner stays in its first task until the helper has queued a job and run it. */
static status take_turn(void *context, work *w, int number)
{
    scene *s = context;
    s->ran++;
    if (number == 0)
        sem_wait(&s->job_ran);
    if (!pthread_equal(pthread_self(), s->owner) && s->helped++ == 0)
        workers_submit(s->team, &s->queued);
    return number == s->failing ? STATUS_INVALID : work_spend(w, 1000);
}

static status run_scene(scene *s, int failing)
{
    work *w = test_work();
    *s = (scene){{run_queued, end_queued, .deadline_ns = NO_DEADLINE},
                 workers_create(1, w->isa, w->memo, NULL),
                 pthread_self(),
                 .failing = failing};
    sem_init(&s->job_ran, 0, 0);
    work_reset(w);
    w->crew = workers_crew(s->team);
    status st = work_run_tasks(w, take_turn, s, TASKS);
    w->crew = NULL;
    workers_destroy(s->team);
    return st;
}

TEST(a_helper_takes_a_waiting_job_before_the_next_task)
{
    scene s;
    assert_ok(run_scene(&s, -1));
    assert_int_equal(s.ran, TASKS);
    assert_int_equal(s.helped_before_job, 1);
    assert_int_equal(test_work()->budget, WORK_BUDGET - (int64_t)TASKS * 1000);
}

TEST(a_task_that_fails_on_a_helper_fails_the_job_and_ends_it)
{
    scene s;
    assert_int_equal(run_scene(&s, 1), STATUS_INVALID);
    assert_int_equal(s.ran, 2);
}
