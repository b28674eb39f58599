/* server/jobs/budget.h: the memory for bodies and replies on their way. Thread-safe.
 *
 * A request claims all that it will need before it begins, and waits if there is no room, so no
 * request is left half done for want of memory. Each kind of heavy request has an account of its
 * own, so it can delay only others of its kind. What already exists, such as a cached reply, is
 * counted but never waits. */
#pragma once
#include <pthread.h>

#include "cache/blob.h"
#include "server/jobs/job.h"

typedef enum {
    ACCOUNT_SMALL, /* Claims nothing beforehand, and may use what the others leave. */
    ACCOUNT_LARGE_MESHES,
    ACCOUNT_QUERIES,
    ACCOUNT_STREAMS,
    ACCOUNT_COUNT
} budget_account;

/* What one request has of the budget. Set the first two members, and zero the rest. */
typedef struct claim {
    budget_account account;
    size_t wanted;

    size_t held;
    blob *shared;
    job *waiter;
    TAILQ_ENTRY(claim) link;
} claim;

typedef struct {
    size_t max_bytes;
    pthread_mutex_t lock; /* Guards the rest, and the `senders` of every blob. */
    size_t held[ACCOUNT_COUNT];
    TAILQ_HEAD(claim_list, claim) waiting; /* The smallest first. */
} budget;

void budget_init(budget *b, size_t max_bytes);
void budget_release(budget *b);

/* Takes what the claim wants, if it has not yet. False if there is no room. */
bool budget_try(budget *b, claim *c);

/* The same, by waiting. The job's `done` gets STATUS_OK, or STATUS_BUSY once it is overdue. */
void budget_await(budget *b, claim *c, job *j);

/* Makes the claim hold just this, room or no room. `shared`, which may be NULL, is counted once
 * however many claims hold it. They must all be of one account. */
void budget_hold(budget *b, claim *c, size_t bytes, blob *shared);

void budget_sweep(budget *b, int64_t now_ns);

typedef struct {
    size_t bytes, waiting;
    bool is_short[ACCOUNT_COUNT]; /* A claim waits for this account. */
} budget_stats;

budget_stats budget_measure(budget *b);
