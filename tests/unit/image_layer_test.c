#include "core/base/hash.h"
#include "tests/unit/measures.h"
#include "tests/unit/pngs.h"

enum { WIDTH = 33, HEIGHT = 21 };

static unsigned speckles(int i, int j, int channel_index)
{
    return (unsigned)hash_cell((uint64_t)channel_index, i, j) % 256;
}

static unsigned ramp(int i, int j, int channel_index)
{
    (void)channel_index;
    return (unsigned)(3 * i + 5 * j);
}

static unsigned terraces(int i, int j, int channel_index)
{
    (void)j, (void)channel_index;
    return (unsigned)i / 4;
}

static unsigned checkers(int i, int j, int channel_index)
{
    (void)channel_index;
    return (i + j) % 2 ? 255 : 0;
}

static const char *uri_of(pixel_source *pixels)
{
    return png_data_uri((png_plan){WIDTH, HEIGHT, PNG_COLOR_TYPE_GRAY, 8, pixels});
}

/* A metre for each level of grey. */
static const world *image_world(pixel_source *pixels, const char *keys)
{
    return world_of("{'layers': [{'type': 'image', 'image': '%s', 'max': 255, %s}]}",
                    uri_of(pixels), keys);
}

/* Pixel (i, j) of `speckles` lies at sample (x + i * step, z + j * step). */
static void assert_speckles_at(const world *wd, int64_t x, int64_t z, int step)
{
    for (int j = 0; j < HEIGHT; j++)
        for (int i = 0; i < WIDTH; i++)
            assert_near(height_at(wd, 0, x + i * step, z + j * step), speckles(i, j, 0), 1e-3);
}

TEST(pixels_lie_at_their_size_times_their_index_plus_the_offset)
{
    assert_speckles_at(image_world(speckles, "'pixel_size': 1"), 0, 0, 1);
    assert_speckles_at(image_world(speckles, "'pixel_size': 3, 'offset': [-40, 7]"), -40, 7, 3);
    assert_speckles_at(image_world(speckles, "'edge': 'island', 'offset': [2e9, -2e9]"), 2000000000,
                       -2000000000, 1);
}

TEST(a_centred_image_has_its_middle_at_the_origin)
{
    assert_speckles_at(image_world(speckles, "'pixel_size': 2, 'offset': 'center'"), -(WIDTH - 1),
                       -(HEIGHT - 1), 2);
}

TEST(the_seed_picks_the_part_of_the_image_at_the_origin)
{
    const world *wd = image_world(ramp, "'edge': 'island', 'offset': 'seed'");
    rect seeds = {0, 0, 0, 64, 1};
    float heights[64];
    for (int seed = 0; seed < seeds.width; seed++)
        heights[seed] = height_at(with_seed(wd, (uint64_t)seed), 0, 0, 0);

    statistics s = measure_plane(seeds, heights);
    assert_between(s.min, 0.001, 50);
    assert_between(s.max, 150, ramp(WIDTH - 1, HEIGHT - 1, 0));
}

TEST(a_chosen_channel_maps_from_min_to_max_and_adds_to_the_layers_below)
{
    const world *wd =
        world_of("{'layers': [{'type': 'noise', 'amplitude': 0, 'base': 1000}, "
                 "{'type': 'image', 'image': '%s', 'channel': 'blue', 'min': 10, 'max': -500}]}",
                 png_data_uri((png_plan){WIDTH, HEIGHT, PNG_COLOR_TYPE_RGB, 8, speckles}));
    for (int i = 0; i < WIDTH; i++)
        assert_near(height_at(wd, 0, i, 4), 1010 - 2.0 * speckles(i, 4, 2), 1e-3);
}

TEST(a_slope_stays_straight_between_pixels)
{
    const world *wd = image_world(ramp, "'pixel_size': 8");
    for (int i = 8; i < 100; i++)
        assert_near(height_at(wd, 0, i, 108 - i), (3 * i + 5 * (108 - i)) / 8.0, 1e-3);
}

TEST(interpolation_never_leaves_min_and_max)
{
    statistics s =
        measure_heights(image_world(speckles, "'pixel_size': 5"), (rect){0, 0, 0, 165, 105});
    assert_between(s.min, 0, 1);
    assert_between(s.max, 254, 255);
}

TEST(a_repeating_image_tiles_the_whole_world)
{
    const world *wd = image_world(speckles, "'edge': 'repeat'");
    assert_speckles_at(wd, -WIDTH, -HEIGHT, 1);
    assert_speckles_at(wd, 60000000LL * WIDTH, -100000000LL * HEIGHT, 1);
}

TEST(a_clamped_image_stretches_its_outer_pixels)
{
    const world *wd = image_world(speckles, "'edge': 'clamp'");
    for (int n = 0; n < HEIGHT; n++) {
        assert_near(height_at(wd, 0, -1 - n, n), speckles(0, n, 0), 1e-3);
        assert_near(height_at(wd, 0, n, WORLD_REACH), speckles(n, HEIGHT - 1, 0), 1e-3);
    }
}

TEST(an_island_slopes_to_min_over_its_shore)
{
    const world *wd = image_world(ramp, "'edge': 'island', 'shore': 1, 'min': -20");
    for (int i = WIDTH - 1; i < 2 * WIDTH - 1; i++)
        assert_between(height_at(wd, 0, i, 10) - height_at(wd, 0, i + 1, 10), 0.01, 8);
    assert_near(height_at(wd, 0, 2 * WIDTH - 1, 10), -20, 0);
    assert_near(height_at(wd, 0, -WORLD_REACH, 10), -20, 0);
}

TEST(blur_turns_terraces_into_a_slope)
{
    const world *sharp = image_world(terraces, "'blur': 0");
    const world *blurred = image_world(terraces, "'blur': 3");
    assert_near(height_at(sharp, 0, 10, 5), height_at(sharp, 0, 9, 5), 0);
    for (int i = 4; i < WIDTH - 5; i++)
        assert_near(height_at(blurred, 0, i, 5), (i - 1.5) / 4, 0.02);
}

TEST(a_coarse_lod_averages_what_it_cannot_hold)
{
    const world *wd = world_of("{'layers': [{'type': 'image', 'image': '%s'}]}",
                               png_data_uri((png_plan){32, 32, PNG_COLOR_TYPE_GRAY, 8, checkers}));
    for (int lod = 1; lod <= MAX_LOD; lod++) {
        statistics s = measure_heights(wd, (rect){lod, -20, -20, 40, 40});
        assert_near(s.min, 50, 1);
        assert_near(s.max, 50, 1);
    }
}

TEST(a_coarse_lod_keeps_the_image_in_its_place)
{
    const world *wd = image_world(ramp, "'edge': 'clamp'");
    for (int i = 4; i < 13; i++)
        assert_near(height_at(wd, 1, i, 5), ramp(2 * i, 10, 0), 0.2);
    for (int i = 3; i < 6; i++)
        assert_near(height_at(wd, 2, i, 2), ramp(4 * i, 8, 0), 0.5);
}
