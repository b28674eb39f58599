/* tests/unit/built_in_test.c: the built-in landscapes are ones that water could have made. */
#include "core/queries/spawn.h"
#include "tests/unit/measures.h"

#define MOST_HOLLOW 0.01

static land_shares land_at(const char *recipe_name, int number, int lod)
{
    place p = land_place(built_in_world(recipe_name), number);
    return measure_land(p.world, lod, p.x_m, p.z_m);
}

TEST(alpine_and_peaks_drain_and_have_few_lakes)
{
    for (int number = 0; number < 2 * PLACES; number++) {
        land_shares shares = land_at(number < PLACES ? "alpine" : "peaks", number % PLACES, 5);
        assert_between(shares.hollow, 0, MOST_HOLLOW);
        assert_between(shares.lake, 0, 0.05);
    }
}

TEST(hills_fail_that_measure)
{
    for (int number = 0; number < 3; number++)
        assert_between(land_at("hills", number, 5).hollow, MOST_HOLLOW, 1);
}

TEST(a_third_of_alpine_is_gentle_underfoot)
{
    for (uint64_t seed = 1; seed <= 3; seed++) {
        const world *wd = with_seed(built_in_world("alpine"), seed);
        double dry = 0, gentle = 0;
        for (int n = 0; n < 120; n++) {
            work_reset(test_work());
            surface s = fill(wd, random_square(0, 16), SURFACE_NORMALS);
            FOR_EACH_SAMPLE (at, s.area) {
                dry += !!isnan(s.water[at]);
                gentle += isnan(s.water[at]) && s.normal[1][at] > 0.9659f;
            }
        }
        assert_between(gentle / dry, 1.0 / 3, 0.85);
    }
}

static void assert_no_grain(const world *wd)
{
    for (int lod = 0; lod <= 8; lod++)
        assert_between(measure_grain(with_seed(wd, (uint64_t)lod % 3), lod), 0, 0.12);
}

TEST(alpine_and_peaks_have_no_grain)
{
    assert_no_grain(built_in_world("alpine"));
    assert_no_grain(built_in_world("peaks"));
}

TEST(nothing_pops_between_the_lods_of_alpine)
{
    for (int number = 0; number < PLACES; number++) {
        place p = land_place(built_in_world("alpine"), number);
        for (int lod = 1; lod <= MAX_LOD; lod++) {
            double spacing_m = world_spacing(p.world, lod);
            rect centre = {lod, (int64_t)(p.x_m / spacing_m), (int64_t)(p.z_m / spacing_m), 1, 1};
            assert_between(measure_popping(p.world, rect_grown(centre, 64)), 0, 0.01);
        }
    }
}

/* Returns at how many lods the window around a place pops. */
static int count_popping_lods(const world *wd, double x_m, double z_m)
{
    int count = 0;
    for (int lod = 1; lod <= 12; lod++) {
        double spacing_m = world_spacing(wd, lod);
        rect centre = {lod, (int64_t)(x_m / spacing_m), (int64_t)(z_m / spacing_m), 1, 1};
        count += measure_popping(wd, rect_grown(centre, 64)) > 0.01;
    }
    return count;
}

TEST(little_pops_on_the_summits_and_at_the_spawns_of_peaks)
{
    const int seeds = 10;
    int at_summits = 0, at_spawns = 0;
    for (int seed = 0; seed < seeds; seed++) {
        const world *wd = with_seed(built_in_world("peaks"), (uint64_t)seed);
        spawn_point spawn;
        work_reset(test_work());
        assert_ok(spawn_find(wd, test_work(), &spawn));
        at_spawns += count_popping_lods(wd, spawn.position[0], spawn.position[2]);

        surface map = fill(wd, (rect){9, -128, -128, 256, 256}, SURFACE_HEIGHT);
        size_t top = 0, stride = rect_stride(map.area);
        FOR_EACH_SAMPLE (at, map.area)
            top = map.height[at] > map.height[top] ? at : top;
        int64_t i = map.area.x + (int64_t)(top % stride), j = map.area.z + (int64_t)(top / stride);
        at_summits += count_popping_lods(wd, 512.0 * (double)i, 512.0 * (double)j);
    }
    assert_between(at_summits / (12.0 * seeds), 0, 0.05);
    assert_between(at_spawns / (12.0 * seeds), 0, 0.05);
}

