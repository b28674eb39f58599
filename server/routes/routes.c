#include "server/routes/route.h"

#include <stdio.h>
#include <string.h>

/* clang-format off */
#define EACH_ROUTE(row)     \
    row(tile_route)           \
    row(world_route)          \
    row(region_route)         \
    row(point_route)          \
    row(points_route)         \
    row(raycasts_route)       \
    row(chunk_route)          \
    row(changes_route)        \
    row(edits_route)          \
    row(export_route)         \
    row(put_world_route)      \
    row(delete_world_route)   \
    row(world_list_route)     \
    row(tilejson_route)       \
    row(map_tile_route)       \
    row(tileset_route)        \
    row(tileset_branch_route) \
    row(recipe_list_route)    \
    row(recipe_route)         \
    row(openapi_route)        \
    row(health_route)         \
    row(metrics_route)        \
    row(page_route)           \
    row(viewer_file_route)
/* clang-format on */

#define DECLARE(name) extern const route name;
#define ADDRESS(name) &(name),

EACH_ROUTE(DECLARE)
const route *const routes[] = {EACH_ROUTE(ADDRESS) NULL};

static status plan_preflight(exchange *x)
{
    x->reply.code = 204;
    TRY(reply_header(x, "Access-Control-Allow-Methods", "GET, HEAD, POST, PUT, DELETE"));
    TRY(reply_header(x, "Access-Control-Allow-Headers", "Authorization, *"));
    return reply_header(x, "Access-Control-Max-Age", "86400");
}

static const route preflight_route = {"OPTIONS", "/", .plan = plan_preflight};

/* What must stand in a segment: all of a plain part, or what follows a {name}. */
typedef struct {
    bool is_named;
    const char *text;
    size_t length;
} literal;

static literal next_literal(const char **pattern)
{
    literal l = {(*pattern)[1] == '{', .text = *pattern + 1};
    if (l.is_named)
        l.text = strchr(l.text, '}') + 1;
    *pattern = strchrnul(l.text, '/');
    l.length = (size_t)(*pattern - l.text);
    return l;
}

static bool matches(const char *pattern, const target *t)
{
    int i = 0;
    for (; *pattern && i < t->segment_count; i++) {
        literal l = next_literal(&pattern);
        size_t length = strlen(t->segments[i]);
        if ((l.is_named ? length <= l.length : length != l.length) ||
            memcmp(t->segments[i] + length - l.length, l.text, l.length) != 0)
            return false;
    }
    return !*pattern && i == t->segment_count;
}

/* Leaves "7" of "7.png", where the pattern is "{y}.png". */
static void trim_suffixes(const char *pattern, target *t)
{
    for (int i = 0; *pattern; i++) {
        literal l = next_literal(&pattern);
        if (l.is_named && l.length)
            t->segments[i][strlen(t->segments[i]) - l.length] = '\0';
    }
}

static status refuse_method(exchange *x)
{
    char allowed[HEADER_VALUE_SIZE] = "", *end = allowed;
    for (const route *const *r = routes; *r; r++)
        if (matches((*r)->pattern, &x->target))
            end = stpcpy(end, strcmp((*r)->method, "GET") ? (*r)->method : "GET, HEAD"),
            end = stpcpy(end, ", ");
    if (end == allowed)
        return refuse(&x->problem, STATUS_NOT_FOUND,
                      "there is nothing at %.200s; a tile is at "
                      "/v1/worlds/{world}/tiles/{lod}/{x}/{z}/{product}",
                      x->request.target);

    TRY(reply_header(x, "Allow", "%sOPTIONS", allowed));
    return refuse(&x->problem, STATUS_WRONG_METHOD,
                  "the method is %.20s, but must be one of %sOPTIONS", x->request.method, allowed);
}

status route_find(exchange *x)
{
    const char *method = strcmp(x->request.method, "HEAD") == 0 ? "GET" : x->request.method;
    if (strcmp(method, preflight_route.method) == 0) {
        x->route = &preflight_route;
        return STATUS_OK;
    }
    for (const route *const *r = routes; *r; r++)
        if (strcmp((*r)->method, method) == 0 && matches((*r)->pattern, &x->target)) {
            x->route = *r;
            trim_suffixes(x->route->pattern, &x->target);
            return STATUS_OK;
        }
    return refuse_method(x);
}

int route_number(const route *r)
{
    int number = 0;
    while (routes[number] != r)
        number++;
    return number;
}

query_text version_query(const exchange *x)
{
    query_text query = {""};
    if (!world_is_saved(&x->world))
        snprintf(query.text, sizeof query.text, "?v=%s", world_version(&x->world, x->app).text);
    return query;
}

status plan_json(exchange *x)
{
    reply_type(x, JSON_TYPE, true);
    return exchange_query(x, NULL, x->plan);
}
