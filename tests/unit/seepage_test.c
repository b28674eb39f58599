/* Water in ground that is dug beside rivers and lakes. */
#include "core/base/hash.h"
#include "core/surface/water_kinds.h"
#include "tests/unit/edited.h"
#include "tests/unit/river_checks.h"

#define PIT "{'brush': 'sculpt', 'center': [%.17g, 0, %.17g], 'radius': %g, 'strength': %g}"

static rect square_around(const world *wd, int lod, double x_m, double z_m, int half)
{
    double spacing_m = world_spacing(wd, lod);
    return rect_grown((rect){lod, floor_int(x_m / spacing_m), floor_int(z_m / spacing_m), 1, 1},
                      half);
}

static int wet_samples(const surface *s)
{
    int count = 0;
    FOR_EACH_SAMPLE (at, s->area)
        count += !isnan(s->water[at]);
    return count;
}

/* The first sample under such water that has dry ground east of it. */
static bool find_shore(const world *wd, rect area, water_kind kind, vec3 *out)
{
    water_map map;
    work_reset(test_work());
    assert_ok(water_map_fill(wd, test_work(), area, &map));
    double spacing_m = world_spacing(wd, area.lod);
    FOR_EACH_CELL (x, y, z, box_of(rect_grown(area, -1))) {
        size_t at = rect_index(area, x, z);
        *out = (vec3){(double)x * spacing_m, map.ground.water[at], (double)z * spacing_m};
        if (map.kinds[at] == kind && map.kinds[at + 1] == UNDER_AIR)
            return true;
    }
    return false;
}

static void assert_pit_fills(const world *wd, double x_m, double z_m)
{
    const world *dug = edited(wd, 1, PIT, x_m + 6, z_m, 30.0, -8.0);
    rect area = square_around(wd, 0, x_m, z_m, 48);
    work_reset(test_work());
    surface before = fill(wd, area, SURFACE_WATER), after = fill(dug, area, SURFACE_WATER);
    assert_true(wet_samples(&after) > wet_samples(&before));

    /* Where a river runs above its plain, the water follows the slope of the old bank down. */
    assert_between(greatest_overhang(&after), -INFINITY, 1.1);
    surface old_water = after;
    old_water.water = test_memory(rect_size(area), sizeof(float));
    FOR_EACH_SAMPLE (at, area)
        old_water.water[at] =
            isnan(before.water[at]) && !isnan(after.water[at]) ? -INFINITY : after.water[at];
    assert_between(greatest_overhang(&old_water), -INFINITY, 0.3);

    FOR_EACH_SAMPLE (at, area) {
        if (!isnan(before.water[at]) || after.height[at] == before.height[at])
            assert_memory_equal(&after.water[at], &before.water[at], sizeof(float));
        else
            assert_false(after.water[at] > before.height[at]);
    }
}

TEST(a_pit_beside_a_river_fills_and_leaves_no_wall_of_water)
{
    static const char *const names[] = {"peaks", "gorges", "earth"};
    for (size_t n = 0; n < COUNT_OF(names); n++)
        for (int k = 0; k < PLACES; k++) {
            place p = land_place(built_in_world(names[n]), k);
            river_point river = river_near(p);
            assert_pit_fills(p.world, river.x + river.width / 2, river.z);
        }
}

TEST(a_pit_beside_the_river_of_an_image_fills)
{
    const world *wd = world_from_file("tests/exact/recipes/every-rivers.json");
    vec3 shore;
    assert_true(find_shore(wd, square_around(wd, 0, 0, 0, 128), UNDER_RIVER, &shore));
    const world *dug = edited(wd, 1, PIT, shore.x, shore.z, 30.0, -8.0);
    rect dry = square_around(wd, 0, shore.x + wd->recipe->spacing, shore.z, 0);
    assert_near(*fill(dug, dry, SURFACE_WATER).water, shore.y, 1);
}

static vec3 lake_shore(const world *wd)
{
    vec3 shore;
    for (int k = 0; !find_shore(wd, (rect){5, 256 * k, 0, 256, 256}, UNDER_LAKE, &shore) ||
                    !find_shore(wd, square_around(wd, 0, shore.x, shore.z, 64), UNDER_LAKE, &shore);
         k++)
        assert_true(k < 50);
    return shore;
}

TEST(a_pit_beside_a_lake_fills_to_its_level)
{
    const world *wd = built_in_world("peaks");
    vec3 shore = lake_shore(wd);
    assert_pit_fills(wd, shore.x, shore.z);

    const world *dug = edited(wd, 1, "{'brush': 'pad', 'center': [%.17g, %g, %.17g], 'radius': 9}",
                              shore.x + 20, shore.y - 3, shore.z);
    assert_near(*fill(dug, square_around(wd, 0, shore.x + 20, shore.z, 0), SURFACE_WATER).water,
                shore.y, 0.05);
}

