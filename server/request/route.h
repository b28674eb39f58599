/* server/request/route.h: what a route provides. To add one, write it and add its row to
 * routes/routes.c. What a world computes is an endpoint of core/products/ instead. */
#pragma once
#include "server/request/exchange.h"

struct route {
    signature signature; /* GET answers HEAD too. A {world} is open by the time of `plan`. */

    /* Checks the request and describes the reply, on any thread and without waiting. It may give
     * the reply a key, or a body. */
    status (*plan)(exchange *x);

    /* Optional. Appends the body, on one of `threads`. To be called again first, with `out` as it
     * left it, it sets the exchange's phase. */
    status (*produce)(exchange *x, work *w, buffer *out);

    const endpoint *endpoint; /* If it stands for one. */
    size_t max_body_bytes;    /* If it has a body, and may have more than usual. */
    thread_kind threads;      /* For WRITERS, its {world} is left unopened. */
    job_lane lane;
    bool needs_token;
};

/* Sets x->route from the request's method and target. */
status route_find(exchange *x);

/* A plan for a route that takes no parameter and gives JSON. */
status plan_json(exchange *x);
