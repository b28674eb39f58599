#include "core/objects/settle.h"
#include "core/queries/spawn.h"
#include "core/volume/density.h"
#include "tests/unit/edited.h"
#include "tests/unit/pngs.h"

static double gap_to_objects_m(const world *wd, const double at[3])
{
    double side_m = wd->recipe->tile_size * wd->recipe->spacing, gap_m = INFINITY;
    for (int k = 0; k < 9; k++) {
        int64_t x = floor_int(at[0] / side_m) + k % 3 - 1,
                z = floor_int(at[2] / side_m) + k / 3 - 1;
        object_list list;
        work_reset(test_work());
        assert_ok(objects_of_tile(wd, test_work(), world_tile(wd, 0, x, z), &list));
        assert_ok(objects_settle(wd, test_work(), world_tile(wd, 0, x, z), &list));
        for (const object *o = list.items; o < list.items + list.count; o++)
            gap_m = fmin(gap_m, hypot(o->x - at[0], o->z - at[2]) - o->radius);
    }
    return gap_m;
}

static float density_at(const world *wd, rect sample, int64_t y)
{
    terrain_columns columns;
    float *density;
    assert_ok(columns_survey(wd, test_work(), sample, &columns));
    assert_ok(density_fill(&columns, test_work(), (box){sample, y, 1}, &density));
    return density[0];
}

/* Fails the test unless a person can stand there. */
static spawn_point good_spawn(const world *wd)
{
    spawn_point spawn;
    const double *at = spawn.position, spacing_m = wd->recipe->spacing;
    work_reset(test_work());
    assert_ok(spawn_find(wd, test_work(), &spawn));

    rect sample = {0, llround(at[0] / spacing_m), llround(at[2] / spacing_m), 1, 1};
    surface s = fill(wd, sample, SURFACE_NORMALS);
    assert_true(isnan(s.water[0]));
    assert_near(at[1], s.height[0], 0);
    assert_between(s.normal[1][0], 0.98, 1);
    int64_t above = floor_int(at[1] / spacing_m) + 1;
    assert_between(density_at(wd, sample, above - 2), 1e-9, INFINITY);
    assert_between(density_at(wd, sample, above), -INFINITY, 0);
    assert_between(gap_to_objects_m(wd, at), 0.499, INFINITY);
    return spawn;
}

TEST(a_spawn_is_clear_of_trees)
{
    const char *names[] = {"alpine", "hills", "lowpoly"};
    for (size_t k = 0; k < COUNT_OF(names); k++)
        for (int seed = 10; seed < 20; seed++)
            good_spawn(with_seed(built_in_world(names[k]), (uint64_t)seed));
}

TEST(a_spawn_is_clear_of_dense_woods_and_of_footprints_wider_than_its_search)
{
    const char *kinds[] = {"'radius': 2, 'per_hectare': 5000",
                           "'radius': 50, 'per_tile': [9, 9]}, {'kind': 'b', 'per_hectare': 99",
                           "'radius': 50, 'per_hectare': 9"};
    for (size_t k = 0; k < COUNT_OF(kinds); k++)
        for (uint64_t seed = 0; seed < 12; seed++)
            good_spawn(with_seed(world_of("{'objects': [{'kind': 'a', %s}]}", kinds[k]), seed));
}

TEST(a_spawn_is_not_over_a_cave_mouth)
{
    const world *wd = world_of("{'layers': [{'type': 'noise', 'base': 90, 'amplitude': 9}], "
                               "'caves': {'spacing': 20, 'depth': 3}}");
    for (uint64_t seed = 0; seed < 20; seed++)
        good_spawn(with_seed(wd, seed));
}

TEST(a_spawn_stays_until_an_edit_spoils_it)
{
    const world *wd = world_of("{'sea_level': -50}");
    spawn_point first = good_spawn(wd);
    for (int strength = -8; strength <= 8; strength += 16)
        for (int east = 0; east <= 12; east += 12) {
            spawn_point next = good_spawn(
                edited(wd, 1,
                       "{'brush': 'sculpt', 'target': 'volume', 'strength': %d, 'radius': 6, "
                       "'center': [%f, 0, %f]}",
                       strength, first.position[0] + east, first.position[2]));
            assert_between(
                hypot(next.position[0] - first.position[0], next.position[2] - first.position[2]),
                east ? 0 : 1, east ? 0 : 10);
        }
}

static unsigned dome(int i, int j, int channel_index)
{
    (void)channel_index;
    return (unsigned)MAX(0, 65535 - 64 * ((i - 32) * (i - 32) + (j - 32) * (j - 32)));
}

TEST(a_spawn_is_on_an_island_however_small_and_far)
{
    const char *image = png_data_uri((png_plan){65, 65, PNG_COLOR_TYPE_GRAY, 16, dome});
    const double offsets[] = {20000, -3e6, 2e9}, pixel_sizes[] = {0.5, 4, 300};
    for (size_t k = 0; k < 9; k++)
        for (int floor_m = -6; floor_m <= 0; floor_m += 6) {
            double offset = offsets[k % 3], pixel_size = pixel_sizes[k / 3];
            spawn_point spawn = good_spawn(
                world_of("{'layers': [{'type': 'image', 'image': '%s', 'edge': 'island', 'min': %d,"
                         "'max': 6, 'pixel_size': %g, 'offset': [%f, %f]}]}",
                         image, floor_m, pixel_size, offset, -offset));
            double reach_px = floor_m < 0 ? 32 : 96; /* A floor at the sea's level is dry too. */
            assert_near((spawn.position[0] - offset) / pixel_size, 32, reach_px);
            assert_near((spawn.position[2] + offset) / pixel_size, 32, reach_px);
        }
}

TEST(a_spawn_is_on_an_island_that_a_far_map_raises)
{
    const char *image = png_data_uri((png_plan){65, 65, PNG_COLOR_TYPE_GRAY, 16, dome});
    spawn_point spawn = good_spawn(world_of(
        "{'sea_level': 3, 'maps': {'a': {'image': '%s', 'pixel_size': 9, 'offset': [3e6, 0]}},"
        "'layers': [{'type': 'noise', 'amplitude': 1, 'base': 8, 'mask': {'by': 'map', 'map': "
        "'a'}}]}",
        image));
    assert_near(spawn.position[0], 3e6 + 9 * 32, 9 * 32);
}

TEST(a_world_without_land_still_has_a_spawn)
{
    spawn_point spawn;
    assert_ok(spawn_find(world_of("{'sea_level': 10}"), test_work(), &spawn));
    assert_near(hypot(spawn.position[0], spawn.position[2]), 0, 0);
}
