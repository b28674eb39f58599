/* server/routes/history.c: what has changed in a world, and all that ever did. */
#include "server/store/history.h"
#include "server/request/route.h"

typedef struct {
    const char *cursor;
    double wait;
    batch_stamp since;
} changes_plan;

static const field changes_fields[] = {
    {FIELD(changes_plan, cursor, TEXT),
     .help = "From the world's description or the last reply; without it, from the start"},
    {FIELD(changes_plan, wait, NUMBER), .max = 60,
     .help = "Seconds to wait for a change, if there is none yet"},
};

static const schema changes_schema = {SCHEMA(changes_plan, changes_fields)};

static status plan_changes(exchange *x)
{
    changes_plan *plan = PLAN_OF(x, changes_plan);
    reply_type(x, JSON_TYPE, true);
    x->reply.cache_control = "no-store";
    TRY(exchange_query(x, &changes_schema, plan));
    plan->since.id = x->world.saved.world.history;
    return plan->cursor ? cursor_parse(plan->cursor, &plan->since, &x->problem) : STATUS_OK;
}

static status produce_changes(exchange *x, work *w, buffer *out)
{
    const changes_plan *plan = PLAN_OF(x, changes_plan);
    const snapshot *snap = &x->world.saved;
    int64_t deadline_ns = x->started_ns + (int64_t)(plan->wait * 1e9);
    (void)w;

    if (plan->since.id == snap->world.head.id &&
        plan->since.revision == snap->world.head.revision && monotonic_ns() < deadline_ns &&
        x->client && !x->app->is_stopping) {
        x->job.deadline_ns = deadline_ns;
        x->phase = PHASE_AWAITING_CHANGE;
        return STATUS_OK;
    }
    bool has_token = x->credential == CREDENTIAL_WORLD || x->credential == CREDENTIAL_SERVER;
    return history_changes(snap, plan->since, has_token, out, &x->problem);
}

static status plan_export(exchange *x)
{
    TRY(exchange_query(x, NULL, x->plan));
    if (!world_is_saved(&x->world))
        return refuse(&x->problem, STATUS_INVALID,
                      "a seed world has nothing to export: its recipe and seed are all of it");
    reply_type(x, JSON_LINES_TYPE, false);
    x->reply.is_stream = true;
    return STATUS_OK;
}

static status produce_export(exchange *x, work *w, buffer *out)
{
    export_cursor *cursor = PLAN_OF(x, export_cursor);
    (void)w;
    TRY(history_export(&x->world.saved, cursor, out));
    x->reply.stream_size = cursor->bytes;
    x->reply.has_more = cursor->next_revision <= cursor->last_revision;
    return STATUS_OK;
}

const route changes_route = {{"GET", "/v1/worlds/{world}/changes",
                              "What has changed since a cursor", .query = &changes_schema},
                             plan_changes,
                             produce_changes,
                             .lane = LANE_CHANGES,
                             .ignores_recipe = true};
const route export_route = {{"GET", "/v1/worlds/{world}/export",
                             "A saved world as JSON Lines, for terraind import",
                             .media_type = JSON_LINES_TYPE},
                            plan_export,
                            produce_export,
                            .lane = WORK_REGION,
                            .ignores_recipe = true,
                            .access = ACCESS_SEED};
