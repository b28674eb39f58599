/* server/exchange.h: one request on its way to a reply. It knows nothing of sockets.
 *
 * An exchange belongs to one thread at a time: pipeline.h says when it changes hands. */
#pragma once
#include "server/open_world.h"
#include "server/target.h"

#define PLAN_SIZE 320

typedef struct route route;

/* Texts are borrowed, and NULL when the header is absent. */
typedef struct {
    const char *method;
    const char *target; /* Not yet decoded. */
    const char *host, *accept_encoding, *if_none_match, *authorization, *idempotency_key;
    size_t body_size; /* As announced, if it was. */
    buffer body;
} request;

enum { BODY_PLAIN, BODY_GZIP }; /* The tag of a reply's blob. */

typedef struct {
    int code;
    const char *media_type;
    const char *cache_control;
    blob *body; /* NULL for none. */

    bool compresses; /* gzip pays for this kind of body, */
    bool gzip;       /* and the client takes it. */
    bool has_key;
    cache_key key;
    reply_source source;

    /* A stream's body is one part of it, and `produce` is called again while it has more. */
    bool is_stream, has_more;
    int64_t stream_size; /* -1 if it is not known. */

    int header_count;
    struct {
        const char *name;
        char value[48];
    } headers[3];
} reply;

typedef struct exchange {
    app *app;
    request request;
    reply reply;
    problem problem;

    target target;
    const route *route;
    open_world world;
    bool is_authorized;
    edit_reach reach; /* What edits can change a reply that has a key; by default, any. */
    digest query_fingerprint;
    json_t *body_json;
    pool pool;
    int64_t budget;                                /* Of work, for all of its jobs. */
    _Alignas(max_align_t) uint8_t plan[PLAN_SIZE]; /* What a route's `plan` leaves for `produce`. */

    /* The pipeline's own. */
    int64_t started_ns;
    bool planned, leads, concluded;
    in_flight_share share;
    job job;
    passenger passenger;
    waiter
        waiter; /* `produce` sets its deadline and returns STATUS_WOULD_BLOCK, to be run again. */
    void (*wake)(struct exchange *x);
} exchange;

/* The exchange's plan as the route's own type. */
#define PLAN_OF(x, type) ((type *)(x)->plan + 0 * sizeof(char[sizeof(type) <= PLAN_SIZE ? 1 : -1]))

/* Frees what a zeroed or used exchange holds. */
void exchange_release(exchange *x);

/* The part of the path that stands where the route has {name}. */
const char *exchange_segment(const exchange *x, const char *name);
status exchange_integer(exchange *x, const char *name, int64_t min, int64_t max, int64_t *out);

/* Reads the query into a zeroed struct of that schema. NULL allows no parameter. */
status exchange_query(exchange *x, const schema *s, void *value);

/* These two read the request's body, which may be large, so call them on a worker. */
status exchange_parse_body(exchange *x);
status exchange_body(exchange *x, const schema *s, void *value);

/* Makes the reply cacheable. Its bytes must depend on nothing but the route, the world, the query
 * and `identity`. Set the media type first. */
void exchange_key(exchange *x, const void *identity, size_t size);

/* Ties the key to the edits within reach. STATUS_WOULD_BLOCK if that needs the disk. */
status exchange_stamp(exchange *x);

void reply_type(exchange *x, const char *media_type, bool compresses);
__attribute__((format(printf, 3, 4))) void reply_header(exchange *x, const char *name,
                                                        const char *format, ...);

/* Takes over the bytes as the reply's body. */
status reply_body(exchange *x, buffer *bytes, uint32_t tag);

/* Appends json, and drops the reference to it. NULL counts as out of memory. */
status write_json(buffer *out, json_t *json);

/* The shortest number that reads back as this float. */
json_t *json_float(float value);

#define JSON_TYPE "application/json"
