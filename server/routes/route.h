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

    /* Optional. Appends the body, on one of `threads`. To be called again first, with `out` as it
     * left it, it sets the exchange's phase. */
    status (*produce)(exchange *x, work *w, buffer *out);

    /* Optional. A route with a {product} takes the product's options too. */
    const schema *query, *body;

    /* Optional. Which products can stand for its {product}, if not all. */
    bool (*serves)(const product *);

    const char *media_type; /* Of the reply, if that is neither JSON nor a product. */
    size_t max_body_bytes;  /* If it has a body, and may have more than usual. */
    size_t (*claim_for_body)(size_t body_bytes); /* What answering it may take, without a token. */
    thread_kind threads;                         /* For WRITERS, its {world} is left unopened. */
    job_lane lane;
    bool needs_token;
};

extern const route *const routes[]; /* Ends with NULL. */

/* Sets x->route from the request's method and target. */
status route_find(exchange *x);

int route_number(const route *r);

/* The samples of the tile at the path's {lod}, {x} and {z}. */
status read_tile_address(exchange *x, rect *out);

typedef struct {
    char text[sizeof "?v=" + sizeof(version_text)];
} query_text;

/* What makes a URL of the exchange's world immutable. It is empty for a saved world. */
query_text version_query(const exchange *x);

/* A plan for a route that takes no parameter and gives JSON. */
status plan_json(exchange *x);