TEST(a_pit_beside_a_river_that_runs_down_to_a_lake_fills_to_the_river)
{
    world wd = *built_in_world("peaks");
    wd.seed = hash_text(0, "42");
    assert_pit_fills(&wd, -17298, 11375);
}

TEST(a_long_trench_runs_dry_without_a_wall_and_is_the_same_in_any_rectangle)
{
    place p = land_place(built_in_world("earth"), 0);
    river_point river = river_near(p);
    const world *dug = edited(p.world, 1,
                              "{'brush': 'flatten', 'center': [%.17g, %g, %.17g], 'radius': 240, "
                              "'inner_radius': 200}",
                              river.x, river.level - 4, river.z);
    for (int lod = 0; lod < 4; lod++) {
        work_reset(test_work());
        surface all =
            fill(dug, square_around(dug, lod, river.x, river.z, 256 >> lod), SURFACE_WATER);
        assert_in_range(wet_samples(&all) << 2 * lod, 30000, 110000);
        if (lod == 0)
            assert_between(greatest_overhang(&all), -INFINITY, 0.5);
        for (int k = 0; k < 100; k++) {
            size_t saved = scratch_save(test_work());
            rect part = {lod, all.area.x + random_between(0, all.area.width - 1),
                         all.area.z + random_between(0, all.area.height - 1),
                         (int)random_between(1, 40), (int)random_between(1, 40)};
            surface s = fill(dug, part, SURFACE_WATER);
            assert_surfaces_agree(&all, &s);
            scratch_restore(test_work(), saved);
        }
    }
}

#define SWAMP "'layers': [{'type': 'landscape'}, {'type': 'pools', 'reach': 100}]"

/* The shore of a pool that has no river near, which would fill a pit too. */
static vec3 lonely_pool(const world *wd)
{
    const world *drained = world_of("{'layers': [{'type': 'landscape'}]}");
    for (int k = 0;; k++) {
        vec3 shore;
        assert_true(k < 2000);
        rect area = {3, random_between(-20000, 20000), random_between(-20000, 20000), 32, 32};
        if (!find_shore(wd, area, UNDER_RIVER, &shore) ||
            !find_shore(wd, square_around(wd, 0, shore.x, shore.z, 12), UNDER_RIVER, &shore))
            continue;
        rect bank = square_around(wd, 0, shore.x + 1, shore.z, 0);
        if (isnan(*fill(edited(drained, 1, PIT, shore.x, shore.z, 8.0, -40.0), bank, SURFACE_WATER)
                       .water))
            return shore;
    }
}

TEST(a_pit_beside_a_pool_fills_in_any_rectangle_even_one_with_a_pad)
{
    vec3 shore = lonely_pool(world_of("{" SWAMP "}"));
    const world *wd = world_of("{" SWAMP ", 'features': [{'type': 'pad', 'center': [%g, %g], "
                               "'radius': 3, 'shoulder': 2}]}",
                               shore.x + 40, shore.z);
    const world *dug = edited(wd, 1, PIT, shore.x, shore.z, 8.0, -4.0);
    surface bank = fill(dug, square_around(wd, 0, shore.x + 1, shore.z, 0), SURFACE_WATER);
    surface with_pad = fill(dug, square_around(wd, 0, shore.x, shore.z, 48), SURFACE_WATER);
    assert_near(*bank.water, shore.y, 0.2);
    assert_surfaces_agree(&bank, &with_pad);
}

TEST(pools_keep_their_water_under_an_erosion_layer)
{
    const world *wd = world_of("{" SWAMP "}");
    const world *eroded = world_of("{'layers': [{'type': 'landscape'}, "
                                   "{'type': 'pools', 'reach': 100}, {'type': 'erosion'}]}");
    vec3 shore = lonely_pool(wd);
    rect area = square_around(wd, 0, shore.x, shore.z, 64);
    surface before = fill(wd, area, SURFACE_WATER), after = fill(eroded, area, SURFACE_WATER);
    assert_between(wet_samples(&after), wet_samples(&before) / 2.0, INFINITY);
}

TEST(a_pit_beside_a_river_of_drainage_stays_dry_as_it_was_released)
{
    place p = land_place(built_in_world("alpine"), 0);
    river_point river = river_near(p);
    const world *dug = edited(p.world, 1, PIT, river.x, river.z, 40.0, -3.0);
    rect area = square_around(dug, 0, river.x, river.z, 48);
    surface before = fill(p.world, area, SURFACE_WATER), after = fill(dug, area, SURFACE_WATER);
    assert_true(river.level > 5 && greatest_overhang(&after) > 1);
    assert_int_equal(wet_samples(&after), wet_samples(&before));
}
