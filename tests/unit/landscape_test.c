/* tests/unit/landscape_test.c: the built-in landscapes are ones that water could have made. */
#include "core/queries/spawn.h"
#include "tests/unit/measures.h"

#define MOST_HOLLOW 0.01

static land_shares land_at(const char *recipe_name, int number, int lod)
{
    place p = land_place(built_in_world(recipe_name), number);
    return measure_land(p.world, lod, p.x_m, p.z_m);
}

TEST(alpine_drains_and_has_few_lakes)
{
    for (int number = 0; number < PLACES; number++) {
        land_shares shares = land_at("alpine", number, 5);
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

TEST(alpine_has_no_grain)
{
    const world *wd = built_in_world("alpine");
    for (int lod = 0; lod <= 8; lod++)
        assert_between(measure_grain(with_seed(wd, (uint64_t)lod % 3), lod), 0, 0.12);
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
            assert_between(share, sees_water ? 0.02 : 0.05, 1);
        }
}
