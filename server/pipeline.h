/* server/pipeline.h: the way from a request to its reply.
 *
 *     route -> world -> plan and key -> memory | worker: SQLite -> produce -> gzip -> caches
 *
 * What is left of the bar never waits, and runs on the caller's thread. */
#pragma once
#include "server/exchange.h"

/* Takes an exchange that is zeroed but for its app and request. True if the reply is ready. */
bool pipeline_start(exchange *x);

/* Hands over one whose reply was not ready. `wake` gives it back with its reply, from any thread,
 * perhaps before this returns. */
void pipeline_defer(exchange *x, void (*wake)(exchange *x));

/* All of it on the calling thread, with a status in place of a problem document. */
status pipeline_run(exchange *x, work *w);
