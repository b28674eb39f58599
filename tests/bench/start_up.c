/* tests/bench/start_up.c: the memory that a server holds before it is asked for anything. */
#include <stdio.h>

#include "tests/bench/rows.h"
#include "tests/bench/servers.h"

#define TARGET_MB 20

static score resident(void *context)
{
    return (score){.cost = server_resident_mb(context)};
}

void bench_start_up(void)
{
    server terraind = server_start_terraind(NULL, NULL), nginx = server_start_nginx();

    /* A server listens before it is ready, but answers only after. */
    buffer replies[] = {server_get(&terraind, "/healthz"), server_get(&nginx, "/nginx.conf")};
    for (size_t i = 0; i < COUNT_OF(replies); i++)
        buffer_release(&replies[i]);

    race_run(&(race){"start-up: resident memory", "MB", .rounds = 1,
                     .contenders = {
                         {"terraind", .measure = resident, .context = &terraind},
                         {"nginx, as one process", .measure = resident, .context = &nginx},
                     }});
    printf("  under %d MB: %s\n", TARGET_MB, verdict(server_resident_mb(&terraind) < TARGET_MB));
    server_stop(&terraind);
    server_stop(&nginx);
}
