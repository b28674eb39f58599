#include "server/request/steps.h"

#include <string.h>

#include "server/request/access.h"
#include "server/request/caching.h"
#include "server/request/route.h"

#define GZIP_MIN_SIZE 512
#define LEAST_SAVING 10 /* One part in so many. */
#define USUAL_BODY_BYTES ((size_t)8 << 20)

size_t step_body_limit(const exchange *x)
{
    return x->route->max_body_bytes   ? x->route->max_body_bytes
           : x->route->signature.body ? USUAL_BODY_BYTES
                                      : 0;
}

status step_refuse_large_body(exchange *x)
{
    return refuse(&x->problem, STATUS_TOO_LARGE,
                  "the body is larger than the %zu bytes that are allowed here",
                  step_body_limit(x));
}

/* A client that takes us for a proxy sends the whole URL (RFC 9112, 3.2.2). */
static const char *skip_origin(const char *raw)
{
    size_t scheme = !strncasecmp(raw, "http://", 7) ? 7 : !strncasecmp(raw, "https://", 8) ? 8 : 0;
    return scheme ? raw + scheme + strcspn(raw + scheme, "/?") : raw;
}

status step_route(exchange *x)
{
    x->started_ns = monotonic_ns();
    x->reply = (reply){200, .revision = NO_REVISION};
    const char *path = skip_origin(x->request.target);
    if (path == x->request.target && path[0] != '/')
        return refuse(&x->problem, STATUS_INVALID, "the path must start with /");
    TRY(url_parse(&x->url, path, &x->problem));
    TRY(route_find(x));
    caching_take_parameters(x);

    x->job.lane = x->route->lane;
    return STATUS_OK;
}

status step_admit(exchange *x)
{
    TRY(access_admit(x));
    return x->request.body_size > step_body_limit(x) ? step_refuse_large_body(x) : STATUS_OK;
}

static bool is_stored(const reply *r)
{
    return r->has_key && !r->is_stream;
}

bool step_is_shareable(const exchange *x)
{
    return is_stored(&x->reply) && x->reply.code != 304;
}

/* A request with the server's token must not wait behind one without. */
digest step_sharing_key(const exchange *x)
{
    return (digest){x->reply.key.high ^ x->job.has_priority, x->reply.key.low};
}

/* A 304 looks in the caches too, since it is a use, and since it must state the true length. */
static bool found_in_memory(exchange *x)
{
    reply *r = &x->reply;
    r->code = caching_client_has_it(x) ? 304 : 200;
    if (r->is_stream)
        return r->code == 304;
    if (!(r->body = memory_cache_get(x->app->memory, r->key)))
        return r->code == 304 && !(x->client && x->app->disk);
    if (x->app->disk)
        disk_cache_touch(x->app->disk, r->key);
    r->source = SOURCE_MEMORY;
    return true;
}

static bool found_on_disk(exchange *x)
{
    reply *r = &x->reply;
    if (!x->app->disk || !(r->body = disk_cache_get(x->app->disk, r->key)))
        return r->code == 304;
    memory_cache_put(x->app->memory, r->key, r->body);
    r->source = SOURCE_DISK;
    return true;
}

static status move_to(exchange *x, phase next)
{
    x->phase = next;
    return STATUS_OK;
}

status step_plan(exchange *x, bool may_wait)
{
    const char *name = x->route->threads == WRITERS ? NULL : exchange_segment(x, "world");
    status st = name ? world_open(&x->world, x->app, name, may_wait, &x->problem) : STATUS_OK;
    if (st == STATUS_WOULD_BLOCK)
        return move_to(x, PHASE_LOADING);
    TRY(st);
    TRY(x->route->plan(x));
    caching_choose_policy(x);

    if (!x->route->produce || x->reply.body)
        return move_to(x, PHASE_SENDING);
    if (x->reply.is_cacheable && exchange_stamp(x) == STATUS_OK && found_in_memory(x))
        return move_to(x, PHASE_SENDING);
    return move_to(x, PHASE_STARTING);
}

/* A stream goes on as it began. Any other reply stays plain unless gzip saves enough. */
static status compress_into_reply(exchange *x, work *w, buffer *plain)
{
    reply *r = &x->reply;
    bool is_part = r->has_more || r->packed.size > 0;
    if (!r->gzip || (!is_part && plain->size < GZIP_MIN_SIZE))
        return reply_body(x, plain, BODY_PLAIN);

    buffer packed = {0};
    scratch_restore(w, 0);
    status st = gzip_append(&packed, w, &r->packed, plain, !r->has_more);
    if (st == STATUS_OK && (is_part || packed.size < plain->size - plain->size / LEAST_SAVING)) {
        r->stream_size = is_part ? UNKNOWN_SIZE : (int64_t)packed.size;
        st = reply_body(x, &packed, BODY_GZIP);
    } else if (st == STATUS_OK) {
        st = reply_body(x, plain, BODY_PLAIN);
    }
    buffer_release(&packed);
    return st;
}

static void store_in_caches(exchange *x)
{
    reply *r = &x->reply;
    r->source = SOURCE_MISS;
    x->app->metrics.generated++;
    memory_cache_put(x->app->memory, r->key, r->body);
    if (x->app->disk)
        disk_cache_put(x->app->disk, r->key, r->body);
}

/* The reply is ready unless the route sets another phase. */
static status call_route(exchange *x, work *w)
{
    x->phase = PHASE_SENDING;
    x->step_started_ns = monotonic_ns();
    TRY(work_spend(w, 0)); /* The server may have given up. */
    status st = x->route->produce(x, w, &x->output);
    if (st != STATUS_OK || x->phase != PHASE_SENDING)
        return st;

    TRY(compress_into_reply(x, w, &x->output));
    buffer_release(&x->output);
    if (is_stored(&x->reply))
        store_in_caches(x);
    return STATUS_OK;
}

/* The key is made again, so that it and the bytes come from one snapshot. And an equal request may
 * have been answered while this one was in the queue. */
static status start(exchange *x, work *w)
{
    if (x->reply.is_cacheable) {
        TRY(exchange_stamp(x));
        if (found_in_memory(x))
            return move_to(x, PHASE_SENDING);
    }
    if (x->wake && step_is_shareable(x) &&
        !coalescer_lead(&x->app->coalescer, &x->member, step_sharing_key(x)))
        return move_to(x, PHASE_AWAITING_LEADER);
    if (!exchange_claim(x, x->claim.account, x->claim.wanted))
        return move_to(x, PHASE_AWAITING_ROOM);
    if (is_stored(&x->reply) && found_on_disk(x))
        return move_to(x, PHASE_SENDING);
    return call_route(x, w);
}

/* A token may have been deleted or have expired while the request waited. That is not checked for a
 * cacheable reply, which anyone may read, and whose waiters would share the refusal. */
status step_produce(exchange *x, work *w)
{
    status st = x->reply.is_cacheable ? STATUS_OK : access_confirm(x);
    if (st == STATUS_OK)
        st = world_attach(&x->world, &x->problem);
    if (st == STATUS_OK && world_is_outdated(&x->world) && !x->route->ignores_recipe)
        st = STATUS_OUTDATED;
    if (x->world.loaded)
        x->reply.revision = x->world.saved.world.head.revision;
    if (st == STATUS_OK)
        st = x->phase == PHASE_STARTING ? start(x, w) : call_route(x, w);
    if (st != STATUS_OK || x->phase != PHASE_CONTINUING)
        return world_detach(&x->world, st, &x->problem);
    world_pause(&x->world);
    return STATUS_OK;
}
