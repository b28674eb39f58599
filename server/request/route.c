#include "server/request/route.h"

#include <string.h>

static status plan_preflight(exchange *x)
{
    x->reply.code = 204;
    TRY(reply_header(x, "Access-Control-Allow-Methods", "GET, HEAD, POST, PUT, PATCH, DELETE"));
    TRY(reply_header(x, "Access-Control-Allow-Headers", "Authorization, *"));
    return reply_header(x, "Access-Control-Max-Age", "86400");
}

static const route preflight_route = {{"OPTIONS", "/"}, .plan = plan_preflight};

static status refuse_method(exchange *x)
{
    char allowed[HEADER_VALUE_SIZE] = "", *end = allowed;
    for (const route *r = x->app->routes; r->plan; r++)
        if (url_matches(&x->url, r->signature.pattern))
            end =
                stpcpy(end, strcmp(r->signature.method, "GET") ? r->signature.method : "GET, HEAD"),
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
    if (strcmp(method, preflight_route.signature.method) == 0) {
        x->route = &preflight_route;
        x->url.pattern = "";
        return STATUS_OK;
    }
    for (const route *r = x->app->routes; r->plan; r++)
        if (strcmp(r->signature.method, method) == 0 &&
            url_matches(&x->url, r->signature.pattern)) {
            x->route = r;
            url_bind(&x->url, r->signature.pattern);
            return STATUS_OK;
        }
    return refuse_method(x);
}

status plan_json(exchange *x)
{
    reply_type(x, JSON_TYPE, true);
    return exchange_query(x, NULL, x->plan);
}
