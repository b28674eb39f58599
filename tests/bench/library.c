/* tests/bench/library.c: what a game pays for each call of the library, on one thread. */
#include <stdio.h>

#include "core/base/hash.h"
#include "core/terraind.h"
#include "tests/bench/race.h"
#include "tests/bench/rows.h"

#define TICKS 600
#define MOST_BODIES 1000

static double now_us(void)
{
    return clock_us(CLOCK_THREAD_CPUTIME_ID);
}

/* From -1 to 1. */
static double scatter(uint64_t k)
{
    return (double)(hash_mix(k + 1) >> 11) * 0x1p-52 - 1;
}

/* Bodies start within `spread` metres, and run at up to 8 m/s for ten seconds of 60 ticks. The
 * figure includes the ground that they run onto, but not that on which they start. */
static double height_ns(terraind_world *world, uint64_t bodies, double spread)
{
    double start = 0, sum = 0;
    for (int tick = 0; tick <= TICKS; tick++) {
        if (tick == 1)
            start = now_us();
        for (uint64_t k = 0; k < MOST_BODIES; k++) {
            uint64_t body = 4 * (k % bodies);
            sum += terraind_height(world, spread * scatter(body) + scatter(body + 1) * tick / 10,
                                   spread * scatter(body + 2) + scatter(body + 3) * tick / 10);
        }
    }
    REQUIRE(isfinite(sum));
    return (now_us() - start) * 1000 / TICKS / MOST_BODIES;
}

static double get_us(terraind_world *world, const char *product)
{
    double start = now_us();
    for (int x = 0; x < 16; x++) {
        char path[64];
        terraind_bytes bytes;
        snprintf(path, sizeof path, "tiles/0/%d/2/%s", x, product);
        REQUIRE(terraind_get(world, path, &bytes, NULL) == TERRAIND_OK);
        terraind_free(&bytes);
    }
    return (now_us() - start) / 16;
}

void bench_library(void)
{
    static const char *const products[] = {"height.f32", "height.png", "mesh.glb", "objects.json"};
    terraind_world *world;
    double start = now_us();
    REQUIRE(terraind_open(&world, "alpine", "42", NULL, NULL) == TERRAIND_OK);
    printf("\nThe library, on alpine\n  open                              %7.0f µs\n",
           now_us() - start);

    double one = height_ns(world, 1, 1000);
    printf("  a height, for one body            %7.0f ns %s\n", one, verdict(one < 100));
    printf("  for 1,000 bodies over 1 km²       %7.0f ns\n", height_ns(world, MOST_BODIES, 500));
    for (size_t k = 0; k < COUNT_OF(products); k++)
        printf("  %-33s %7.0f µs\n", products[k], get_us(world, products[k]));
    terraind_close(world);
}
