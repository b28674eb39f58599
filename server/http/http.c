/* server/http/http.c: from libmicrohttpd's callbacks to the pipeline.
 *
 * A connection whose reply needs a worker is suspended. The library aborts if it is stopped with
 * one of those, so `deferred` counts them, and none is added once `stopping` is set. */
#include "server/http/http.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "server/http/response.h"
#include "server/log.h"
#include "server/pipeline.h"

#define MAX_CONNECTIONS 4096
#define CONNECTION_BYTES ((size_t)12 << 10) /* For headers. It is cleared for every request. */
#define DROPPED_BODY_BYTES ((size_t)16 << 20)
#define IDLE_SECONDS 30
#define DRAIN_SECONDS 5

struct http_server {
    app *app;
    struct MHD_Daemon *daemon;
    atomic_int answering, deferred;
};

typedef enum { CALL_NEW, CALL_RECEIVING, CALL_REFUSED, CALL_ANSWERED } call_state;

typedef struct {
    exchange exchange; /* Comes first, so that `wake` can find the rest. */
    http_server *server;
    struct MHD_Connection *connection;
    call_state state;
    size_t part_sent; /* Of a stream's present part. */
    char target[];
} call;

/* The only callback that sees the target before the library decodes it and loses what %00 hid. */
static void *begin_call(void *server, const char *raw_target, struct MHD_Connection *connection)
{
    size_t size = strlen(raw_target) + 1;
    call *c = malloc(sizeof *c + size);
    if (!c)
        return NULL;
    *c = (call){.server = server, .connection = connection};
    c->exchange.app = c->server->app;
    c->exchange.request.target = memcpy(c->target, raw_target, size);
    return c;
}

static void end_call(void *server, struct MHD_Connection *connection, void **state,
                     enum MHD_RequestTerminationCode reason)
{
    call *c = *state;
    (void)server, (void)connection, (void)reason;
    if (!c)
        return;
    if (c->state == CALL_ANSWERED)
        c->server->answering--;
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
    http_server *server = c->server;
    MHD_resume_connection(c->connection);
    server->deferred--;
}

/* False if the server is stopping. */
static bool defer(call *c)
{
    c->server->deferred++;
    if (c->server->app->stopping) {
        c->server->deferred--;
        return false;
    }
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
        log_info("%s %.300s %d %zu %s %.3fms", x->request.method, x->request.target, x->reply.code,
                 x->reply.body ? x->reply.body->size : 0, source_names[x->reply.source],
                 (double)(monotonic_ns() - x->started_ns) / 1e6);
    return response_send(c->connection, x, read_stream);
}

static enum MHD_Result answer(call *c)
{
    bool ready = c->state == CALL_REFUSED || pipeline_start(&c->exchange);
    c->state = CALL_ANSWERED;
    c->server->answering++;
    if (!ready && defer(c))
        return MHD_YES;
    if (!ready)
        pipeline_refuse(&c->exchange, STATUS_BUSY);
    return send_reply(c);
}

/* No reply can be sent in the middle of a body, so the rest of one that is refused is dropped. */
static void receive(call *c, const char *bytes, size_t size)
{
    buffer *body = &c->exchange.request.body;
    if (c->state == CALL_REFUSED)
        return;
    bool fits = body->size + size <= pipeline_body_limit(&c->exchange);
    if (fits)
        buffer_append(body, bytes, size);
    if (!fits || body->failed) {
        pipeline_refuse(&c->exchange, fits ? STATUS_NO_MEMORY : STATUS_TOO_LARGE);
        buffer_release(body);
        c->state = CALL_REFUSED;
    }
}

static enum MHD_Result continue_call(void *server, struct MHD_Connection *connection,
                                     const char *path, const char *method, const char *version,
                                     const char *upload, size_t *upload_size, void **state)
{
    call *c = *state;
    (void)server, (void)path, (void)version;
    if (!c)
        return MHD_NO;

    if (c->state == CALL_NEW) {
        request *r = &c->exchange.request;
        r->method = method;
        MHD_get_connection_values(connection, MHD_HEADER_KIND, note_header, r);
        c->state = pipeline_admit(&c->exchange) ? CALL_RECEIVING : CALL_REFUSED;

        /* A reply now closes the connection, which is worth it only to be spared a large body. */
        return c->state == CALL_REFUSED && r->body_size > DROPPED_BODY_BYTES ? answer(c) : MHD_YES;
    }
    if (*upload_size) {
        receive(c, upload, *upload_size);
        *upload_size = 0;
        return MHD_YES;
    }
    return c->state == CALL_ANSWERED ? send_reply(c) : answer(c);
}

status http_start(http_server **out, app *a, char bound[ADDRESS_TEXT_SIZE], problem *p)
{
    int listener;
    TRY(address_listen(a->settings->listen, &listener, bound, p));
    http_server *server = calloc(1, sizeof *server);
    if (!server)
        return STATUS_NO_MEMORY;

    unsigned threads = (unsigned)(a->settings->threads + 1) / 2;
    server->app = a;
    server->daemon = MHD_start_daemon(
        MHD_USE_EPOLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME | MHD_USE_TURBO, 0, NULL, NULL,
        continue_call, server, MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_THREAD_POOL_SIZE,
        threads > 1 ? threads : 0, MHD_OPTION_CONNECTION_LIMIT, MAX_CONNECTIONS,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_BYTES, MHD_OPTION_CONNECTION_TIMEOUT,
        IDLE_SECONDS, MHD_OPTION_URI_LOG_CALLBACK, begin_call, server, MHD_OPTION_NOTIFY_COMPLETED,
        end_call, server, MHD_OPTION_END);
    if (!server->daemon) {
        free(server);
        return refuse(p, STATUS_FAILED, "the HTTP server could not start");
    }
    *out = server;
    return STATUS_OK;
}

void http_stop(http_server *server)
{
    int listener = MHD_quiesce_daemon(server->daemon);
    app_begin_stopping(server->app);

    int64_t deadline_ns = monotonic_ns() + DRAIN_SECONDS * (int64_t)1e9;
    while (server->deferred || (server->answering && monotonic_ns() < deadline_ns))
        usleep(2000);
    MHD_stop_daemon(server->daemon);
    close(listener);
    free(server);
}
