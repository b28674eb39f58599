/* core/products/queries.c: points and rays. */
#include "core/products/formats/answers_json.h"
#include "core/products/request.h"

#define MAX_POINTS 100000
#define MAX_RAYS 10000

typedef struct {
    LIST(point2) points;
} points_body;

typedef struct {
    LIST(ray) rays;
} rays_body;

static const field point_fields[] = {
    {FIELD(point2, x, NUMBER), .required = true, COORDINATE, .help = "Metres east"},
    {FIELD(point2, z, NUMBER), .required = true, COORDINATE, .help = "Metres south"},
};

static const field coordinate = {ITEM(double, NUMBER), COORDINATE};
static const field place_item = {ITEM(point2, TUPLE), .item = &coordinate, .required = true};

static const field points_fields[] = {
    {FIELD(points_body, points, LIST), .required = true, .item = &place_item, .max = MAX_POINTS,
     .help = "Places as [x, z], in metres"},
};

static const field ray_fields[] = {
    {FIELD(ray, origin, TUPLE), .required = true, .item = &coordinate, .help = "In metres"},
    {FIELD(ray, direction, TUPLE), .required = true, .item = &coordinate, .help = "Of any length"},
    {FIELD(ray, max_distance, NUMBER), .fallback = USUAL_RAY_LENGTH_M, .max = MAX_RAY_LENGTH_M,
     .help = "In metres"},
};

static status finish_ray(void *value, builder *b)
{
    return ray_prepare(value, b->problem);
}

static const schema ray_schema = {SCHEMA(ray, ray_fields), .finish = finish_ray};
static const field ray_item = {ITEM(ray, OBJECT), .schema = &ray_schema};

static const field rays_fields[] = {
    {FIELD(rays_body, rays, LIST), .required = true, .item = &ray_item, .max = MAX_RAYS,
     .help = "The rays"},
};

static const schema point_schema = {SCHEMA(point2, point_fields)};
static const schema points_schema = {SCHEMA(points_body, points_fields)};
static const schema rays_schema = {SCHEMA(rays_body, rays_fields)};

static status plan_point(product_request *r)
{
    point2 *place = PLAN_OF(r, point2);
    TRY(request_read_query(r, &point_schema, place));
    return world_check_place(r->world, place->x, place->z, r->problem);
}

static status produce_point(product_request *r, work *w, buffer *out)
{
    ground_point point;
    TRY(points_query(r->world, w, PLAN_OF(r, point2), 1, &point));
    point_json_write(out, r->world->recipe, &point);
    buffer_text(out, "\n");
    return buffer_status(out);
}

static status check_item(product_request *r, const char *list, size_t index, double east,
                         double south)
{
    if (world_check_place(r->world, east, south, r->problem) == STATUS_OK)
        return STATUS_OK;
    problem_locate_item(r->problem, list, index);
    return STATUS_INVALID;
}

/* A query is answered over several turns. */
typedef struct {
    bool is_read;
    point_batch points;
    rays_body rays;
    size_t rays_done;
    ray_trace trace; /* Of the next ray. */
} query_plan;

static status read_points(product_request *r, point_batch *batch)
{
    points_body body = {0};
    TRY(request_read_body(r, &points_schema, &body));
    size_t count = body.points.count;
    for (size_t k = 0; k < count; k++)
        TRY(check_item(r, "points", k, body.points.items[k].x, body.points.items[k].z));

    *batch = (point_batch){body.points.items, count,
                           pool_alloc(&r->pool, count * sizeof *batch->answers),
                           pool_alloc(&r->pool, count * sizeof *batch->sorted)};
    if (!batch->answers || !batch->sorted)
        return STATUS_NO_MEMORY;
    points_begin(batch, r->world);
    return STATUS_OK;
}

static status produce_points(product_request *r, work *w, buffer *out)
{
    query_plan *plan = PLAN_OF(r, query_plan);
    point_batch *batch = &plan->points;
    if (!plan->is_read)
        TRY(read_points(r, batch));
    plan->is_read = true;
    if (request_world_has_moved_on(r))
        batch->done = 0;

    while (batch->done < batch->count) {
        TRY(points_answer_some(batch, r->world, w));
        if (batch->done < batch->count && request_pauses(r))
            return STATUS_OK;
    }
    buffer_text(out, "{\"points\":[");
    for (size_t k = 0; k < batch->count; k++) {
        buffer_text(out, k ? "," : "");
        point_json_write(out, r->world->recipe, &batch->answers[k]);
    }
    buffer_text(out, "]}\n");
    return buffer_status(out);
}

static status produce_hits(product_request *r, work *w, buffer *out)
{
    query_plan *plan = PLAN_OF(r, query_plan);
    if (!plan->is_read)
        TRY(request_read_body(r, &rays_schema, &plan->rays));
    plan->is_read = true;
    if (request_world_has_moved_on(r) || out->size == 0) {
        plan->rays_done = out->size = 0;
        plan->trace.is_under_way = false;
        buffer_text(out, "{\"hits\":[");
    }

    for (size_t count = plan->rays.rays.count; plan->rays_done < count;) {
        size_t k = plan->rays_done;
        const ray *next = &plan->rays.rays.items[k];
        if (!plan->trace.is_under_way) {
            TRY(check_item(r, "rays", k, next->origin.x, next->origin.z));
            plan->trace = ray_trace_begin(r->world, next);
        }
        TRY(ray_trace_step(&plan->trace, r->world, w));
        if (!plan->trace.is_under_way) {
            buffer_text(out, plan->rays_done++ ? "," : "");
            hit_json_write(out, next, &plan->trace.hit);
        }
        if (plan->rays_done < count && request_pauses(r))
            return STATUS_OK;
    }
    buffer_text(out, "]}\n");
    return buffer_status(out);
}

/* A place takes at least 6 bytes of the body, and about 400 while it is answered. */
static size_t peak_of_points(size_t body_bytes)
{
    return body_bytes + 400 * MIN(body_bytes / 6, MAX_POINTS);
}

static size_t peak_of_rays(size_t body_bytes)
{
    return body_bytes + 200 * MIN(body_bytes / 36, MAX_RAYS);
}

const endpoint point_endpoint = {
    {"GET", "/point", "The ground at one place", .query = &point_schema},
    plan_point,
    produce_point};
const endpoint points_endpoint = {
    {"POST", "/points", "The ground at many places", .body = &points_schema},
    request_plan_json,
    produce_points,
    WORK_QUERY,
    peak_of_points};
const endpoint raycasts_endpoint = {
    {"POST", "/raycasts", "Where rays meet the ground", .body = &rays_schema},
    request_plan_json,
    produce_hits,
    WORK_QUERY,
    peak_of_rays};
