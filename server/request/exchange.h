/* server/request/exchange.h: one request on its way to a reply. It knows nothing of sockets.
 *
 * An exchange belongs to one thread at a time, which its phase tells. */
#pragma once
#include "core/products/request.h"
#include "core/schema/document.h"
#include "server/request/gzip.h"
#include "server/request/open_world.h"
#include "server/request/phase.h"

typedef struct route route;

typedef enum {
    CREDENTIAL_NONE,
    CREDENTIAL_WRONG,
    CREDENTIAL_WORLD,  /* It waits its turn, as if it had no token. */
    CREDENTIAL_SERVER, /* It goes first, and waits for no memory. */
} credential;

/* Who may use a route. Each level also admits those after it. */
typedef enum {
    ACCESS_ANYONE,
    ACCESS_WORLD,  /* Any token of its {world}. */
    ACCESS_SEED,   /* One that sees the seed. */
    ACCESS_SERVER, /* The server's token. */
} access_level;

/* Texts are borrowed, and NULL when the header is absent. */
typedef struct {
    const char *method;
    const char *target; /* Not yet decoded. */
    const char *host, *accept_encoding, *if_none_match, *authorization, *idempotency_key;
    bool needs_length; /* The client speaks HTTP/1.0, in which a cut reply would look whole. */
    size_t body_size;  /* As announced, if it was. */
    buffer body;
} request;

enum { BODY_PLAIN, BODY_GZIP }; /* The tag of a reply's blob. */

#define HEADER_VALUE_SIZE 128
#define NO_REVISION (-1)

typedef struct header {
    struct header *next;
    const char *name;
    char value[HEADER_VALUE_SIZE];
} header;

typedef struct {
    int code;
    const char *media_type;
    const char *cache_control; /* If a route's plan leaves it NULL, caching.h chooses. */
    int64_t revision;
    header *headers; /* Besides those that response.c always writes. */
    blob *body;      /* NULL for none. */

    bool compresses; /* gzip pays for this kind of body, */
    bool gzip;       /* and the client takes it. */

    bool is_cacheable; /* The plan has set `unedited_key`, */
    bool has_key;      /* and the edits within reach are known. */
    digest unedited_key;
    digest key;
    reply_source source;

    /* A stream's body is one part of it, and `produce` is called again while it has more. */
    bool is_stream, has_more;
    int64_t stream_size;
    gzip_stream packed; /* If it is gzipped. */
} reply;

typedef struct exchange {
    app *app;
    client *client; /* NULL for a command. */
    request request;
    reply reply;
    problem problem;

    url url;
    const route *route;
    credential credential;
    world_token token; /* If that is CREDENTIAL_WORLD. */
    version_text asked_version;
    open_world world;
    edit_reach reach; /* What edits can change a reply that has a key; by default, any. */
    json_t *body_json;
    pool pool;
    product_request product;                       /* If its route stands for an endpoint. */
    _Alignas(max_align_t) uint8_t plan[PLAN_SIZE]; /* What a route's `plan` leaves for `produce`. */

    /* A plan may set the job's lane, and the claim's account and wanted. */
    job job;
    claim claim;

    /* The pipeline's own. */
    phase phase;
    int64_t started_ns, step_started_ns;
    bool is_counted; /* The metrics have it, so its reply has begun. */
    buffer output;
    member member;
    long_poll poll;
    refresh_request refresh;
    token_hash token_to_refresh; /* `refresh` points to it. */
    phase after_refresh;
    void (*wake)(struct exchange *x); /* NULL unless it was deferred. */
} exchange;

/* What a route provides. It is here because an exchange and its route refer to each other. */
struct route {
    signature signature; /* GET answers HEAD too. A {world} is open by the time of `plan`. */

    /* Checks the request and describes the reply, on any thread and without waiting. It may give
     * the reply a key, or a body. */
    status (*plan)(exchange *x);

    /* Optional. Appends the body, on one of `threads`. To be called again first, with `out` as it
     * left it, it sets the exchange's phase. */
    status (*produce)(exchange *x, work *w, buffer *out);

    const endpoint *endpoint; /* NULL unless it serves one of core/products/. */
    size_t max_body_bytes;    /* If it has a body, and may have more than usual. */
    thread_kind threads;      /* For WRITERS, its {world} is left unopened. */
    bool skips_turns;         /* It need not wait for the other writes to its world. */
    job_lane lane;
    bool ignores_recipe; /* So it goes on when its world gets another. */
    access_level access;

    /* Optional. Adds the headers that depend on the body, which may have come from a cache. */
    status (*annotate)(exchange *x);
};

/* Frees what a zeroed or used exchange holds. */
void exchange_release(exchange *x);

/* Frees what only the making of the reply needed. */
void exchange_drop_work(exchange *x);

/* Forgets its world and all that was planned for it, but not what was asked. */
void exchange_unplan(exchange *x);

/* The part of the path that stands where the route has {name}. */
static inline const char *exchange_segment(const exchange *x, const char *name)
{
    return url_segment(&x->url, name);
}

/* Reads the query into a zeroed struct of that schema. NULL allows no parameter. */
status exchange_query(exchange *x, const schema *s, void *value);

/* The body may be large, so call it on a worker. */
status exchange_parse_body(exchange *x);

/* Makes the reply cacheable. Its bytes must depend on nothing but the route, the world and
 * `identity`. Set the media type first. */
void exchange_key(exchange *x, const void *identity, size_t size);

/* Ties the key to the edits within reach. STATUS_WOULD_BLOCK if that needs the disk. */
status exchange_stamp(exchange *x);

/* Takes memory from the budget, unless it has that much. If false, the request holds none, and must
 * wait for it in PHASE_AWAITING_ROOM. With the server's token it is never false. */
bool exchange_claim(exchange *x, budget_account account, size_t bytes);

void reply_type(exchange *x, const char *media_type, bool compresses);

/* Adds a header, or replaces its value. The name is borrowed. */
__attribute__((format(printf, 3, 4))) status reply_header(exchange *x, const char *name,
                                                          const char *format, ...);

/* Takes over the bytes as the reply's body. */
status reply_body(exchange *x, buffer *bytes, uint32_t tag);
