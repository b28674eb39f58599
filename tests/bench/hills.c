/* tests/bench/hills.c: a height.png that no cache holds, in process and through the server. */
#include <inttypes.h>
#include <stdio.h>

#include "tests/bench/load.h"
#include "tests/bench/peers.h"
#include "tests/bench/race.h"
#include "tests/bench/rows.h"

static size_t with_terraind(void *context)
{
    scene *s = context;
    surface ground;
    work_reset(s->work);
    REQUIRE(surface_fill(&s->world, s->work, scene_next_tile(s), SURFACE_HEIGHT, &ground) ==
            STATUS_OK);
    return scene_height_png(s, &ground);
}

static size_t with_libdeflate(void *context)
{
    return stb_height_png(context, libdeflate_png);
}

static size_t with_libpng(void *context)
{
    return stb_height_png(context, libpng_fastest);
}

void bench_hills(void)
{
    scene s = scene_open("hills");
    race_run(&(race){"hills: a cold height.png, generated and encoded",
                     .contenders = {
                         {"terraind", with_terraind, .context = &s},
                         {"stb_perlin and libdeflate", with_libdeflate, .context = &s},
                     }});
    scene_close(&s);
}

void bench_hills_http(void)
{
    scene s = scene_open("hills");
    server terraind = server_start_terraind(NULL, NULL);
    load cold = {&terraind, "/v1/worlds/hills:42/tiles/0/%d/0/height.png"};

    race_run(&(race){"hills-http: the same through HTTP and into both caches, in the server's CPU",
                     .rounds = LOAD_ROUNDS,
                     .contenders = {
                         {"terraind", .measure = load_measure, .context = &cold},
                         {"stb_perlin and libpng, with no server", with_libpng, .context = &s},
                     }});

    /* A write that is dropped costs nothing, and so flatters the figure. */
    printf("  %" PRIu64 " of %" PRIu64 " cache writes were dropped\n",
           server_metric(&terraind, "disk_cache_dropped_writes_total"),
           server_metric(&terraind, "generated_total"));
    REQUIRE(server_answered(&terraind, "memory") + server_answered(&terraind, "disk") == 0);
    server_stop(&terraind);
    scene_close(&s);
}
