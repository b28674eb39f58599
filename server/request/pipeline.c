#include "server/request/pipeline.h"

#include <string.h>

#include "server/request/access.h"
#include "server/request/failure.h"
#include "server/request/route.h"
#include "server/request/steps.h"

/* A smaller body or reply is part of what a connection costs. */
#define UNCOUNTED_BYTES ((size_t)8 << 10)

#define EXCHANGE_OF(pointer, member) ((exchange *)((char *)(pointer)-offsetof(exchange, member)))

static void dispatch(exchange *x);

/* From here on the budget holds the reply in place of what was claimed for making it. A stream
 * keeps its claim for the parts to come. */
static void count_reply(exchange *x)
{
    const reply *r = &x->reply;
    size_t size = r->body && r->body->size > UNCOUNTED_BYTES ? r->body->size : 0;
    if (r->has_more)
        budget_hold(&x->app->budget, &x->claim, MAX(size, x->claim.wanted), NULL);
    else if (size && r->source != SOURCE_NONE)
        budget_hold(&x->app->budget, &x->claim, 0, r->body);
    else
        budget_hold(&x->app->budget, &x->claim, size, NULL);
}

static status annotate(exchange *x)
{
    return x->route && x->route->annotate ? x->route->annotate(x) : STATUS_OK;
}

static phase complete_reply(exchange *x, status st)
{
    if (st == STATUS_OK && !x->is_counted)
        st = annotate(x);
    st = world_detach(&x->world, st, &x->problem);
    if (st != STATUS_OK)
        reply_failure(x, st);
    if (!x->reply.has_more)
        exchange_drop_work(x);
    count_reply(x);
    if (!x->is_counted && !(x->client && x->client->has_left))
        metrics_count(&x->app->metrics, x->reply.code, x->reply.source,
                      monotonic_ns() - x->started_ns);
    x->is_counted = true;
    return x->phase = PHASE_SENDING;
}

/* Ends a step that was taken on the network thread, with a reply if it failed or has one. */
static phase phase_after_step(exchange *x, status st)
{
    return st != STATUS_OK || x->phase == PHASE_SENDING ? complete_reply(x, st) : x->phase;
}

/* The leader may have moved on to a later snapshot, whose key and revision then count. */
static void share_reply(exchange *waiter, const exchange *leader)
{
    reply *r = &waiter->reply;
    r->body = blob_retain(leader->reply.body);
    r->key = leader->reply.key;
    r->revision = MAX(r->revision, leader->reply.revision);
    r->source = SOURCE_MEMORY;
}

/* Gives the exchange back to its connection, and answers its waiters with the same result. But if
 * the leader only ran out of time or lost its client, they try again by themselves. */
static void finish(exchange *x, status st)
{
    for (member *m = coalescer_end_lead(&x->app->coalescer, &x->member), *next; m; m = next) {
        exchange *waiter = EXCHANGE_OF(m, member);
        bool gets_nothing = st == STATUS_OK ? !x->reply.body : st == STATUS_BUSY;
        next = m->next;
        if (gets_nothing && !job_is_overdue(&waiter->job, monotonic_ns())) {
            dispatch(waiter);
            continue;
        }
        if (st == STATUS_OK && !gets_nothing)
            share_reply(waiter, x);
        waiter->problem = x->problem;
        complete_reply(waiter, gets_nothing ? STATUS_BUSY : st);
        waiter->wake(waiter);
    }
    complete_reply(x, st);
    x->wake(x);
}

static status run_job(job *j, work *w)
{
    exchange *x = EXCHANGE_OF(j, job);
    if (j->client && j->client->has_left)
        return STATUS_BUSY;
    return x->phase == PHASE_LOADING ? step_plan(x, true) : step_produce(x, w);
}

static void after_refresh(refresh_request *r, status st, const problem *why)
{
    exchange *x = EXCHANGE_OF(r, refresh);
    x->phase = x->after_refresh;
    if (st != STATUS_OK)
        x->problem = *why;
    else if (x->phase == PHASE_RECEIVING)
        st = step_admit(x);
    if (st == STATUS_OK)
        dispatch(x);
    else
        finish(x, st);
}

