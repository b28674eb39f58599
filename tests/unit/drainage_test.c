/* tests/unit/drainage_test.c: the `drainage` layer, and what `landscape` shares with it. */
#include <stdio.h>

#include "core/base/hash.h"
#include "tests/unit/measures.h"
#include "tests/unit/river_checks.h"

TEST(drainage_must_come_first_and_its_range_must_hold_the_sea)
{
    assert_refused("{'layers': [{'type': 'noise'}, {'type': 'drainage'}]}",
                   "layers[1] is 'drainage', which must come first");
    assert_refused("{'layers': [{'type': 'drainage'}, {'type': 'drainage'}]}",
                   "layers[1] is 'drainage', which must come first");
    assert_refused("{'range': [0, 900], 'layers': [{'type': 'drainage'}]}",
                   "must hold the sea_level of 0");
}

TEST(noise_on_top_leaves_rivers_wet)
{
    const world *wd = world_of("{'layers': [{'type': 'drainage'}, "
                               "{'type': 'noise', 'wavelength': 150, 'amplitude': 25}]}");
    for (int number = 0; number < 3; number++)
        assert_rivers_lie_in_beds(land_place(wd, number));
}

/* Every height and water level is a number within the limits. */
static void assert_within(const surface *s, interval limits)
{
    FOR_EACH_SAMPLE (at, s->area) {
        assert_between(s->height[at], limits.min, limits.max);
        if (!isnan(s->water[at]))
            assert_between(s->water[at], s->height[at], limits.max);
    }
}

/* Heights are clamped to the range, so only the layers' own bounds show that no peak is cut flat.
 */
TEST(built_in_landscapes_stay_within_the_bounds_of_their_layers)
{
    static const char *const names[] = {"alpine", "islands", "canyons", "peaks", "gorges"};
    for (size_t r = 0; r < COUNT_OF(names); r++)
        for (int lod = 0; lod <= MAX_LOD; lod++) {
            const world *wd = with_seed(built_in_world(names[r]), (uint64_t)lod);
            work_reset(test_work());
            surface s = fill(wd, random_square(lod, 128), SURFACE_WATER);
            assert_within(&s, wd->recipe->layer_bounds);
            assert_within(&s, wd->recipe->range);
        }
}

TEST(a_narrow_range_holds_the_ground_and_rivers_still_reach_the_sea)
{
    static const interval ranges[] = {{-30, 300}, {-1, 20}};
    for (size_t r = 0; r < COUNT_OF(ranges); r++)
        for (int number = 0; number < 3; number++) {
            place p = land_place(world_of("{'layers': [{'type': 'drainage'}]}"), number);
            p.world = with_seed(
                world_of(
                    "{'range': [%g, %g], 'layers': [{'type': 'drainage'}, {'type': 'erosion'}]}",
                    ranges[r].min, ranges[r].max),
                (uint64_t)number + 1);
            river_point start = river_near(p);
            assert_between(follow_to_its_end(p.world, start), 1, 1e6);

            for (int lod = 0; lod <= 12; lod += 4) {
                work_reset(test_work());
                surface s = fill(p.world, tile_at(p.world, lod, start.x, start.z), SURFACE_WATER);
                assert_within(&s, ranges[r]);
            }
        }
}

/* Writes a layer with each of its numbers at its least, at its most, or left out. */
static void write_extreme_layer(const char *type, char *text, size_t size)
{
    const schema *s =
        world_of("{'layers': [{'type': '%s'}]}", type)->recipe->layers.items[0].schema;
    size_t length = (size_t)snprintf(text, size, "'type': '%s'", type);
    for (const field *f = s->fields; f < s->fields + s->field_count; f++) {
        int64_t pick = random_between(0, 4);
        if (pick < 4 && f->type == FIELD_NUMBER)
            length += (size_t)snprintf(text + length, size - length, ", '%s': %.9g", f->name,
                                       pick < 2 ? f->min : f->max);
    }
}

