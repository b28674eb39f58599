/* tests/unit/landscape_test.c: the `landscape` layer holds its water, and follows a painting. */
#include "core/surface/ground.h"
#include "tests/unit/measures.h"
#include "tests/unit/pngs.h"
#include "tests/unit/river_checks.h"

#define SIDE 256

static bool in_disc(int i, int j, int x, int z, int radius)
{
    return (i - x) * (i - x) + (j - z) * (j - z) < radius * radius;
}

/* An island with a bay, an inland sea, and an islet. It reaches the picture's east border. */
static bool is_land(int i, int j)
{
    bool main = in_disc(i, j, 120, 120, 100) || (i > 200 && j > 100 && j < 150);
    return (main && !in_disc(i, j, 150, 215, 35) && !in_disc(i, j, 160, 90, 22)) ||
           in_disc(i, j, 25, 230, 14);
}

static bool is_range(int i, int j)
{
    return i > 55 && i < 95 && j > 60 && j < 180;
}

static unsigned sketch(int i, int j, int channel_index)
{
    /* Green as paint programs have it, which is not pure. */
    return is_range(i, j) ? 255 : is_land(i, j) * (channel_index == 1 ? 177 : 34);
}

static const char *painted_recipe(double pixel_size, const char *keys)
{
    const char *uri = png_data_uri((png_plan){SIDE, SIDE, PNG_COLOR_TYPE_RGB, 8, sketch});
    buffer *text = test_buffer();
    buffer_printf(text,
                  "{'maps': {'coast': {'image': '%s', 'channel': 'green', 'pixel_size': %g},"
                  "'ranges': {'image': '%s', 'channel': 'red', 'pixel_size': %g}}, 'layers': ["
                  "{'type': 'landscape', 'land_map': 'coast', 'mountain_map': 'ranges'%s},"
                  "{'type': 'runoff'}]}%c",
                  uri, pixel_size, uri, pixel_size, keys, 0);
    return (const char *)text->bytes;
}

/* Pixels are 2 to the power of `lod` metres wide, so that each is one sample. */
static void assert_follows_the_sketch(int lod, uint64_t seed)
{
    const world *wd = with_seed(world_of("%s", painted_recipe(1 << lod, "")), seed);
    work_reset(test_work());
    surface s = fill(wd, (rect){lod, 0, 0, SIDE, SIDE}, SURFACE_WATER);
    double agreed = 0, heights[2] = {0}, counts[2] = {0};
    for (int j = 0; j < SIDE; j++)
        for (int i = 0; i < SIDE; i++) {
            float height = s.height[rect_index(s.area, i, j)];
            agreed += (height > 0) == is_land(i, j);
            heights[is_range(i, j)] += is_land(i, j) * height;
            counts[is_range(i, j)] += is_land(i, j);
        }
    assert_between(agreed / (SIDE * SIDE), 0.95, 0.999);
    assert_between(heights[1] / counts[1], 2 * heights[0] / counts[0], INFINITY);
    assert_true(s.water[rect_index(s.area, 160, 90)] == 0);
    assert_true(s.height[rect_index(s.area, 25, 230)] > 0);
}

TEST(an_island_and_a_continent_follow_their_sketch)
{
    for (uint64_t seed = 0; seed < 4; seed++)
        for (int lod = 4; lod <= 11; lod += 1 + lod % 3)
            assert_follows_the_sketch(lod, seed);
}

TEST(painted_rivers_reach_the_sea)
{
    for (int pixel_size = 16; pixel_size <= 1600; pixel_size *= 10) {
        const world *wd = world_of("%s", painted_recipe(pixel_size, ""));
        for (uint64_t seed = 0; seed < 4; seed++) {
            const world *seeded = with_seed(wd, seed);
            int followed = 0;
            for (int k = 0; k < 25; k++) {
                work_reset(test_work());
                rect tile = tile_at(seeded, 0, (60 + k % 5 * 30) * pixel_size,
                                    (60 + (k - k % 5) * 6) * pixel_size);
                river_lines lines = lines_of(seeded, rect_grown(tile, MIN(1000, 4 * pixel_size)));
                if (lines.count > 2) {
                    river_point near = lines.points[1];
                    lines = lines_of(seeded, tile_at(seeded, 0, near.x, near.z));
                    followed += lines.count && follow_to_its_end(seeded, lines.points[0]) > 0;
                }
            }
            assert_between(followed, 3, 25);
        }
    }
}

TEST(the_sea_bed_has_no_step_at_the_border_of_a_painting)
{
    const world *wd = world_of("%s", painted_recipe(200, ""));
    surface s = fill(wd, (rect){7, -40, 190, 70, 1}, SURFACE_HEIGHT);
    for (int i = 0; i < s.area.width - 1; i++)
        assert_near(s.height[i], s.height[i + 1], 6);
    assert_between(height_at(wd, 0, 100000000, 0), -200, -140);
}

TEST(a_painting_that_does_not_fit_its_valleys_is_refused)
{
    assert_refused(painted_recipe(1000, ", 'valley_spacing': 256"), "at most 256 times");
    assert_refused(painted_recipe(1, ""), "at least 4 times");
    assert_refused("{'layers': [{'type': 'landscape', 'land_map': 'coast'}]}", "land_map");
    assert_refused("{'layers': [{'type': 'noise'}, {'type': 'landscape'}]}", "must come first");
}

/* Visits confluences, mouths and lake shores, which is where banks are hardest to keep. */
TEST(no_water_stands_over_a_dry_bank)
{
    int visited = 0;
    for (int number = 0; number < 2 * PLACES; number++) {
        place p = land_place(built_in_world(number < PLACES ? "peaks" : "gorges"), number % PLACES);
        water_list waters;
        work_reset(test_work());
        assert_ok(ground_waters(p.world, test_work(),
                                rect_grown(tile_at(p.world, 4, p.x_m, p.z_m), 500), &waters));
        for (const water_point *a = waters.points; a < waters.points + waters.count; a++) {
            if (a->role == WATER_FLOWS || a->role == WATER_GOES_ON)
                continue;
            size_t saved = scratch_save(test_work());
            double aside_m = a->role == WATER_LAKE ? 0.7 * a->radius : 0;
            rect centre = {0, llround(a->x + aside_m), llround(a->z), 1, 1};
            surface s = fill(p.world, rect_grown(centre, 60), SURFACE_WATER);
            assert_between(greatest_overhang(&s), 0, 0.3);
            scratch_restore(test_work(), saved);
            visited++;
        }
    }
    assert_between(visited, 100, INFINITY);
}
