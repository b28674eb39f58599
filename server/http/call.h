/* server/http/call.h: one request on one connection, from libmicrohttpd's callbacks to the
 * pipeline. */
#pragma once
#include <microhttpd.h>

#include "server/http/watchdog.h"

/* What the library may use for each connection: the headers, 64 bytes for each line of them, and
 * then the reply's. It clears all of this for every request. */
#define CONNECTION_BYTES ((size_t)44 << 10)

/* What the callbacks share. The library aborts if it is stopped while a connection is suspended, so
 * `deferred` counts those, and none is added once the app has given up. */
typedef struct {
    app *app;
    atomic_int answering, deferred;
} call_context;

/* The callbacks for the URI log, for access and for completion. Each takes a call_context, and
 * expects the connection's socket context to be its `watched`. */
void *call_begin(void *context, const char *raw_target, struct MHD_Connection *connection);
enum MHD_Result call_continue(void *context, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *upload,
                              size_t *upload_size, void **state);
void call_end(void *context, struct MHD_Connection *connection, void **state,
              enum MHD_RequestTerminationCode reason);
