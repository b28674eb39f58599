/* tests/bench/alpine.c: heights with rivers and erosion, at every lod, and for one point. */
#include <stdio.h>

#include "tests/bench/race.h"
#include "tests/bench/rows.h"
#include "tests/bench/scene.h"

#define TILES 12
#define ROUNDS 5

#define MOST_FIRST_TILE_US 25000

/* Microseconds for a tile: the first of a new place, the same again, and the one beside it. */
typedef struct {
    double cold, warm, next;
} times;

static double fill_us(scene *s, rect area)
{
    surface ground;
    work_reset(s->work);
    double start = clock_us(CLOCK_THREAD_CPUTIME_ID);
    REQUIRE(surface_fill(&s->world, s->work, area, SURFACE_HEIGHT, &ground) == STATUS_OK);
    return clock_us(CLOCK_THREAD_CPUTIME_ID) - start;
}

static times best_times(scene *s, rect area)
{
    times best = {INFINITY, INFINITY, INFINITY};
    rect beside = area;
    beside.x += area.width - 1;
    for (int round = 0; round < ROUNDS; round++) {
        memo_destroy(s->work->own_memo);
        REQUIRE((s->work->memo = s->work->own_memo = memo_create(MEMO_BYTES)));
        best.cold = fmin(best.cold, fill_us(s, area));
        best.warm = fmin(best.warm, fill_us(s, area));
        best.next = fmin(best.next, fill_us(s, beside));
    }
    return best;
}

static times mean_times(scene *s, int lod, int side)
{
    times mean = {0};
    for (int64_t t = 0; t < TILES; t++) {
        /* Lod 0 takes a tile every few kilometres, to meet mountains, rivers and plains. */
        int64_t step = MAX(256, 3000 >> lod);
        times best = best_times(s, (rect){lod, t % 4 * step, t / 4 * step, side, side});
        mean.cold += best.cold / TILES;
        mean.warm += best.warm / TILES;
        mean.next += best.next / TILES;
    }
    return mean;
}

static void bench_lods(const char *name)
{
    scene s = scene_open(name);
    times finest = mean_times(&s, 0, TILE_SIDE);
    double point = mean_times(&s, 0, 2).warm;

    printf("\n%s: 257 by 257 heights, in µs\n", name);
    for (int lod = 0; lod <= MAX_LOD; lod++) {
        times t = lod ? mean_times(&s, lod, TILE_SIDE) : finest;
        printf("  lod %-2d  warm memo %5.0f  next tile %6.0f  empty memo %6.0f %s\n", lod, t.warm,
               t.next, t.cold, verdict(t.cold <= MOST_FIRST_TILE_US));
    }
    printf("  a point           %5.0f %4.2fx %s\n", point, point / finest.warm,
           verdict(point <= finest.warm / 10));
    scene_close(&s);
}

void bench_alpine(void)
{
    bench_lods("alpine");
}

void bench_peaks(void)
{
    bench_lods("peaks");
}

void bench_earth(void)
{
    bench_lods("earth");
}

void bench_gorges(void)
{
    bench_lods("gorges");
}
