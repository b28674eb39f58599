/* server/http/watchdog.h: closes connections whose clients are too slow. Thread-safe.
 *
 * The library's own time-out counts only silence, so a byte now and then would defeat it. */
#pragma once
#include "server/app.h"

typedef enum {
    PHASE_IDLE,      /* Between requests. */
    PHASE_RECEIVING, /* The client is sending a request. */
    PHASE_WORKING,   /* The server is the one who is late. */
    PHASE_SENDING,   /* The client is taking a reply, or one part of it. */
} connection_phase;

typedef struct watchdog watchdog;
typedef struct watched watched;

/* NULL when memory or threads run out. */
watchdog *watchdog_create(app *a, int max_connections);
void watchdog_destroy(watchdog *dog);

/* NULL when memory runs out. Remove a connection before its socket is closed. */
watched *watchdog_add(watchdog *dog, int socket);
void watchdog_remove(watchdog *dog, watched *w);

/* `bytes` is what must be moved in the phase, which earns it more time. Accepts NULL. */
void watched_enter(watched *w, connection_phase phase, size_t bytes);
