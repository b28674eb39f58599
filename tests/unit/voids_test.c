#include "core/layers/voids.h"
#include "tests/unit/support.h"

typedef struct {
    picture ground;
    uint8_t *is_void;
} holed;

typedef float shape(int i, int j);

/* Both satisfy Laplace's equation, so a fill should give them back. */
static float slope(int i, int j)
{
    return 3000 + 0.5f * (float)i - 0.25f * (float)j;
}

static float saddle(int i, int j)
{
    return (float)((i - 200) * (i - 200) - (j - 150) * (j - 150)) / 400;
}

static holed ground_of(shape *height, int width, int height_px)
{
    size_t size = (size_t)width * (size_t)height_px;
    holed h = {{width, height_px, .numbers = test_memory(size, sizeof(float))},
               test_memory(size, 1)};
    for (size_t at = 0; at < size; at++)
        h.ground.numbers[at] = height((int)(at % width), (int)(at / width));
    return h;
}

static void punch(holed h, int64_t centre_i, int64_t centre_j, int64_t radius)
{
    for (size_t at = 0; at < picture_size(h.ground); at++) {
        int64_t i = (int64_t)(at % h.ground.width) - centre_i;
        int64_t j = (int64_t)(at / h.ground.width) - centre_j;
        if (i * i + j * j <= radius * radius)
            h.is_void[at] = true, h.ground.numbers[at] = -9999;
    }
}

static void assert_restored(holed h, shape *height, double tolerance)
{
    assert_ok(voids_fill(h.ground, h.is_void));
    for (size_t at = 0; at < picture_size(h.ground); at++)
        assert_near(h.ground.numbers[at],
                    height((int)(at % h.ground.width), (int)(at / h.ground.width)),
                    h.is_void[at] ? tolerance : 0);
}

TEST(a_slope_and_a_saddle_run_on_across_a_large_void)
{
    shape *const shapes[] = {slope, saddle};
    for (size_t n = 0; n < COUNT_OF(shapes); n++) {
        holed h = ground_of(shapes[n], 501, 433);
        punch(h, 250, 215, 200);
        assert_restored(h, shapes[n], 0.25);
    }
}

TEST(a_slope_runs_on_across_ragged_voids)
{
    for (int round = 0; round < 10; round++) {
        holed h = ground_of(slope, (int)random_between(150, 200), (int)random_between(150, 200));
        for (int n = 0; n < 40; n++)
            punch(h, random_between(22, 127), random_between(22, 127), random_between(0, 20));
        assert_restored(h, slope, 0.25);
    }
}

TEST(any_voids_in_any_shape_of_picture_stay_within_the_known_heights)
{
    for (int round = 0; round < 300; round++) {
        int width = (int)random_between(1, round % 2 ? 3 : 70), height = (int)random_between(1, 70);
        holed h = ground_of(slope, width, height);
        int64_t known_percent = random_between(0, 1) * random_between(0, 100);
        size_t spared = (size_t)random_between(0, width * height - 1);
        float lowest = INFINITY, highest = -INFINITY;
        for (size_t at = 0; at < picture_size(h.ground); at++) {
            float *value = &h.ground.numbers[at];
            h.is_void[at] = at != spared && random_between(0, 99) >= known_percent;
            *value = h.is_void[at] ? NAN : (float)random_between(-500, 500);
            lowest = fminf(lowest, *value), highest = fmaxf(highest, *value);
        }
        assert_ok(voids_fill(h.ground, h.is_void));
        for (size_t at = 0; at < picture_size(h.ground); at++)
            assert_between(h.ground.numbers[at], lowest, highest);
    }
}

TEST(greys_are_filled_as_numbers_are)
{
    uint16_t greys[] = {1000, 0, 0, 0, 1004, 1000, 0, 0, 0, 1004};
    const uint8_t is_void[] = {0, 1, 1, 1, 0, 0, 1, 1, 1, 0};
    assert_ok(voids_fill((picture){5, 2, greys}, is_void));
    for (int at = 0; at < 10; at++)
        assert_int_equal(greys[at], 1000 + at % 5);
}
