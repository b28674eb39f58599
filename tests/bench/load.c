#include "tests/bench/load.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define PATHS_PER_ROUND 100000
#define SETTLE_US 200000 /* For the work that goes on behind the replies, which counts too. */
#define REPORT "wrk.log"

static void run_wrk(load *l)
{
    char script[PATH_MAX], url[32], first[16], count[16];
    REQUIRE(realpath("tests/bench/load.lua", script));
    snprintf(url, sizeof url, "http://127.0.0.1:%d", l->server->port);
    snprintf(first, sizeof first, "%d", l->cycle ? 0 : l->rounds_played++ * PATHS_PER_ROUND);
    snprintf(count, sizeof count, "%d", l->cycle ? l->cycle : PATHS_PER_ROUND);

    const char *arguments[] = {
        "wrk",  "--threads=1", "--connections=8", "--duration=1s", "--script",
        script, url,           l->path,           first,           count,
        NULL};
    server_run(l->server, REPORT, arguments);
}

score load_measure(void *context)
{
    const server *s = ((load *)context)->server;
    clockid_t cpu;
    REQUIRE(clock_getcpuclockid(s->pid, &cpu) == 0);

    double start_us = clock_us(cpu);
    run_wrk(context);
    usleep(SETTLE_US);
    double spent_us = clock_us(cpu) - start_us;

    uint64_t requests = server_logged(s, REPORT, "requests=");
    REQUIRE(requests > 0 && server_logged(s, REPORT, "errors=") == 0);
    return (score){spent_us / (double)requests, server_logged(s, REPORT, "bytes=") / requests};
}
