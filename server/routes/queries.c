/* server/routes/queries.c: points and rays. */
#include "core/formats/answers_json.h"
#include "server/routes/route.h"

#define MAX_POINTS 100000
#define MAX_RAYS 10000
#define MAX_RAY_LENGTH_M 100000

#define COORDINATE .min = -1e13, .max = 1e13

typedef struct {
    LIST(place_m) points;
} points_body;

typedef struct {
    LIST(ray) rays;
} rays_body;

static const field point_fields[] = {
    {FIELD(place_m, x, NUMBER), .required = true, COORDINATE, .help = "Metres east"},
    {FIELD(place_m, z, NUMBER), .required = true, COORDINATE, .help = "Metres south"},
};

static const field coordinate = {ITEM(double, NUMBER), COORDINATE};
static const field place_item = {ITEM(place_m, TUPLE), .item = &coordinate, .required = true};

static const field points_fields[] = {
    {FIELD(points_body, points, LIST), .required = true, .item = &place_item, .max = MAX_POINTS,
     .help = "Places as [x, z], in metres"},
};

static const field ray_fields[] = {
    {FIELD(ray, origin, TUPLE), .required = true, .item = &coordinate, .help = "In metres"},
    {FIELD(ray, direction, TUPLE), .required = true, .item = &coordinate, .help = "Of any length"},
    {FIELD(ray, max_distance, NUMBER), .fallback = 10000, .max = MAX_RAY_LENGTH_M,
     .help = "In metres"},
};

static status finish_ray(void *value, builder *b)
{
    ray *r = value;
    if (vec3_dot(r->direction, r->direction) < 1e-200)
        return refuse(b->problem, STATUS_INVALID,
                      "direction is [0, 0, 0], but must point somewhere");
    r->direction = vec3_unit(r->direction);
    return STATUS_OK;
}

static const schema ray_schema = {SCHEMA(ray, ray_fields), .finish = finish_ray};
static const field ray_item = {ITEM(ray, OBJECT), .schema = &ray_schema};

static const field rays_fields[] = {
    {FIELD(rays_body, rays, LIST), .required = true, .item = &ray_item, .max = MAX_RAYS,
     .help = "The rays"},
};

static const schema point_schema = {SCHEMA(place_m, point_fields)};
static const schema points_schema = {SCHEMA(points_body, points_fields)};
static const schema rays_schema = {SCHEMA(rays_body, rays_fields)};

static status plan_point(exchange *x)
{
    place_m *place = PLAN_OF(x, place_m);
    reply_type(x, JSON_TYPE, false);
    TRY(exchange_query(x, &point_schema, place));
    return world_check_place(&x->world.view, place->x, place->z, &x->problem);
}

static status produce_point(exchange *x, work *w, buffer *out)
{
    ground_point point;
    TRY(points_query(&x->world.view, w, PLAN_OF(x, place_m), 1, &point));
    point_json_write(out, &point);
    buffer_text(out, "\n");
    return buffer_status(out);
}

static status check_item(exchange *x, const char *list, size_t index, double east, double south)
{
    if (world_check_place(&x->world.view, east, south, &x->problem) == STATUS_OK)
        return STATUS_OK;
    problem_locate_item(&x->problem, list, index);
    return STATUS_INVALID;
}

/* A query is answered over several turns. */
typedef struct {
    bool is_read;
    int64_t batch_id; /* Of the revision that the answers so far are of. */
    point_batch points;
    rays_body rays;
    size_t rays_done;
    ray_trace trace; /* Of the next ray. */
} query_plan;

/* Between turns the snapshot may have had to go, and all the answers must be of one revision. */
static bool world_has_moved_on(exchange *x)
{
    query_plan *plan = PLAN_OF(x, query_plan);
    int64_t earlier = plan->batch_id;
    plan->batch_id = x->world.saved.world.head.id;
    return plan->batch_id != earlier;
}

static status read_points(exchange *x, point_batch *batch)
{
    points_body body = {0};
    TRY(exchange_body(x, &points_schema, &body));
    size_t count = body.points.count;
    for (size_t k = 0; k < count; k++)
        TRY(check_item(x, "points", k, body.points.items[k].x, body.points.items[k].z));

    *batch = (point_batch){body.points.items, count,
                           pool_alloc(&x->work_pool, count * sizeof *batch->answers),
                           pool_alloc(&x->work_pool, count * sizeof *batch->sorted)};
    if (!batch->answers || !batch->sorted)
        return STATUS_NO_MEMORY;
    points_begin(batch, &x->world.view);
    return STATUS_OK;
}

static status produce_points(exchange *x, work *w, buffer *out)
{
    query_plan *plan = PLAN_OF(x, query_plan);
    point_batch *batch = &plan->points;
    if (!plan->is_read)
        TRY(read_points(x, batch));
    plan->is_read = true;
    if (world_has_moved_on(x))
        batch->done = 0;

    while (batch->done < batch->count) {
        TRY(points_answer_some(batch, &x->world.view, w));
        if (batch->done < batch->count && exchange_yields(x))
            return STATUS_OK;
    }
    buffer_text(out, "{\"points\":[");
    for (size_t k = 0; k < batch->count; k++) {
        buffer_text(out, k ? "," : "");
        point_json_write(out, &batch->answers[k]);
    }
    buffer_text(out, "]}\n");
    return buffer_status(out);
}

static status produce_hits(exchange *x, work *w, buffer *out)
{
    query_plan *plan = PLAN_OF(x, query_plan);
    if (!plan->is_read)
        TRY(exchange_body(x, &rays_schema, &plan->rays));
    plan->is_read = true;
    if (world_has_moved_on(x) || out->size == 0) {
        plan->rays_done = out->size = 0;
        plan->trace.is_under_way = false;
        buffer_text(out, "{\"hits\":[");
    }

    for (size_t count = plan->rays.rays.count; plan->rays_done < count;) {
        size_t k = plan->rays_done;
        const ray *r = &plan->rays.rays.items[k];
        if (!plan->trace.is_under_way) {
            TRY(check_item(x, "rays", k, r->origin.x, r->origin.z));
            plan->trace = ray_trace_begin(&x->world.view, r);
        }
        TRY(ray_trace_step(&plan->trace, &x->world.view, w));
        if (!plan->trace.is_under_way) {
            buffer_text(out, plan->rays_done++ ? "," : "");
            hit_json_write(out, r, &plan->trace.hit);
        }
        if (plan->rays_done < count && exchange_yields(x))
            return STATUS_OK;
    }
    buffer_text(out, "]}\n");
    return buffer_status(out);
}

/* A place takes at least 6 bytes of the body, and about 200 while it is answered. */
static size_t claim_for_points(size_t body_bytes)
{
    return body_bytes + 200 * MIN(body_bytes / 6, MAX_POINTS);
}

static size_t claim_for_rays(size_t body_bytes)
{
    return body_bytes + 200 * MIN(body_bytes / 36, MAX_RAYS);
}

const route point_route = {
    "GET",         "/v1/worlds/{world}/point", "The ground at one place", plan_point,
    produce_point, .query = &point_schema};
const route points_route = {"POST",
                            "/v1/worlds/{world}/points",
                            "The ground at many places",
                            plan_json,
                            produce_points,
                            .body = &points_schema,
                            .claim_for_body = claim_for_points,
                            .lane = LANE_QUERY};
const route raycasts_route = {"POST",
                              "/v1/worlds/{world}/raycasts",
                              "Where rays meet the ground",
                              plan_json,
                              produce_hits,
                              .body = &rays_schema,
                              .claim_for_body = claim_for_rays,
                              .lane = LANE_QUERY};