/* Goes to the next phase, by way of a refresh if what the store remembers of its world or its token
 * may be old. A write reads its world from the database, so it needs one only for a token. */
static phase refresh_before(exchange *x, phase next)
{
    if (!store_is_shared(x->app->store))
        return x->phase = next;
    const char *name = exchange_segment(x, "world"),
               *token = token_in_header(x->request.authorization);
    bool is_saved = name && !names_seed_world(name);
    bool has_token =
        token && token_has_world_prefix(token) && (is_saved || x->route->access != ACCESS_ANYONE);
    if (!has_token && (!is_saved || x->route->threads == WRITERS || next == PHASE_CONTINUING))
        return x->phase = next;

    if (has_token)
        x->token_to_refresh = token_hash_of(token);
    x->refresh = (refresh_request){is_saved ? name : NULL, has_token ? &x->token_to_refresh : NULL,
                                   after_refresh};
    x->after_refresh = next;
    return x->phase = PHASE_REFRESHING;
}

/* Its waiters planned for the same old recipe, and will each find that out. If another node changed
 * the recipe, the store goes on giving the old one until it is refreshed. */
static void plan_again(exchange *x)
{
    for (member *m = coalescer_end_lead(&x->app->coalescer, &x->member), *next; m; m = next) {
        next = m->next;
        dispatch(EXCHANGE_OF(m, member));
    }
    exchange_unplan(x);
    refresh_before(x, PHASE_LOADING);
    dispatch(x);
}

static void after_job(job *j, status st)
{
    exchange *x = EXCHANGE_OF(j, job);
    if (st == STATUS_OUTDATED && !x->is_counted)
        plan_again(x);
    else if (st != STATUS_OK || x->phase == PHASE_SENDING)
        finish(x, st);
    else
        dispatch(x);
}

static void after_wait(job *j, status st)
{
    exchange *x = EXCHANGE_OF(j, job);
    if (st != STATUS_OK) {
        finish(x, st);
    } else if (x->phase == PHASE_AWAITING_BODY_ROOM) {
        x->phase = PHASE_RECEIVING;
        x->wake(x);
    } else {
        if (x->phase == PHASE_AWAITING_CHANGE) {
            j->deadline_ns = NO_DEADLINE;
            refresh_before(x, PHASE_STARTING);
        } else {
            x->phase = PHASE_STARTING;
        }
        dispatch(x);
    }
}

/* Jobs that would only wait for each other, while holding a thread each, take turns instead: loads
 * of one recipe, and writes to one world. */
static uint64_t exclusive_name(const exchange *x)
{
    const char *name = exchange_segment(x, "world");
    if (!name && !(name = exchange_segment(x, "name")))
        name = "";
    return digest_bytes((digest){0}, name, strcspn(name, ":")).low | 1;
}

static void submit(exchange *x, thread_kind threads)
{
    x->job.done = after_job;
    x->job.exclusive = threads == GENERATORS || x->route->skips_turns ? 0 : exclusive_name(x);
    workers_submit(x->app->threads[threads], &x->job);
}

static void await_change(exchange *x)
{
    app *a = x->app;
    saved_world seen = x->world.saved.world;
    token_hash token = x->token.hash;
    bool has_world_token = x->credential == CREDENTIAL_WORLD;
    int64_t expiry_ns = access_deadline_ns(x);
    int64_t until_ns = x->job.deadline_ns = MIN(x->job.deadline_ns, expiry_ns);
    x->poll = (long_poll){&x->job, seen.history};
    if (!long_polls_add(&a->polls, &x->poll)) {
        finish(x, refuse(&x->problem, STATUS_BUSY, "too many requests wait for changes"));
        return;
    }
    /* A change, the token's end or the order to stop may have come since the snapshot, and found
     * nobody to wake. */
    if (a->is_stopping || (has_world_token && !store_token_is_valid(a->store, &token)) ||
        (seen.id && !store_watch(a->store, &seen, until_ns)))
        long_polls_wake(&a->polls, seen.history);
}

