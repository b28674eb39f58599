/* server/jobs/job.h: a piece of work that waits: for a thread, for memory or for an edit.
 *
 * A job is in at most one list, whose owner gives it back by calling `done`, with no lock held. */
#pragma once
#include <sys/queue.h>

#include "config/clock.h"
#include "core/products/product.h"

#define NO_DEADLINE INT64_MAX

/* Each lane has its own share of the workers' time. There is one for each work_kind, and more. */
typedef int job_lane;
enum { LANE_CHANGES = WORK_KINDS, LANE_COUNT };

/* A client's last job in a lane. */
typedef struct {
    int64_t end_ns, cost_ns;
} lane_use;

/* One connection, which has at most one job at a time. Zeroed, it is new. */
typedef struct {
    lane_use uses[2][LANE_COUNT]; /* The fair queue's own: without and with priority. */
    atomic_bool has_left;
} client;

typedef struct job {
    status (*run)(struct job *self, work *w);
    void (*done)(struct job *self, status st);

    job_lane lane;
    bool has_priority;
    client *client;      /* Optional. */
    uint64_t exclusive;  /* Unless it is 0, no two jobs with this value run at once. */
    int64_t deadline_ns; /* It waits no longer than this, on the monotonic clock. */

    int64_t start_ns, turn_ns; /* The fair queue's own. */
    TAILQ_ENTRY(job) link;
} job;

typedef TAILQ_HEAD(job_list, job) job_list;

/* Whether its deadline has come, or its client has left. */
bool job_is_overdue(const job *j, int64_t now_ns);

/* Moves the overdue jobs to the end of `to`, and returns how many they were. */
size_t jobs_move_overdue(job_list *from, job_list *to, int64_t now_ns);

/* Empties the list, and calls each job's `done`. */
void jobs_give_back(job_list *list, status st);
