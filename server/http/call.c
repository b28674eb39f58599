#include "server/http/call.h"

#include <stdlib.h>
#include <string.h>

#include "server/http/response.h"
#include "server/log.h"
#include "server/pipeline.h"

#define DROPPED_BODY_BYTES ((size_t)16 << 20)

typedef enum { CALL_NEW, CALL_RECEIVING, CALL_REFUSED, CALL_ANSWERED } call_state;

typedef struct {
    exchange exchange; /* Comes first, so that `wake` can find the rest. */
    switchboard *board;
    struct MHD_Connection *connection;
    watched *watched;
    call_state state;
    size_t part_sent; /* Of a stream's present part. */
    char target[];
} call;

/* The only callback that sees the target before the library decodes it and loses what %00 hid. */
void *call_begin(void *board, const char *raw_target, struct MHD_Connection *connection)
{
    size_t size = strlen(raw_target) + 1;
    call *c = malloc(sizeof *c + size);
    if (!c)
        return NULL;
    *c = (call){.board = board, .connection = connection};
    c->watched =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    watched_enter(c->watched, PHASE_RECEIVING, 0);
    c->exchange.app = c->board->app;
    c->exchange.request.target = memcpy(c->target, raw_target, size);
    return c;
}

void call_end(void *board, struct MHD_Connection *connection, void **state,
              enum MHD_RequestTerminationCode reason)
{
    call *c = *state;
    (void)board, (void)connection, (void)reason;
    if (!c)
        return;
    if (c->state == CALL_ANSWERED)
        c->board->answering--;
    watched_enter(c->watched, PHASE_IDLE, 0);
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
    switchboard *board = c->board;
    MHD_resume_connection(c->connection);
    board->deferred--;
}

/* False if the server is stopping. */
static bool defer(call *c)
{
    c->board->deferred++;
    if (c->board->app->stopping) {
        c->board->deferred--;
        return false;
    }
    watched_enter(c->watched, PHASE_WORKING, 0);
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
        watched_enter(c->watched, PHASE_SENDING, r->body->size + 1);
    size_t size = MIN(room, r->body->size - c->part_sent);
    memcpy(to, r->body->bytes + c->part_sent, size);
    c->part_sent += size;
    if (size)
        return (ssize_t)size;
    if (!r->has_more)
        return MHD_CONTENT_READER_END_OF_STREAM;
    c->part_sent = 0;
    return defer(c) ? 0 : MHD_CONTENT_READER_END_WITH_ERROR;
}

static enum MHD_Result send_reply(call *c)
{
    exchange *x = &c->exchange;
    if (x->app->settings->access_log)
        log_info("%.20s %.300s %d %zu %s %.3fms", x->request.method, x->request.target,
                 x->reply.code, x->reply.body ? x->reply.body->size : 0,
                 source_names[x->reply.source], (double)(monotonic_ns() - x->started_ns) / 1e6);
    watched_enter(c->watched, PHASE_SENDING, x->reply.body ? x->reply.body->size : 0);
    return response_send(c->connection, x, read_stream);
}

static enum MHD_Result answer(call *c)
{
    bool ready = c->state == CALL_REFUSED || pipeline_start(&c->exchange);
    c->state = CALL_ANSWERED;
    c->board->answering++;
    if (!ready && defer(c))
        return MHD_YES;
    if (!ready)
        pipeline_refuse(&c->exchange, STATUS_BUSY);
    return send_reply(c);
}

enum MHD_Result call_continue(void *board, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *upload,
                              size_t *upload_size, void **state)
{
    call *c = *state;
    (void)board, (void)path, (void)version;
    if (!c)
        return MHD_NO;

    if (c->state == CALL_NEW) {
        request *r = &c->exchange.request;
        r->method = method;
        MHD_get_connection_values(connection, MHD_HEADER_KIND, note_header, r);
        c->state = pipeline_admit(&c->exchange) ? CALL_RECEIVING : CALL_REFUSED;
        if (c->state == CALL_RECEIVING && pipeline_body_limit(&c->exchange))
            watched_enter(c->watched, PHASE_RECEIVING,
                          r->body_size ? r->body_size : pipeline_body_limit(&c->exchange));

        /* A reply now closes the connection, which is worth it only to be spared a large body. */
        return c->state == CALL_REFUSED && r->body_size > DROPPED_BODY_BYTES ? answer(c) : MHD_YES;
    }
    if (*upload_size) {
        /* No reply can be sent in the middle of a body, so the rest of a refused one is dropped. */
        if (c->state != CALL_REFUSED && !pipeline_receive(&c->exchange, upload, *upload_size))
            c->state = CALL_REFUSED;
        *upload_size = 0;
        return MHD_YES;
    }
    return c->state == CALL_ANSWERED ? send_reply(c) : answer(c);
}