TEST(most_spawns_of_earth_have_eight_biomes_within_60_km)
{
    int varied = 0;
    for (uint64_t seed = 100; seed < 120; seed++) {
        const world *wd = with_seed(built_in_world("earth"), seed);
        spawn_point spawn;
        work_reset(test_work());
        assert_ok(spawn_find(wd, test_work(), &spawn));
        rect centre = {9, (int64_t)spawn.position[0] / 512, (int64_t)spawn.position[2] / 512, 1, 1};
        surface s = fill(wd, rect_grown(centre, 117), SURFACE_TRAITS);

        /* Each must have 5 square kilometres of dry land. */
        int counts[MAX_BIOMES] = {0}, found = 0;
        for (int j = -117; j <= 117; j++)
            for (int i = -117; i <= 117; i++) {
                size_t at = rect_index(s.area, centre.x + i, centre.z + j);
                if (i * i + j * j <= 117 * 117 && isnan(s.water[at]))
                    found += ++counts[biome_at(&s, at)] == 20;
            }
        varied += found >= 8;
    }
    assert_between(varied, 15, 20);
}

TEST(gorges_is_a_level_plateau_with_deep_cuts)
{
    for (int number = 0; number < 3; number++) {
        place p = land_place(built_in_world("gorges"), number);
        work_reset(test_work());
        surface s = fill(
            p.world, rect_grown((rect){7, (int64_t)p.x_m / 128, (int64_t)p.z_m / 128, 1, 1}, 200),
            SURFACE_HEIGHT);
        double dry = 0, plateau = 0, deep = 0;
        FOR_EACH_SAMPLE (at, s.area) {
            dry += s.height[at] > 0;
            plateau += s.height[at] > 810;
            deep += s.height[at] > 0 && s.height[at] < 400;
        }
        assert_between(measure_plane(s.area, s.height).max, 810, 880);
        assert_between(plateau / dry, 0.4, 0.95);
        assert_between(deep / dry, 0.01, 0.3);
    }
}

/* How far above the eye the skyline stands, looking ahead, and whether water lies that way. */
static float skyline_m(const world *wd, const spawn_point *spawn, bool *sees_water)
{
    const int lod = 3;
    double spacing_m = world_spacing(wd, lod);
    float steepest = -INFINITY, skyline = 0;

    for (int step = 0; step <= log(8000 / (4 * spacing_m)) / log(1.06); step++) {
        double way = 4 * spacing_m * pow(1.06, step);
        work_reset(test_work());
        surface s =
            fill(wd,
                 (rect){lod, llround((spawn->position[0] + way * spawn->facing[0]) / spacing_m),
                        llround((spawn->position[2] + way * spawn->facing[1]) / spacing_m), 1, 1},
                 SURFACE_WATER);
        float rise =
            (isnan(s.water[0]) ? s.height[0] : s.water[0]) - (float)(spawn->position[1] + 2);
        if (rise / (float)way >= steepest) {
            steepest = rise / (float)way;
            skyline = MAX(skyline, rise);
            *sees_water |= !isnan(s.water[0]);
        }
    }
    return skyline;
}

TEST(every_spawn_is_dry_and_gentle_and_has_a_view)
{
    for (const embedded_file *file = built_in_recipes; file->name; file++)
        for (uint64_t seed = 0; seed < 8; seed++) {
            const world *wd = with_seed(built_in_world(file->name), seed);
            spawn_point spawn;
            work_reset(test_work());
            assert_ok(spawn_find(wd, test_work(), &spawn));

            surface s = fill(wd,
                             (rect){0, llround(spawn.position[0] / wd->recipe->spacing),
                                    llround(spawn.position[2] / wd->recipe->spacing), 1, 1},
                             SURFACE_NORMALS);
            assert_true(isnan(s.water[0]));
            assert_near(spawn.position[1], s.height[0], 0);
            assert_between(s.normal[1][0], 0.9659, 1);

            bool sees_water = false;
            float share = skyline_m(wd, &spawn, &sees_water) / wd->recipe->layer_bounds.max;
            assert_that(share >= (sees_water ? 0.02 : 0.05), "%s with seed %d has no view",
                        file->name, (int)seed);
        }
}
