/* tests/bench/load.h: what a request costs a server, under load from wrk. */
#pragma once
#include "tests/bench/servers.h"

#define LOAD_ROUNDS 3 /* Of a second each. */

typedef struct {
    const server *server;
    const char *path; /* Its %d counts up, */
    int cycle;        /* and starts again here. With 0, no path is ever asked for twice. */
    int rounds_played;
} load;

/* A contender's `measure`: the CPU time of the server's whole process, for each request. */
score load_measure(void *context);
