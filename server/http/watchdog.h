/* server/http/watchdog.h: notices clients that are too slow or have left, and gives the app its
 * ticks. Thread-safe.
 *
 * The library's own time-out counts only silence, so a byte now and then would defeat it. And it
 * does not look at a suspended connection at all. */
#pragma once
#include "server/app.h"

typedef enum {
    CONNECTION_IDLE,      /* Between requests. */
    CONNECTION_RECEIVING, /* The client is sending a request. */
    CONNECTION_WORKING,   /* The client is waiting for the server. */
    CONNECTION_SENDING,   /* The client is taking a reply, or one part of it. */
} connection_state;

typedef struct watchdog watchdog;
typedef struct watched watched;

/* NULL when memory or threads run out. */
watchdog *watchdog_create(app *a, int max_connections);
void watchdog_destroy(watchdog *dog);

/* NULL when memory runs out. Remove a connection before its socket is closed. */
watched *watchdog_add(watchdog *dog, int socket);
void watchdog_remove(watchdog *dog, watched *w);

/* `bytes` is what must be moved in that state, which earns it more time. `holding`, which may be
 * NULL, is what it keeps of the budget meanwhile. */
void watched_enter(watched *w, connection_state state, size_t bytes, const claim *holding);

client *watched_client(watched *w);
int watched_socket(const watched *w);
