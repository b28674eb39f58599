/* Fair queueing (Demers, Keshav and Shenker 1989), among the lanes and again inside each. All times
 * are virtual: each lane and client has a time that its jobs move on, and one that was idle rejoins
 * at the present clock, so idleness saves nothing up. A job's turn is when it would end, if it cost
 * what its client's last one did. So a light client overtakes the heavy ones. */
#include "server/jobs/fair_queue.h"

/* Once jobs with priority are this far ahead, the others get one part of the time in ten. */
#define MAX_PRIORITY_LEAD_NS ((int64_t)500e6)
#define PRIORITY_WEIGHT 9

#define BULK_SURCHARGE 4

/* A new client is taken to be lighter than most, but not than one that has shown itself light. */
#define NEWCOMER_DISCOUNT 4

#define FOR_EACH_LANE(l, q)                 \
    for (int tier_ = 0; tier_ < 2; tier_++) \
        for (fair_lane *l = (q)->tiers[tier_].lanes, *end_ = l + LANE_COUNT; l < end_; l++)

void fair_queue_init(fair_queue *q)
{
    *q = (fair_queue){0};
    FOR_EACH_LANE (l, q)
        TAILQ_INIT(&l->jobs);
}

static lane_use *use_of(const job *j)
{
    return &j->client->uses[j->has_priority][j->lane];
}

void fair_queue_add(fair_queue *q, job *j)
{
    fair_tier *tier = &q->tiers[j->has_priority];
    fair_lane *l = &tier->lanes[j->lane];
    if (l->count++ == 0)
        l->turn_ns = MAX(l->turn_ns, tier->clock_ns);
    lane_use last = j->client ? *use_of(j) : (lane_use){0};
    j->start_ns = MAX(l->clock_ns, last.end_ns);
    j->turn_ns = j->start_ns + (last.cost_ns ? last.cost_ns : l->usual_cost_ns / NEWCOMER_DISCOUNT);

    job *before = TAILQ_LAST(&l->jobs, job_list);
    while (before && before->turn_ns > j->turn_ns)
        before = TAILQ_PREV(before, job_list, link);
    if (before)
        TAILQ_INSERT_AFTER(&l->jobs, before, j, link);
    else
        TAILQ_INSERT_HEAD(&l->jobs, j, link);
}

static bool is_excluded(const job *j, const job_list *running)
{
    for (const job *r = TAILQ_FIRST(running); r && j->exclusive; r = TAILQ_NEXT(r, link))
        if (r->exclusive == j->exclusive)
            return true;
    return false;
}

static job *take_from(fair_tier *tier, const job_list *running)
{
    fair_lane *lane = NULL;
    job *next = NULL;
    for (fair_lane *l = tier->lanes; l < tier->lanes + LANE_COUNT; l++) {
        job *j = TAILQ_FIRST(&l->jobs);
        while (j && is_excluded(j, running))
            j = TAILQ_NEXT(j, link);
        if (j && (!lane || l->turn_ns < lane->turn_ns))
            lane = l, next = j;
    }
    if (!lane)
        return NULL;

    TAILQ_REMOVE(&lane->jobs, next, link);
    lane->count--;
    lane->clock_ns = MAX(lane->clock_ns, next->start_ns);
    tier->clock_ns = MAX(tier->clock_ns, lane->turn_ns);
    return next;
}

job *fair_queue_take(fair_queue *q, const job_list *running)
{
    bool priority_first = q->priority_lead_ns < MAX_PRIORITY_LEAD_NS;
    job *j = take_from(&q->tiers[priority_first], running);
    return j ? j : take_from(&q->tiers[!priority_first], running);
}

void fair_queue_charge(fair_queue *q, const job *j, int64_t elapsed_ns)
{
    fair_lane *l = &q->tiers[j->has_priority].lanes[j->lane];
    if (j->client)
        *use_of(j) = (lane_use){j->start_ns + elapsed_ns, elapsed_ns};
    bool is_bulk = j->lane >= WORK_LARGE_MESH && j->lane < WORK_KINDS;
    l->turn_ns += is_bulk ? BULK_SURCHARGE * elapsed_ns : elapsed_ns;
    l->usual_cost_ns += (elapsed_ns - l->usual_cost_ns) / 8;

    /* A clock that stood still would let a stream of new connections starve the old ones. */
    l->clock_ns += elapsed_ns / (int64_t)(l->count + 1);

    q->priority_lead_ns = j->has_priority
                              ? MIN(q->priority_lead_ns, MAX_PRIORITY_LEAD_NS) + elapsed_ns
                              : MAX(0, q->priority_lead_ns - PRIORITY_WEIGHT * elapsed_ns);
}

void fair_queue_move_overdue(fair_queue *q, job_list *to, int64_t now_ns)
{
    FOR_EACH_LANE (l, q)
        l->count -= jobs_move_overdue(&l->jobs, to, now_ns);
}

size_t fair_queue_count(fair_queue *q)
{
    size_t count = 0;
    FOR_EACH_LANE (l, q)
        count += l->count;
    return count;
}
