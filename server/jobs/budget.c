#include "server/jobs/budget.h"

void budget_init(budget *b, size_t max_bytes)
{
    *b = (budget){max_bytes, .lock = PTHREAD_MUTEX_INITIALIZER};
    TAILQ_INIT(&b->waiting);
}

void budget_release(budget *b)
{
    pthread_mutex_destroy(&b->lock);
}

static size_t total_held(const budget *b)
{
    size_t total = 0;
    for (int account = 0; account < ACCOUNT_COUNT; account++)
        total += b->held[account];
    return total;
}

/* A claim that is larger than its account still gets its turn, alone. */
static bool grant(budget *b, claim *c)
{
    size_t held = b->held[c->account];
    if (held > 0 && held + c->wanted > b->max_bytes / ACCOUNT_COUNT &&
        (c->account != ACCOUNT_SMALL || total_held(b) > b->max_bytes))
        return false;
    b->held[c->account] += c->wanted;
    c->held = c->wanted;
    return true;
}

/* Releases the lock, and gives back with `st` the jobs whose wait is over: for STATUS_OK those that
 * there is room for now, and for STATUS_BUSY those that are overdue. */
static void unlock_and_end_waits(budget *b, status st, int64_t now_ns)
{
    job_list ended = TAILQ_HEAD_INITIALIZER(ended);
    for (claim *c = TAILQ_FIRST(&b->waiting), *next; c; c = next) {
        next = TAILQ_NEXT(c, link);
        if (st == STATUS_OK ? !grant(b, c) : !job_is_overdue(c->waiter, now_ns))
            continue;
        TAILQ_REMOVE(&b->waiting, c, link);
        TAILQ_INSERT_TAIL(&ended, c->waiter, link);
    }
    pthread_mutex_unlock(&b->lock);
    jobs_give_back(&ended, st);
}

bool budget_try(budget *b, claim *c)
{
    if (c->held)
        return true;
    pthread_mutex_lock(&b->lock);
    bool granted = grant(b, c);
    pthread_mutex_unlock(&b->lock);
    return granted;
}

void budget_await(budget *b, claim *c, job *j)
{
    c->waiter = j;
    pthread_mutex_lock(&b->lock);
    claim *before = TAILQ_LAST(&b->waiting, claim_list);
    while (before && before->wanted > c->wanted)
        before = TAILQ_PREV(before, claim_list, link);
    if (before)
        TAILQ_INSERT_AFTER(&b->waiting, before, c, link);
    else
        TAILQ_INSERT_HEAD(&b->waiting, c, link);
    unlock_and_end_waits(b, STATUS_OK, 0);
}

void budget_hold(budget *b, claim *c, size_t bytes, blob *shared)
{
    blob *earlier = c->shared;
    if (bytes == c->held && shared == earlier)
        return;

    pthread_mutex_lock(&b->lock);
    size_t *held = &b->held[c->account], before = *held;
    *held += bytes + (shared && shared->senders++ == 0 ? shared->size : 0);
    *held -= c->held + (earlier && --earlier->senders == 0 ? earlier->size : 0);
    c->held = bytes;
    c->shared = shared ? blob_retain(shared) : NULL;
    if (*held < before)
        unlock_and_end_waits(b, STATUS_OK, 0);
    else
        pthread_mutex_unlock(&b->lock);
    blob_release(earlier);
}

void budget_sweep(budget *b, int64_t now_ns)
{
    pthread_mutex_lock(&b->lock);
    unlock_and_end_waits(b, STATUS_BUSY, now_ns);
}

budget_stats budget_measure(budget *b)
{
    pthread_mutex_lock(&b->lock);
    budget_stats stats = {total_held(b)};
    for (const claim *c = TAILQ_FIRST(&b->waiting); c; c = TAILQ_NEXT(c, link)) {
        stats.waiting++;
        stats.is_short[c->account] = true;
    }
    pthread_mutex_unlock(&b->lock);
    return stats;
}
