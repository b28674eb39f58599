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

static status produce_points(exchange *x, work *w, buffer *out)
{
    points_body body = {0};
    TRY(exchange_body(x, &points_schema, &body));
    for (size_t k = 0; k < body.points.count; k++)
        TRY(check_item(x, "points", k, body.points.items[k].x, body.points.items[k].z));

    ground_point *points;
    SCRATCH(w, points, body.points.count);
    TRY(points_query(&x->world.view, w, body.points.items, body.points.count, points));
    buffer_text(out, "{\"points\":[");
    for (size_t k = 0; k < body.points.count; k++) {
        buffer_text(out, k ? "," : "");
        point_json_write(out, &points[k]);
    }
    buffer_text(out, "]}\n");
    return buffer_status(out);
}

static status produce_hits(exchange *x, work *w, buffer *out)
{
    rays_body body = {0};
    TRY(exchange_body(x, &rays_schema, &body));

    buffer_text(out, "{\"hits\":[");
    for (size_t k = 0; k < body.rays.count; k++) {
        const ray *r = &body.rays.items[k];
        ray_hit hit;
        TRY(check_item(x, "rays", k, r->origin.x, r->origin.z));
        TRY(ray_cast(&x->world.view, w, r, &hit));
        buffer_text(out, k ? "," : "");
        hit_json_write(out, r, &hit);
    }
    buffer_text(out, "]}\n");
    return buffer_status(out);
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
                            .lane = LANE_BULK};
const route raycasts_route = {"POST",
                              "/v1/worlds/{world}/raycasts",
                              "Where rays meet the ground",
                              plan_json,
                              produce_hits,
                              .body = &rays_schema,
                              .lane = LANE_BULK};
