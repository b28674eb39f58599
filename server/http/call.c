#include "server/http/call.h"

#include <stdlib.h>
#include <string.h>

#include "server/http/response.h"
#include "server/monitoring/log.h"
#include "server/request/pipeline.h"

#define DROPPED_BODY_BYTES ((size_t)16 << 20)
#define HEADER_LINE_BYTES 64
#define MAX_HEAD_BYTES (CONNECTION_BYTES - 4096) /* The rest is for the reply's head. */

typedef enum { CALL_NEW, CALL_REFRESHING, CALL_RECEIVING, CALL_PAUSED, CALL_ANSWERING } call_state;

typedef struct {
    exchange exchange; /* Comes first, so that `wake` can find the rest. */
    call_context *context;
    struct MHD_Connection *connection;
    watched *watched;
    call_state state;
    size_t part_sent; /* Of a stream's present part. */
    char target[];
} call;

/* The only callback that sees the target before the library decodes it and loses what %00 hid. */
void *call_begin(void *context, const char *raw_target, struct MHD_Connection *connection)
{
    watched *w =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    size_t size = strlen(raw_target) + 1;
    call *c = w ? malloc(sizeof *c + size) : NULL;
    if (!c)
        return NULL;
    *c = (call){.context = context, connection, w};
    watched_enter(w, CONNECTION_RECEIVING, 0, NULL);
    c->exchange.app = c->context->app;
    c->exchange.client = watched_client(w);
    c->exchange.request.target = memcpy(c->target, raw_target, size);

    /* The library copies and splits the first Cookie header, which would double the room that
     * headers need. We use no cookie, so it gets an empty one first. */
    MHD_set_connection_value(connection, MHD_HEADER_KIND, "Cookie", "");
    return c;
}

void call_end(void *context, struct MHD_Connection *connection, void **state,
              enum MHD_RequestTerminationCode reason)
{
    call *c = *state;
    (void)context, (void)connection, (void)reason;
    if (!c)
        return;
    if (c->state != CALL_NEW)
        c->context->answering--;
    watched_enter(c->watched, CONNECTION_IDLE, 0, NULL);
    exchange_release(&c->exchange);
    free(c);
    *state = NULL;
}

static enum MHD_Result note_header(void *context, enum MHD_ValueKind kind, const char *name,
                                   const char *value)
{
    request *r = context;
    (void)kind;
    if (strcasecmp(name, "Host") == 0)
        r->host = value;
    else if (strcasecmp(name, "Accept-Encoding") == 0)
        r->accept_encoding = value;
    else if (strcasecmp(name, "If-None-Match") == 0)
        r->if_none_match = value;
    else if (strcasecmp(name, "Authorization") == 0)
        r->authorization = value;
    else if (strcasecmp(name, "Idempotency-Key") == 0)
        r->idempotency_key = value;
    else if (strcasecmp(name, "Content-Length") == 0)
        r->body_size = strtoull(value, NULL, 10);
    return MHD_YES;
}

static void wake(exchange *x)
{
    call *c = (call *)x;
    call_context *context = c->context;
    MHD_resume_connection(c->connection);
    context->deferred--;
}

/* False if the server is stopping, and then the reply is a refusal. A stream that has begun may go
 * on until the server gives up. */
static bool defer(call *c)
{
    const app *a = c->context->app;
    c->context->deferred++;
    if (c->exchange.reply.has_more ? a->has_given_up : a->is_stopping) {
        c->context->deferred--;
        pipeline_refuse(&c->exchange, STATUS_BUSY);
        return false;
    }
    watched_enter(c->watched, CONNECTION_WORKING, 0, NULL);
    MHD_suspend_connection(c->connection);
    pipeline_defer(&c->exchange, wake);
    return true;
}

/* The next part is made only when the last is sent, so a slow client holds no worker. */
static ssize_t read_stream(void *context, uint64_t position, char *to, size_t room)
{
    call *c = context;
    const reply *r = &c->exchange.reply;
    (void)position;
    if (!r->is_stream)
        return MHD_CONTENT_READER_END_WITH_ERROR; /* A failure has replaced it. */

    if (c->part_sent == 0)
        watched_enter(c->watched, CONNECTION_SENDING, r->body->size + 1, &c->exchange.claim);
    size_t size = MIN(room, r->body->size - c->part_sent);
    memcpy(to, r->body->bytes + c->part_sent, size);
    c->part_sent += size;
    if (size)
        return (ssize_t)size;
    if (!r->has_more)
        return MHD_CONTENT_READER_END_OF_STREAM;
    c->part_sent = 0;
    pipeline_continue(&c->exchange);
    return defer(c) ? 0 : MHD_CONTENT_READER_END_WITH_ERROR;
}

