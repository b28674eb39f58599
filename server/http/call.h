/* server/http/call.h: one request on one connection, from libmicrohttpd's callbacks to the
 * pipeline. */
#pragma once
#include <microhttpd.h>

#include "server/http/watchdog.h"

/* What the callbacks share. The library aborts if it is stopped while a connection is suspended, so
 * `deferred` counts those, and none is added once the app is stopping. */
typedef struct {
    app *app;
    atomic_int answering, deferred;
} switchboard;

/* The callbacks for the URI log, for access and for completion. Each takes a switchboard, and
 * expects the connection's socket context to be its `watched`. */
void *call_begin(void *board, const char *raw_target, struct MHD_Connection *connection);
enum MHD_Result call_continue(void *board, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *upload,
                              size_t *upload_size, void **state);
void call_end(void *board, struct MHD_Connection *connection, void **state,
              enum MHD_RequestTerminationCode reason);
