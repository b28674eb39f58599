#include "server/pipeline.h"

#include <string.h>

#include "core/formats/deflate.h"
#include "server/failure.h"
#include "server/routes/route.h"
#include "server/token.h"

#define GZIP_MIN_SIZE 512
#define USUAL_BODY_BYTES ((size_t)8 << 20)

#define EXCHANGE_OF(pointer, member) ((exchange *)((char *)(pointer)-offsetof(exchange, member)))

static bool client_has_it(const exchange *x)
{
    const char *held = x->request.if_none_match;
    if (!held)
        return false;
    char tag[DIGEST_TEXT_SIZE];
    digest_print((digest){x->reply.key.high, x->reply.key.low}, tag);
    return strstr(held, tag) || strcmp(held, "*") == 0;
}

static bool is_stored(const reply *r)
{
    return r->has_key && !r->is_stream;
}

static bool found_in_memory(exchange *x)
{
    reply *r = &x->reply;
    if (!is_stored(r) || !(r->body = memory_cache_get(x->app->memory, r->key)))
        return false;
    if (x->app->disk)
        disk_cache_touch(x->app->disk, r->key);
    r->source = SOURCE_MEMORY;
    return true;
}

static bool found_on_disk(exchange *x)
{
    reply *r = &x->reply;
    if (!x->app->disk || !(r->body = disk_cache_get(x->app->disk, r->key)))
        return false;
    memory_cache_put(x->app->memory, r->key, r->body);
    r->source = SOURCE_DISK;
    return true;
}

/* STATUS_OK if that settles the reply, and STATUS_WOULD_BLOCK if a worker must go on.
 *
 * For a saved world the worker plans again, so that key and bytes come from one snapshot. */
static status plan(exchange *x, bool may_wait)
{
    const char *world_name = x->route->writes_world ? NULL : exchange_segment(x, "world");
    if (world_name) {
        world_close(&x->world);
        memset(x->plan, 0, sizeof x->plan);
        TRY(world_open(&x->world, x->app, world_name, may_wait, &x->problem));
    }
    TRY(x->route->plan(x));
    if (world_name && x->reply.has_key)
        TRY(exchange_stamp(x));
    if (x->reply.is_stream && !in_flight_take_stream(&x->app->in_flight, &x->share))
        return STATUS_BUSY;
    x->planned = true;

    if (!x->route->produce || x->reply.body)
        return STATUS_OK;
    if (!x->reply.has_key)
        return STATUS_WOULD_BLOCK;

    /* A 304 looks in memory too, as it is a use, and as that gives it its true Content-Length. One
     * that leads others must get the bytes for them. */
    if (!x->leads && client_has_it(x))
        x->reply.code = 304;
    return found_in_memory(x) || x->reply.code == 304 ? STATUS_OK : STATUS_WOULD_BLOCK;
}

static status make_body(exchange *x, work *w)
{
    buffer plain = {0}, packed = {0};
    w->budget = x->budget;
    status st = work_spend(w, 0); /* The server may have given up. */
    if (st == STATUS_OK)
        st = x->route->produce(x, w, &plain);
    x->budget = w->budget;

    if (st == STATUS_OK && x->reply.gzip && plain.size >= GZIP_MIN_SIZE) {
        scratch_release(w, 0);
        st = deflate_append(&packed, w, plain.bytes, plain.size, DEFLATE_GZIP);
    }
    if (st == STATUS_OK && packed.size && packed.size < plain.size)
        st = reply_body(x, &packed, BODY_GZIP);
    else if (st == STATUS_OK)
        st = reply_body(x, &plain, BODY_PLAIN);

    buffer_release(&plain);
    buffer_release(&packed);
    return st;
}

static status produce(exchange *x, work *w)
{
    reply *r = &x->reply;

    /* Memory again, as an equal request may have landed while this one was in the queue. */
    if (is_stored(r) && (found_in_memory(x) || found_on_disk(x)))
        return STATUS_OK;
    TRY(make_body(x, w));
    if (is_stored(r)) {
        r->source = SOURCE_MISS;
        x->app->metrics.generated++;
        memory_cache_put(x->app->memory, r->key, r->body);
        if (x->app->disk)
            disk_cache_put(x->app->disk, r->key, r->body);
    }
    return STATUS_OK;
}

static void conclude(exchange *x, status st)
{
    /* A stream that has begun must go on, and whoever has the token may fetch a large recipe. */
    bool must = x->concluded || x->is_authorized;
    if (!in_flight_take_reply(&x->app->in_flight, &x->share, st == STATUS_OK ? x->reply.body : NULL,
                              must))
        st = STATUS_BUSY;
    if (x->world.saved.db && (st != STATUS_OK || !x->reply.has_more))
        world_detach(&x->world, st, &x->problem);
    if (st != STATUS_OK)
        reply_failure(x, st);
    if (!x->concluded)
        metrics_count(&x->app->metrics, x->reply.code, x->reply.source,
                      monotonic_ns() - x->started_ns);
    x->concluded = true;
}

/* Gives back the exchange, and those that followed it. */
static void hand_back(exchange *x, status st)
{
    passenger *next = x->leads ? flights_land(&x->app->flights, &x->passenger) : NULL;
    while (next) {
        exchange *follower = EXCHANGE_OF(next, passenger);
        next = next->next;
        if (st == STATUS_OK) {
            follower->reply = x->reply;
            follower->reply.body = blob_retain(x->reply.body);
            follower->reply.source = SOURCE_MEMORY;
        }
        follower->problem = x->problem;
        conclude(follower, st);
        follower->wake(follower);
    }
    conclude(x, st);
    x->wake(x);
}