static enum MHD_Result send_reply(call *c)
{
    exchange *x = &c->exchange;
    size_t size = x->reply.body ? x->reply.body->size : 0;
    if (x->app->settings->access_log)
        log_info("%.20s %.300s %d %zu %s %.3fms", x->request.method, x->request.target,
                 x->reply.code, size, source_names[x->reply.source],
                 (double)(monotonic_ns() - x->started_ns) / 1e6);
    watched_enter(c->watched, CONNECTION_SENDING, size, &x->claim);
    return response_send(c->connection, x, read_stream);
}

static enum MHD_Result answer(call *c)
{
    c->state = CALL_ANSWERING;
    if (c->exchange.phase == PHASE_SENDING || pipeline_start(&c->exchange) == PHASE_SENDING ||
        !defer(c))
        return send_reply(c);
    return MHD_YES;
}

static void expect_body(call *c)
{
    exchange *x = &c->exchange;
    size_t size = x->request.body_size;
    c->state = CALL_RECEIVING;
    if (!size && x->phase == PHASE_RECEIVING)
        size = pipeline_body_limit(x);
    if (size)
        watched_enter(c->watched, CONNECTION_RECEIVING, size, &x->claim);
}

/* The library would find no room for the head of the reply, and close without a word. */
static bool has_too_large_head(struct MHD_Connection *connection, int lines)
{
    size_t size =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_REQUEST_HEADER_SIZE)->header_size;
    lines += MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, NULL, NULL);
    return size + (size_t)lines * HEADER_LINE_BYTES > MAX_HEAD_BYTES;
}

/* A reply now closes the connection, which is worth it only to be spared a large body. */
static enum MHD_Result after_head(call *c)
{
    const exchange *x = &c->exchange;
    expect_body(c);
    return x->phase == PHASE_SENDING && x->request.body_size > DROPPED_BODY_BYTES ? answer(c)
                                                                                  : MHD_YES;
}

static enum MHD_Result take_head(call *c, const char *method, const char *version)
{
    request *r = &c->exchange.request;
    r->method = method;
    r->needs_length = strcmp(version, MHD_HTTP_VERSION_1_0) == 0;
    int lines = MHD_get_connection_values(c->connection, MHD_HEADER_KIND, note_header, r);
    if (has_too_large_head(c->connection, lines)) {
        response_send_last(
            watched_socket(c->watched), 431, "Request Header Fields Too Large",
            "the headers are larger than the 32 KiB, in 100 lines, that are allowed");
        return MHD_NO;
    }
    c->context->answering++;
    c->state = CALL_REFRESHING; /* The library repeats this call once it is resumed. */
    return pipeline_admit(&c->exchange) == PHASE_REFRESHING && defer(c) ? MHD_YES : after_head(c);
}

/* No reply can be sent in the middle of a body, so the rest of a refused one is dropped. Bytes that
 * are left in *size are offered again once the connection is resumed. */
static void take_body(call *c, const char *bytes, size_t *size)
{
    exchange *x = &c->exchange;
    size_t held = x->claim.held;
    if (x->phase == PHASE_RECEIVING &&
        pipeline_receive(x, bytes, *size) == PHASE_AWAITING_BODY_ROOM) {
        c->state = CALL_PAUSED;
        if (defer(c))
            return;
    }
    if (c->state == CALL_PAUSED || x->claim.held != held)
        expect_body(c);
    *size = 0;
}

enum MHD_Result call_continue(void *context, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *upload,
                              size_t *upload_size, void **state)
{
    call *c = *state;
    (void)context, (void)connection, (void)path;
    if (!c)
        return MHD_NO;
    if (c->state == CALL_NEW)
        return take_head(c, method, version);
    if (c->state == CALL_REFRESHING)
        return after_head(c);
    if (*upload_size) {
        take_body(c, upload, upload_size);
        return MHD_YES;
    }
    return c->state == CALL_ANSWERING ? send_reply(c) : answer(c);
}
