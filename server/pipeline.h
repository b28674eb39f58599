/* server/pipeline.h: the way from a request to its reply.
 *
 *     route -> world -> plan and key -> memory | worker: SQLite -> produce -> gzip -> caches
 *
 * What is left of the bar never waits, and runs on the caller's thread. */
#pragma once
#include "server/exchange.h"

/* Takes an exchange that is zeroed but for its app and the head of its request, and finds its
 * route. False if it is refused, and then its reply is ready. */
bool pipeline_admit(exchange *x);

/* The most that an admitted request's body may hold. */
size_t pipeline_body_limit(const exchange *x);

/* Adds to its body. False if it is refused, and then its reply is ready. */
bool pipeline_receive(exchange *x, const char *bytes, size_t size);

/* Refuses an admitted request. */
void pipeline_refuse(exchange *x, status st);

/* Takes an admitted request that has all of its body. True if the reply is ready. */
bool pipeline_start(exchange *x);

/* Hands over one whose reply was not ready, or whose stream has more. `wake` gives it back with its
 * reply, from any thread, perhaps before this returns. */
void pipeline_defer(exchange *x, void (*wake)(exchange *x));

/* All of it on the calling thread, with a status in place of a problem document. */
status pipeline_run(exchange *x, work *w);

/* The same for the next part of its stream. */
status pipeline_run_more(exchange *x, work *w);
