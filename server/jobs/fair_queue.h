/* server/jobs/fair_queue.h: decides which job runs next. For one thread at a time.
 *
 * Jobs with priority go first. Then the lane that has had the least time goes, and in that lane the
 * client that has had the least. Time is charged once a job has run, so nobody has to guess it. */
#pragma once
#include "server/jobs/job.h"

typedef struct {
    job_list jobs; /* In the order of their turns. */
    size_t count;
    int64_t usual_cost_ns;
    int64_t turn_ns;  /* The lane's own turn among the lanes. */
    int64_t clock_ns; /* Where a client that was idle rejoins. */
} fair_lane;

typedef struct {
    fair_lane lanes[LANE_COUNT];
    int64_t clock_ns; /* Where a lane that was idle rejoins. */
} fair_tier;

typedef struct {
    fair_tier tiers[2]; /* Without and with priority. */
    int64_t priority_lead_ns;
} fair_queue;

void fair_queue_init(fair_queue *q);
void fair_queue_add(fair_queue *q, job *j);

/* Removes the next job that is not exclusive with one of `running`. NULL if there is none. */
job *fair_queue_take(fair_queue *q, const job_list *running);

/* Notes how long a job that was taken has run. */
void fair_queue_charge(fair_queue *q, const job *j, int64_t elapsed_ns);

void fair_queue_move_overdue(fair_queue *q, job_list *to, int64_t now_ns);
size_t fair_queue_count(fair_queue *q);
