#include "server/http/http.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "server/http/call.h"
#include "server/monitoring/log.h"

#define DRAIN_NS ((int64_t)4e9)

struct http_server {
    call_context calls;
    watchdog *watchdog;
    struct MHD_Daemon *daemon;
};

static void note_connection(void *dog, struct MHD_Connection *connection, void **context,
                            enum MHD_ConnectionNotificationCode event)
{
    if (event == MHD_CONNECTION_NOTIFY_STARTED)
        *context = watchdog_add(
            dog,
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd);
    else
        watchdog_remove(dog, *context);
}

/* Clients must leave file descriptors for the rest: up to four for each thread's readers and two
 * for each reader that is kept, and those of the network threads, the writers and the folders. */
static int affordable_connections(const settings *s)
{
    rlim_t reserve =
        32 + 6 * (rlim_t)s->threads + 3 * (LOADER_THREADS + WRITER_THREADS) + 2 * MAX_KEPT_READERS;
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = MIN(files.rlim_max, (rlim_t)s->max_connections + reserve);
    setrlimit(RLIMIT_NOFILE, &files);

    int affordable = (int)(files.rlim_cur - MIN(reserve, files.rlim_cur / 4 * 3));
    if (affordable < s->max_connections)
        log_warning("the limit on open files leaves room for %d connections; raise it for more",
                    affordable);
    return MIN(affordable, s->max_connections);
}

static status start_daemon(http_server *server, int listener, problem *p)
{
    const settings *s = server->calls.app->settings;
    int connections = affordable_connections(s),
        threads = MIN((s->threads + 1) / 2, connections / 8);
    server->calls.app->polls.max_count = (size_t)connections / 4 * 3;
    if (!(server->watchdog = watchdog_create(server->calls.app, connections)))
        return STATUS_NO_MEMORY;

    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, listener},
        {MHD_OPTION_THREAD_POOL_SIZE, threads > 1 ? threads : 0},
        {MHD_OPTION_CONNECTION_LIMIT, connections},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_BYTES},
        {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)note_connection, server->watchdog},
        {MHD_OPTION_URI_LOG_CALLBACK, (intptr_t)call_begin, &server->calls},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)call_end, &server->calls},

        /* In epoll mode the library can miss that a client has left, and only this frees it. */
        {MHD_OPTION_CONNECTION_TIMEOUT, (intptr_t)(2 * s->client_timeout) + 1},
        {MHD_OPTION_END},
    };
    server->daemon = MHD_start_daemon(
        MHD_USE_EPOLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME | MHD_USE_TURBO, 0, NULL, NULL,
        call_continue, &server->calls, MHD_OPTION_ARRAY, options, MHD_OPTION_END);
    return server->daemon ? STATUS_OK : refuse(p, STATUS_FAILED, "the HTTP server could not start");
}

status http_start(http_server **out, app *a, char bound[ADDRESS_TEXT_SIZE], problem *p)
{
    int listener;
    TRY(address_listen(a->settings->listen, &listener, bound, p));
    http_server *server = *out = calloc(1, sizeof *server);
    if (!server)
        return STATUS_NO_MEMORY;

    server->calls.app = a;
    status st = start_daemon(server, listener, p);
    if (st != STATUS_OK) {
        watchdog_destroy(server->watchdog);
        free(server);
    }
    return st;
}

void http_stop(http_server *server)
{
    call_context *calls = &server->calls;
    int listener = MHD_quiesce_daemon(server->daemon);
    app_begin_stopping(calls->app);

    for (int64_t deadline_ns = monotonic_ns() + DRAIN_NS;
         calls->answering && monotonic_ns() < deadline_ns;)
        usleep(2000);

    /* What is not done by now is refused, and those refusals get a moment to leave. */
    app_give_up(calls->app);
    while (calls->deferred)
        usleep(2000);
    for (int turns = 0; calls->answering && turns < 100; turns++)
        usleep(2000);

    MHD_stop_daemon(server->daemon);
    watchdog_destroy(server->watchdog);
    close(listener);
    free(server);
}
