#include "server/routes/products.h"

#include <stdio.h>

#include "core/products/rasters.h"
#include "server/meshopt/meshopt.h"

/* How long a job may hold a worker, if it can stop there. */
#define TURN_NS ((int64_t)5e6)

query_text version_query(const exchange *x)
{
    query_text query = {""};
    if (!world_is_saved(&x->world))
        snprintf(query.text, sizeof query.text, "?v=%s", world_version(&x->world, x->app).text);
    return query;
}

static bool has_had_its_turn(const product_request *r)
{
    const exchange *x = (const exchange *)((const char *)r - offsetof(exchange, product));
    return monotonic_ns() - x->step_started_ns >= TURN_NS;
}

/* A range is given as a float, but one that a step makes needs more digits. */
status annotate_product(exchange *x)
{
    const blob *body = x->reply.body;
    const product_request *r = &x->product;
    double range[2];
    if (!raster_height_range(r, body ? body->bytes : NULL, body ? body->size : 0, range))
        return STATUS_OK;
    int digits = range[0] == r->height_range.min && range[1] == r->height_range.max ? 9 : 14;
    return reply_header(x, "X-Height-Range", "%.*g, %.*g", digits, range[0], digits, range[1]);
}

static budget_account account_of(const product_request *r)
{
    return r->is_stream            ? ACCOUNT_STREAMS
           : r->kind == WORK_QUERY ? ACCOUNT_QUERIES
                                   : ACCOUNT_LARGE_MESHES;
}

status plan_product(exchange *x)
{
    product_request *r = &x->product;
    r->endpoint = x->route->endpoint;
    r->url = &x->url;
    r->world = &x->world.view;
    r->problem = &x->problem;
    r->body = &x->request.body;
    r->needs_size = x->request.needs_length;
    r->compress_mesh = meshopt_write_glb;
    r->should_pause = has_had_its_turn;
    TRY(request_plan(r));

    reply_type(x, r->media_type, r->compresses);
    if (r->has_identity)
        exchange_key(x, &r->identity, sizeof r->identity);
    x->reach = r->reach;
    x->reply.is_stream = r->is_stream;
    x->reply.stream_size = x->reply.gzip ? UNKNOWN_SIZE : r->size;
    x->job.lane = r->kind;
    if (r->peak_bytes)
        x->claim = (claim){account_of(r), r->peak_bytes};
    return STATUS_OK;
}

/* Copies the edits that a stream shows, once there is room for them. */
static status pin_edits(exchange *x)
{
    product_request *r = &x->product;
    size_t bytes;
    TRY(block_copy_measure(x->world.view.edits, r->blocks, &bytes));
    if (r->peak_bytes && !exchange_claim(x, ACCOUNT_STREAMS, r->peak_bytes + bytes)) {
        x->phase = PHASE_AWAITING_ROOM;
        return STATUS_OK;
    }
    r->needs_still_blocks = false;
    return world_pin(&x->world, r->blocks, x->app->settings->data, &x->problem);
}

/* NULL if there is only one thread. A command has no workers until it needs them, and is itself one
 * of its threads. */
static crew *crew_of(app *a)
{
    const settings *s = a->settings;
    if (!a->threads[GENERATORS] && s->threads > 1)
        a->threads[GENERATORS] = workers_create(s->threads - 1, s->simd, a->memo, &a->has_given_up);
    return a->threads[GENERATORS] ? workers_crew(a->threads[GENERATORS]) : NULL;
}

status produce_product(exchange *x, work *w, buffer *out)
{
    product_request *r = &x->product;
    if (r->needs_still_blocks && world_is_saved(&x->world))
        TRY(pin_edits(x));
    if (x->phase == PHASE_AWAITING_ROOM)
        return STATUS_OK;

    /* A query that lost its snapshot in a pause starts again on a later one, which has its own key.
     */
    if (r->progress == PROGRESS_PAUSED && r->kind == WORK_QUERY && x->reply.is_cacheable)
        TRY(exchange_stamp(x));

    query_text links = version_query(x);
    r->link_query = links.text;
    if (r->is_stream && (!world_is_saved(&x->world) || world_is_pinned(&x->world)))
        w->crew = crew_of(x->app);
    status st = request_produce(r, w, out);
    w->crew = NULL;
    r->link_query = NULL;
    TRY(st);

    if (r->progress == PROGRESS_PAUSED)
        x->phase = PHASE_CONTINUING;
    x->reply.has_more = r->progress == PROGRESS_PART;
    x->reply.stream_size = r->size;
    return STATUS_OK;
}