/* If so, the exchange is no longer the caller's. */
static bool follows_another(exchange *x)
{
    if (!x->planned || !is_stored(&x->reply) || x->leads)
        return false;

    /* A follower needs no snapshot, and by then it is too late to reach into it. */
    store *saved_worlds = x->app->store;
    snapshot held = x->world.saved;
    x->world.saved.db = NULL;
    if (!flights_board(&x->app->flights, &x->passenger, x->reply.key)) {
        snapshot_detach(&held, saved_worlds, STATUS_OK, &(problem){0});
        return true;
    }
    x->world.saved = held;
    x->leads = true;
    return false;
}

/* It runs again when its world changes, or at its deadline. On success it is no longer the
 * caller's. */
static status wait_for_change(exchange *x)
{
    app *a = x->app;
    saved_world seen = x->world.saved.world, now;
    world_detach(&x->world, STATUS_OK, &x->problem);
    x->waiter.job = &x->job;
    x->waiter.history = seen.history;
    TRY(waiters_add(a->waiters, &x->waiter));

    /* A change may have come since the snapshot, and found nobody to wake. */
    if (seen.id &&
        (!catalog_find(a->store->catalog, seen.name, &now) || now.head.id != seen.head.id))
        waiters_wake(a->waiters, seen.history);
    return STATUS_OK;
}

static void run_job(job *j, work *w)
{
    exchange *x = EXCHANGE_OF(j, job);
    status st = x->planned && world_is_readable(&x->world) ? STATUS_WOULD_BLOCK : plan(x, true);
    if (st == STATUS_WOULD_BLOCK) {
        if (follows_another(x))
            return;
        st = produce(x, w);
    }
    if (st == STATUS_WOULD_BLOCK && (st = wait_for_change(x)) == STATUS_OK)
        return;
    if (st == STATUS_OK && x->reply.has_more && x->reply.body->size == 0) {
        /* A step that wrote nothing yet. Other jobs go first. */
        st = x->app->stopping ? STATUS_BUSY : workers_submit(x->app->workers, j, QUEUE_ONGOING);
        if (st == STATUS_OK)
            return;
    }
    hand_back(x, st);
}

size_t pipeline_body_limit(const exchange *x)
{
    return x->route->max_body_bytes ? x->route->max_body_bytes
           : x->route->body         ? USUAL_BODY_BYTES
                                    : 0;
}

void pipeline_refuse(exchange *x, status st)
{
    if (st == STATUS_TOO_LARGE)
        refuse(&x->problem, st, "the body is larger than the %zu bytes that are allowed here",
               pipeline_body_limit(x));
    conclude(x, st);
}

static status admit(exchange *x)
{
    x->started_ns = monotonic_ns();
    x->budget = WORK_BUDGET;
    x->reply = (reply){200, .cache_control = "no-store"};
    TRY(target_parse(&x->target, x->request.target, &x->problem));
    TRY(route_find(x));
    x->is_authorized =
        x->app->trusts_all ||
        (x->request.authorization && token_matches(x->app->token, x->request.authorization));
    if (x->route->needs_token && !x->is_authorized)
        return STATUS_UNAUTHORIZED;
    return x->request.body_size > pipeline_body_limit(x) ? STATUS_TOO_LARGE : STATUS_OK;
}

bool pipeline_admit(exchange *x)
{
    status st = admit(x);
    if (st != STATUS_OK)
        pipeline_refuse(x, st);
    return st == STATUS_OK;
}

bool pipeline_receive(exchange *x, const char *bytes, size_t size)
{
    buffer *body = &x->request.body;
    status st = STATUS_TOO_LARGE;
    if (body->size + size <= pipeline_body_limit(x))
        st = in_flight_take_body(&x->app->in_flight, &x->share, size, x->is_authorized)
                 ? STATUS_OK
                 : STATUS_BUSY;
    if (st == STATUS_OK)
        buffer_append(body, bytes, size);
    if (st == STATUS_OK && !body->failed)
        return true;

    buffer_release(body);
    pipeline_refuse(x, st == STATUS_OK ? STATUS_NO_MEMORY : st);
    return false;
}

bool pipeline_start(exchange *x)
{
    status st = plan(x, false);
    if (st != STATUS_WOULD_BLOCK)
        conclude(x, st);
    return st != STATUS_WOULD_BLOCK;
}

void pipeline_defer(exchange *x, void (*wake)(exchange *x))
{
    queue_rule rule = x->concluded ? QUEUE_ONGOING : QUEUE_NEW;
    x->wake = wake;
    x->job = (job){run_job, .lane = x->route->lane};
    if (!follows_another(x) && workers_submit(x->app->workers, &x->job, rule) != STATUS_OK)
        hand_back(x, STATUS_BUSY);
}

status pipeline_run(exchange *x, work *w)
{
    TRY(admit(x));
    status st = plan(x, true);
    return st == STATUS_WOULD_BLOCK ? pipeline_run_more(x, w) : st;
}

status pipeline_run_more(exchange *x, work *w)
{
    work_reset(w);
    status st = produce(x, w);
    if (st != STATUS_OK)
        world_detach(&x->world, st, &x->problem);
    return st;
}
