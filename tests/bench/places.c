/* tests/bench/places.c: finding places and routing roads around the spawns of `peaks`. */
#include <stdio.h>
#include <stdlib.h>

#include "core/schema/document.h"
#include "core/terraind.h"
#include "tests/bench/race.h"
#include "tests/bench/rows.h"

#define SEEDS 9
#define ROUTE_M 10000

static const char *const kinds[] = {"peak", "flat",  "river_mouth",
                                    "lake", "coast", "object&name=boulder"};

typedef struct {
    double first_ms[SEEDS], again_ms[SEEDS];
    int failures;
} timings;

static double time_ms(terraind_world *world, const char *path, int *failures)
{
    terraind_bytes reply;
    double start = clock_us(CLOCK_THREAD_CPUTIME_ID);
    *failures += terraind_get(world, path, &reply, NULL) != TERRAIND_OK;
    terraind_free(&reply);
    return (clock_us(CLOCK_THREAD_CPUTIME_ID) - start) / 1000;
}

static void time_twice(const char *seed, const char *path, int number, timings *t)
{
    terraind_world *world;
    REQUIRE(terraind_open(&world, "peaks", seed, NULL, NULL) == TERRAIND_OK);
    t->first_ms[number] = time_ms(world, path, &t->failures);
    t->again_ms[number] = time_ms(world, path, &(int){0});
    terraind_close(world);
}

static void find_spawn(const char *seed, double *x, double *z)
{
    terraind_world *world;
    terraind_bytes reply;
    REQUIRE(terraind_open(&world, "peaks", seed, NULL, NULL) == TERRAIND_OK);
    REQUIRE(terraind_get(world, "", &reply, NULL) == TERRAIND_OK);
    json_t *description = json_loads((const char *)reply.data, 0, NULL);
    REQUIRE(json_unpack(description, "{s[FFF]}", "spawn", x, &(double){0}, z) == 0);
    json_decref(description);
    terraind_free(&reply);
    terraind_close(world);
}

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static void print_timings(const char *name, timings *t)
{
    qsort(t->first_ms, SEEDS, sizeof(double), ascending);
    qsort(t->again_ms, SEEDS, sizeof(double), ascending);
    printf("  %-20s new place %4.0f, at most %4.0f; known place %4.0f, at most %4.0f; %d refused\n",
           name, t->first_ms[SEEDS / 2], t->first_ms[SEEDS - 1], t->again_ms[SEEDS / 2],
           t->again_ms[SEEDS - 1], t->failures);
}

void bench_places(void)
{
    timings found[COUNT_OF(kinds)] = {0}, routed = {0};
    for (int number = 0; number < SEEDS; number++) {
        char seed[] = {(char)('1' + number), '\0'}, path[160];
        double x, z;
        find_spawn(seed, &x, &z);
        for (size_t k = 0; k < COUNT_OF(kinds); k++) {
            snprintf(path, sizeof path, "find?kind=%s&x=%.0f&z=%.0f&radius=20000", kinds[k], x, z);
            time_twice(seed, path, number, &found[k]);
        }
        snprintf(path, sizeof path, "route?from=%.0f,%.0f&to=%.0f,%.0f", x, z, x + ROUTE_M, z);
        time_twice(seed, path, number, &routed);
    }
    printf("\nplaces: milliseconds from the spawns of %d seeds of `peaks`, the median first\n",
           SEEDS);
    for (size_t k = 0; k < COUNT_OF(kinds); k++)
        print_timings(kinds[k], &found[k]);
    print_timings("route of 10 km", &routed);
}