/* Without a second layer, it has the usual `erosion`. */
static const world *extreme_world(const char *first, const char *second)
{
    static const double spacings[] = {0.05, 1, 1000};
    char lower[1024], upper[1024] = "'type': 'erosion'";
    write_extreme_layer(first, lower, sizeof lower);
    if (second)
        write_extreme_layer(second, upper, sizeof upper);
    return world_of("{'spacing': %g, 'layers': [{%s}, {%s}]}", spacings[random_between(0, 2)],
                    lower, upper);
}

TEST(a_coarse_tile_has_no_pit_in_its_west_edge)
{
    const world *wd = &(world){built_in_world("alpine")->recipe, hash_text(0, "53")};
    surface tile = fill(wd, world_tile(wd, 10, 10, 14), SURFACE_COLOR);
    surface west = fill(wd, world_tile(wd, 10, 9, 14), SURFACE_COLOR);
    assert_near(tile.height[rect_index(tile.area, tile.area.x, tile.area.z + 206)], 235.977, 0.001);
    assert_surfaces_agree(&tile, &west);
}

TEST(extreme_parameters_give_finite_and_seamless_ground_within_the_range)
{
    for (int n = 0; n < 160; n++) {
        const world *wd =
            n < 60 ? extreme_world("drainage", NULL) : extreme_world("landscape", "runoff");
        for (int lod = n % 4; lod <= MAX_LOD; lod += 4) {
            rect area = random_square(lod, 40);
            work_reset(test_work());
            surface s = fill(wd, area, SURFACE_COLOR);
            surface beside = fill(wd, (rect){lod, area.x + 33, area.z - 5, 21, 30}, SURFACE_COLOR);
            assert_within(&s, wd->recipe->range);
            assert_surfaces_agree(&s, &beside);

            river_lines lines = lines_of(wd, area);
            for (size_t k = 0; k < lines.count; k++)
                assert_between(lines.points[k].level, wd->recipe->sea_level, wd->recipe->range.max);
        }
    }
}

typedef struct {
    double count, beaches, cliffs;
} shore_counts;

/* Judges each sample at the waterline by the highest ground within 4 samples east and west. */
static void count_shores(const surface *s, shore_counts *counts)
{
    for (int64_t j = s->area.z; j < s->area.z + s->area.height; j++)
        for (int64_t i = s->area.x + 4; i < s->area.x + s->area.width - 4; i++) {
            const float *h = s->height + rect_index(s->area, i, j);
            if ((h[0] < 0) == (h[1] < 0))
                continue;
            float highest = 0;
            for (int k = -4; k <= 4; k++)
                highest = MAX(highest, h[k]);
            counts->count++;
            counts->beaches += highest < 3;
            counts->cliffs += highest > 20;
        }
}

static shore_counts shores_with(double cliff_height)
{
    const world *wd =
        world_of("{'layers': [{'type': 'drainage', 'continent_size': 9000, 'land': 0.4, "
                 "'range_size': 7000, 'valley_spacing': 1024, 'height': 1000, "
                 "'cliff_height': %g}]}",
                 cliff_height);
    shore_counts counts = {0};
    for (uint64_t seed = 0; seed < 24; seed++) {
        work_reset(test_work());
        surface s = fill(with_seed(wd, seed), random_square(3, 400), SURFACE_HEIGHT);
        count_shores(&s, &counts);
    }
    return counts;
}

TEST(coasts_have_beaches_and_cliffs)
{
    shore_counts with = shores_with(30), without = shores_with(0);
    assert_between(with.beaches / with.count, 0.15, 0.9);
    assert_between(with.cliffs / with.count, 0.05, 0.8);
    assert_between(without.cliffs / without.count, 0, with.cliffs / with.count / 3);
}

TEST(the_sea_bed_slopes_from_shallows_to_about_the_sea_depth)
{
    const world *wd = world_of("{'layers': [{'type': 'drainage', 'land': 0.3, 'sea_depth': 120}]}");
    surface s = fill(wd, random_square(10, 400), SURFACE_WATER);
    double sea = 0, shallow = 0;
    FOR_EACH_SAMPLE (at, s.area) {
        sea += s.height[at] < 0;
        shallow += s.height[at] < 0 && s.height[at] > -40;
    }
    assert_between(shallow / sea, 0.02, 0.5);
    assert_between(measure_plane(s.area, s.height).min, -120, -90);
}
