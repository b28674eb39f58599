/* core/products/route.c: a road's course between two places. */
#include "core/queries/route/route.h"

#include "core/products/formats/places_json.h"
#include "core/products/request.h"
#include "core/schema/scalar.h"

#define SHORTEST_M 1
#define LONGEST_M 50000

typedef struct {
    route_query query;
    const char *from, *to;
    route_search *search;
} route_plan;

static const field route_fields[] = {
    {FIELD(route_plan, from, TEXT), .required = true, .help = "One end, as x,z in metres"},
    {FIELD(route_plan, to, TEXT), .required = true, .help = "The other end"},
    {FIELD_AT("max_grade", route_plan, query.max_grade, NUMBER), .fallback = 0.1, .min = 0.01,
     .max = 1, .help = "The steepest rise over run; 0.1 is 1 in 10"},
    {FIELD_AT("max_earthwork", route_plan, query.max_earthwork, NUMBER), .fallback = 30, .min = 1,
     .max = 100, .help = "About the deepest cutting and the highest embankment, in metres"},
};

static const schema route_schema = {SCHEMA(route_plan, route_fields)};

static status read_end(product_request *r, const char *name, const char *text, point2 *out)
{
    TRY(pair_parse(name, text, &out->x, &out->z, r->problem));
    if (world_check_place(r->world, out->x, out->z, r->problem) == STATUS_OK)
        return STATUS_OK;
    problem_locate(r->problem, name);
    return STATUS_INVALID;
}

static status plan_route(product_request *r)
{
    route_plan *plan = PLAN_OF(r, route_plan);
    route_query *q = &plan->query;
    TRY(request_read_query(r, &route_schema, plan));
    TRY(read_end(r, "from", plan->from, &q->from));
    TRY(read_end(r, "to", plan->to, &q->to));

    double distance_m = length_2d(q->to.x - q->from.x, q->to.z - q->from.z);
    if (distance_m < SHORTEST_M || distance_m > LONGEST_M)
        return refuse(r->problem, STATUS_INVALID,
                      "from and to are %.6g m apart, but must be from %d to %d m", distance_m,
                      SHORTEST_M, LONGEST_M);
    r->compresses = true;
    r->peak_bytes = ROUTE_PEAK_BYTES;
    request_identify(r, q, sizeof *q);
    return STATUS_OK;
}

static status produce_route(product_request *r, work *w, buffer *out)
{
    route_plan *plan = PLAN_OF(r, route_plan);
    if (request_world_has_moved_on(r) || !plan->search) {
        request_release(r);
        TRY(route_begin(&plan->query, r->world, w, &r->pool, &plan->search, r->problem));
    }
    do
        TRY(route_step(plan->search, r->world, w, r->problem));
    while (plan->search->phase != ROUTE_DONE && !request_pauses(r));
    if (plan->search->phase != ROUTE_DONE)
        return STATUS_OK;

    status st = route_json_write(out, plan->search);
    request_release(r); /* Or else a slow client would hold it. */
    return st;
}

const endpoint route_endpoint = {
    {"GET", "/route", "A road's course between two places", .query = &route_schema},
    plan_route,
    produce_route,
    WORK_QUERY};