/* Passes the exchange to the owner of its phase. */
static void dispatch(exchange *x)
{
    x->job.done = after_wait;
    switch (x->phase) {
    case PHASE_LOADING:
        submit(x, LOADERS);
        break;
    case PHASE_STARTING:
    case PHASE_AWAITING_LEADER:
        x->phase = PHASE_AWAITING_LEADER;
        if (step_is_shareable(x) &&
            !coalescer_lead_or_wait(&x->app->coalescer, &x->member, step_sharing_key(x)))
            break;
        x->phase = PHASE_STARTING;
        submit(x, x->route->threads);
        break;
    case PHASE_CONTINUING:
        x->job.deadline_ns = NO_DEADLINE; /* Work that has begun is finished. */
        submit(x, x->route->threads);
        break;
    case PHASE_AWAITING_BODY_ROOM:
    case PHASE_AWAITING_ROOM:
        budget_await(&x->app->budget, &x->claim, &x->job);
        break;
    case PHASE_AWAITING_CHANGE:
        await_change(x);
        break;
    case PHASE_REFRESHING:
        store_refresh(x->app->store, &x->refresh);
        break;
    case PHASE_RECEIVING:
    case PHASE_SENDING:
        x->wake(x);
        break;
    }
}

void pipeline_defer(exchange *x, void (*wake)(exchange *x))
{
    job *j = &x->job;
    x->wake = wake;
    j->run = run_job;
    j->has_priority = x->credential == CREDENTIAL_SERVER;
    j->deadline_ns = j->has_priority
                         ? NO_DEADLINE
                         : monotonic_ns() + (int64_t)(x->app->settings->queue_timeout * 1e9);

    /* A write keeps its place in line, and is done even if its client leaves. */
    j->client = x->route->threads == WRITERS ? NULL : x->client;
    dispatch(x);
}

phase pipeline_admit(exchange *x)
{
    status st = step_route(x);
    if (st == STATUS_OK && refresh_before(x, PHASE_RECEIVING) == PHASE_RECEIVING)
        st = step_admit(x);
    return phase_after_step(x, st);
}

/* The memory that a body needs until it is answered, or 0 if it need not claim any. A player's
 * batch is parsed only once it has a writer, so while it waits it costs its bytes. */
static size_t peak_of_body(const exchange *x)
{
    const endpoint *e = x->route->endpoint;
    size_t whole = x->request.body_size ? x->request.body_size : step_body_limit(x);
    return e && e->peak_of ? e->peak_of(whole) : x->credential == CREDENTIAL_WORLD ? whole : 0;
}

phase pipeline_receive(exchange *x, const char *bytes, size_t size)
{
    buffer *body = &x->request.body;
    if (body->size + size > step_body_limit(x))
        return complete_reply(x, step_refuse_large_body(x));

    size_t peak = body->size + size > UNCOUNTED_BYTES ? peak_of_body(x) : 0;
    if (peak && !exchange_claim(x, ACCOUNT_QUERIES, peak))
        return x->phase = PHASE_AWAITING_BODY_ROOM;
    buffer_append(body, bytes, size);
    return phase_after_step(x, buffer_status(body));
}

phase pipeline_start(exchange *x)
{
    return phase_after_step(x, step_plan(x, false));
}

phase pipeline_continue(exchange *x)
{
    blob_release(x->reply.body);
    x->reply.body = NULL;
    return x->client ? refresh_before(x, PHASE_CONTINUING) : (x->phase = PHASE_CONTINUING);
}

void pipeline_refuse(exchange *x, status st)
{
    complete_reply(x, st);
}

size_t pipeline_body_limit(const exchange *x)
{
    return step_body_limit(x);
}

status pipeline_run(exchange *x, work *w)
{
    TRY(step_route(x));
    TRY(step_admit(x));
    TRY(step_plan(x, true));
    if (x->phase != PHASE_SENDING)
        TRY(pipeline_run_more(x, w));
    return annotate(x);
}

status pipeline_run_more(exchange *x, work *w)
{
    if (x->phase == PHASE_SENDING)
        pipeline_continue(x);
    do {
        work_reset(w);
        TRY(step_produce(x, w));
    } while (x->phase != PHASE_SENDING);
    return STATUS_OK;
}
