/* core/products/request.h: from a path such as tiles/0/0/0/mesh.glb?error=1 to bytes.
 *
 * The daemon and the library both take this way: find the endpoint, plan, and then produce until it
 * is done. Planning is quick, and tells all that a cache needs to know. To add an endpoint, write
 * it and add its row to request.c. */
#pragma once
#include "core/meshing/styled_mesh.h"
#include "core/products/marks.h"
#include "core/products/product.h"
#include "core/schema/url.h"

#define PLAN_SIZE 320
#define PRODUCT_OPTIONS_SIZE 176
#define UNKNOWN_SIZE (-1)
#define POSITION_STEPS 64

/* An endpoint as a client sees it, which is all that its OpenAPI operation says. */
typedef struct {
    const char *method, *pattern;
    help_text summary;

    /* Optional. A pattern with a {product} takes the product's options too. */
    const schema *query, *body;

    /* Optional. Which products can stand for its {product}, if not all. */
    bool (*serves)(const product *);

    const char *media_type; /* Of the reply, if that is neither JSON nor a product. */
} signature;

typedef struct {
    signature signature; /* Its pattern is a path below a world's. */

    /* Checks the request, and describes the reply. */
    status (*plan)(product_request *r);

    /* Appends the reply. It is done unless it sets another progress. */
    status (*produce)(product_request *r, work *w, buffer *out);

    work_kind kind;                       /* Unless it is that of the product. */
    size_t (*peak_of)(size_t body_bytes); /* With a body: the memory that answering may take. */
} endpoint;

extern const endpoint *const endpoints[]; /* Ends with NULL. */

typedef enum {
    PROGRESS_DONE,
    PROGRESS_PAUSED, /* Call again, with `out` as it is. */
    PROGRESS_PART,   /* `out` may be taken away before the next call. */
} request_progress;

struct product_request {
    /* The caller sets these, which are borrowed, and zeroes the rest. */
    const endpoint *endpoint;
    const url *url; /* Bound to a pattern that ends with the endpoint's. */
    const world *world;
    problem *problem;
    buffer *body;           /* Released once it has been read. */
    const char *link_query; /* Ends each link in the reply. */
    bool needs_size; /* A stream must know its size beforehand, even if that makes it larger. */
    bool (*should_pause)(const product_request *r); /* Optional. */

    /* Optional. Writes a compressed GLB, whose positions may be rounded to POSITION_STEPS a
     * `spacing_m`, unless that is 0. */
    status (*compress_mesh)(buffer *out, work *w, const styled_mesh *styled, double spacing_m);

    /* Optional. Is given a mesh, in place of its being encoded. */
    status (*take_mesh)(const product_request *r, const styled_mesh *styled);

    /* Planning sets these. */
    const char *media_type;
    bool compresses;
    /* The bytes depend only on `identity`, the world and the edits in `reach`. */
    bool has_identity;
    digest identity;
    edit_reach reach;
    work_kind kind;
    size_t peak_bytes;       /* The memory that it needs, if that is more than usual. */
    int64_t work_left;       /* For all of its steps. */
    bool needs_still_blocks; /* `blocks` must not change between its steps. */
    block_range blocks;

    /* These are final once the first bytes have been produced. */
    bool is_stream;
    int64_t size;          /* Of a stream, or UNKNOWN_SIZE. */
    interval height_range; /* What 16-bit heights span. Otherwise it is zeroed. */

    request_progress progress;

    /* The endpoint's own. */
    const product *product;
    unsigned reads; /* As the product's, unless an option adds to it. */
    digest query_fingerprint;
    uint64_t edits_state; /* At the last turn. */
    pool pool;
    _Alignas(max_align_t) uint8_t options[PRODUCT_OPTIONS_SIZE];
    _Alignas(max_align_t) uint8_t plan[PLAN_SIZE];
};

/* A request's plan as the endpoint's own type. */
#define PLAN_OF(r, type) ((type *)(r)->plan + 0 * sizeof(char[sizeof(type) <= PLAN_SIZE ? 1 : -1]))

status request_plan(product_request *r);
status request_produce(product_request *r, work *w, buffer *out);

/* Frees what producing needed. The rest stays readable. */
void request_release(product_request *r);

/* The rest is for endpoints. */

status request_integer(product_request *r, const char *name, int64_t min, int64_t max,
                       int64_t *out);
status request_read_query(product_request *r, const schema *s, void *value);

/* The schema must have no text. */
status request_read_body(product_request *r, const schema *s, void *value);

/* The samples of the tile at the path's {lod}, {x} and {z}. */
status request_read_tile(product_request *r, rect *out);

/* Finds the path's {product}, and reads its options. `query` gets the endpoint's own parameters, if
 * it has any, and lies in the plan. */
status request_read_product(product_request *r, void *query);
status request_prepare_product(product_request *r, int lod);

/* Says that the bytes depend on nothing but the endpoint, the world, the query and `identity`. */
void request_identify(product_request *r, const void *identity, size_t size);

/* For long work, between its steps. True if it should let other requests run: `produce` then
 * returns STATUS_OK, and is called again later. */
bool request_pauses(product_request *r);

/* Whether the world was edited since the last turn. All of a reply must be of one revision. */
bool request_world_has_moved_on(product_request *r);

/* A plan for an endpoint that takes no parameter and gives JSON. */
status request_plan_json(product_request *r);
