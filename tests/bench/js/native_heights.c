/* tests/bench/js/native_heights.c: the native side of heights.mjs.
 *
 *     native_heights RECIPE     prints microseconds for a tile, and nanoseconds for a height */
#include <math.h>
#include <stdio.h>
#include <time.h>

#include "core/terraind.h"

enum { ROUNDS = 15, TILES = 16, CALLS = 1000000 };

static double now_ns(void)
{
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec * 1e9 + (double)t.tv_nsec;
}

int main(int argc, char **argv)
{
    terraind_world *world;
    terraind_error error = {"usage: native_heights RECIPE"};
    if (argc != 2 || terraind_open(&world, argv[1], "42", NULL, &error) != TERRAIND_OK)
        return fprintf(stderr, "%s\n", error.message), 1;

    double tile_ns = INFINITY, height_ns = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double start = now_ns();
        for (int k = 0; k < TILES; k++) {
            char path[64];
            terraind_bytes bytes;
            snprintf(path, sizeof path, "tiles/0/%d/%d/height.f32", k % 4 - 22, k / 4 + 14);
            if (terraind_get(world, path, &bytes, &error) != TERRAIND_OK)
                return fprintf(stderr, "%s\n", error.message), 1;
            terraind_free(&bytes);
        }
        double middle = now_ns();
        for (int k = 0; k < CALLS; k++)
            terraind_height(world, (k & 1023) * 0.11, (k >> 10) * 0.07);
        tile_ns = fmin(tile_ns, (middle - start) / TILES);
        height_ns = fmin(height_ns, (now_ns() - middle) / CALLS);
    }
    printf("%g %g\n", tile_ns / 1000, height_ns);
    terraind_close(world);
    return 0;
}
