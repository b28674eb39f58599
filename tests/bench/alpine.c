/* tests/bench/alpine.c: heights with rivers and erosion, at every lod, and for one point. */
#include <stdio.h>

#include "tests/bench/race.h"
#include "tests/bench/rows.h"
#include "tests/bench/scene.h"

#define TILES 12
#define ROUNDS 5

/* With `cold`, each fill finds an empty memo. Else only the first round does. */
static double fill_us(scene *s, int lod, int side, bool cold)
{
    double total = 0;
    for (int64_t t = 0; t < TILES; t++) {
        /* Lod 0 takes a tile every few kilometres, to meet mountains, rivers and plains. */
        int64_t step = MAX(256, 3000 >> lod);
        rect area = {lod, t % 4 * step, t / 4 * step, side, side};
        double best = INFINITY;

        for (int round = 0; round < ROUNDS; round++) {
            if (cold) {
                memo_destroy(s->work->own_memo);
                REQUIRE((s->work->memo = s->work->own_memo = memo_create(MEMO_BYTES)));
            }
            surface ground;
            work_reset(s->work);
            double start = clock_us(CLOCK_THREAD_CPUTIME_ID);
            REQUIRE(surface_fill(&s->world, s->work, area, SURFACE_HEIGHT, &ground) == STATUS_OK);
            best = fmin(best, clock_us(CLOCK_THREAD_CPUTIME_ID) - start);
        }
        total += best;
    }
    return total / TILES;
}

void bench_alpine(void)
{
    scene s = scene_open("alpine");
    double finest = fill_us(&s, 0, 257, false), point = fill_us(&s, 0, 2, false);

    printf("\nalpine: 257 by 257 heights, in µs and over lod 0's\n");
    for (int lod = 0; lod <= MAX_LOD; lod++) {
        double warm = lod ? fill_us(&s, lod, 257, false) : finest,
               cold = fill_us(&s, lod, 257, true);
        printf("  lod %-2d  warm memo %7.0f %5.1fx %-6s  empty memo %7.0f %5.1fx %s\n", lod, warm,
               warm / finest, verdict(warm <= 3 * finest), cold, cold / finest,
               verdict(cold <= 20 * finest));
    }
    printf("  a point           %7.0f %5.2fx %s\n", point, point / finest,
           verdict(point <= finest / 10));
    scene_close(&s);
}
