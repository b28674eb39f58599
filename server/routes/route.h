/* server/routes/route.h: what a route provides. To add one, write it and add its row to routes.c.
 */
#pragma once
#include "server/products/product.h"

struct route {
    const char *method;  /* GET answers HEAD too. */
    const char *pattern; /* A {world} in it is open by the time of `plan`. */
    const char *summary;

    /* Checks the request and describes the reply, on any thread and without waiting. It may give
     * the reply a key, or a body. */
    status (*plan)(exchange *x);

    /* Optional. Writes the body, on a worker. */
    status (*produce)(exchange *x, work *w, buffer *out);

    /* Optional. A route with a {product} takes the product's options too. */
    const schema *query, *body;

    /* Optional. Which products can stand for its {product}, if not all. */
    bool (*serves)(const product *);

    const char *media_type; /* Of the reply, if that is neither JSON nor a product. */
    size_t max_body_bytes;  /* If it has a body, and may have more than usual. */
    job_lane lane;
    bool needs_token;
    bool writes_world; /* Its {world} is left unopened. */
};

extern const route *const routes[]; /* Ends with NULL. */

/* Sets x->route from the request's method and target. */
status route_find(exchange *x);

int route_number(const route *r);

/* The samples of the tile at the path's {lod}, {x} and {z}. */
status read_tile_address(exchange *x, rect *out);

/* A plan for a route that takes no parameter and gives JSON. */
status plan_json(exchange *x);
