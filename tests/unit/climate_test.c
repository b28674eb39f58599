/* tests/unit/climate_test.c: what covers the built-in landscapes follows their climate and water.
 */
#include <string.h>

#include "core/objects/objects.h"
#include "tests/unit/river_checks.h"

#define SNOW 3 /* Among alpine's materials. */

typedef struct {
    double sum, count;
} mean;

static void add_if(mean *m, bool counts, double value)
{
    m->sum += counts ? value : 0;
    m->count += counts;
}

/* NaN, which fails any assertion, if nothing was added. */
static double mean_of(mean m)
{
    return m.sum / m.count;
}

static object_list objects_of(const world *wd, rect tile)
{
    object_list objects;
    assert_ok(objects_of_tile(wd, test_work(), tile, &objects));
    return objects;
}

TEST(alpine_has_a_snow_line)
{
    mean low = {0}, high = {0};
    for (int number = 0; number < PLACES; number++) {
        place p = land_place(built_in_world("alpine"), number);
        work_reset(test_work());
        surface s = fill(p.world, tile_at(p.world, 8, p.x_m, p.z_m), SURFACE_WEIGHTS);
        FOR_EACH_SAMPLE (at, s.area) {
            add_if(&low, s.height[at] < 1400, s.weights[SNOW][at]);
            add_if(&high, s.height[at] > 2600 && s.traits[TRAIT_SLOPE][at] < 40,
                   s.weights[SNOW][at]);
        }
    }
    assert_near(mean_of(low), 0, 0);
    assert_between(mean_of(high), 0.95, 1);
}

TEST(alpine_has_a_tree_line_with_bare_mountains_above_it)
{
    float highest_tree = 0, highest_boulder = 0;
    for (uint64_t n = 0; n < 150; n++) {
        const world *wd = with_seed(built_in_world("alpine"), n % 3);
        work_reset(test_work());
        object_list objects =
            objects_of(wd, world_tile(wd, 2, random_between(-999, 999), (int64_t)n * 7));
        for (size_t k = 0; k < objects.count; k++) {
            const object *o = &objects.items[k];
            const char *kind = wd->recipe->objects.items[o->id.kind].kind;
            if (strcmp(kind, "spruce") == 0)
                highest_tree = MAX(highest_tree, o->y);
            if (strcmp(kind, "boulder") == 0)
                highest_boulder = MAX(highest_boulder, o->y);
        }
    }
    assert_between(highest_tree, 1300, 1900);
    assert_between(highest_boulder, 2000, INFINITY);
}

TEST(river_banks_are_moist_in_dry_country)
{
    mean banks = {0}, uplands = {0};
    for (int number = 0; number < PLACES; number++) {
        place p = land_place(built_in_world("canyons"), number);
        river_point river = river_near(p);
        surface s = fill(p.world, tile_at(p.world, 2, river.x, river.z), SURFACE_TRAITS);
        FOR_EACH_SAMPLE (at, s.area) {
            size_t east = MIN(at + 1, at - at % rect_stride(s.area) + (size_t)s.area.width - 1);
            float moisture = s.traits[TRAIT_MOISTURE][at];
            add_if(&banks, isnan(s.water[at]) && !isnan(s.water[east]), moisture);
            add_if(&uplands, s.traits[TRAIT_ABOVE_WATER][at] > 20, moisture);
        }
    }
    assert_between(mean_of(banks), 0.85, 1);
    assert_between(mean_of(uplands), 0, 0.3);
}

/* The share of the objects around some rivers that stand in water above the sea's level. */
static double share_in_fresh_water(const char *under_water, bool in_lakes)
{
    const world *wd =
        world_of("{'layers': [{'type': 'drainage', 'lakes': 1}, {'type': 'erosion'}], "
                 "'objects': [{'kind': 'reed', 'radius': 0.3, 'per_hectare': 800, "
                 "'under_water': '%s'}]}",
                 under_water);
    mean wet = {0};
    for (int number = 0; number < PLACES; number++) {
        place p = land_place(wd, number);
        for (int n = 0; n < 6; n++, p.z_m += 2000) {
            river_point river = river_near(p);
            rect tile = tile_at(p.world, 0, river.x, river.z);
            surface s = fill(p.world, rect_grown(tile, 1), SURFACE_WATER);
            object_list objects = objects_of(p.world, tile);
            for (size_t k = 0; k < objects.count; k++) {
                const float *water = s.water + rect_index(s.area, llround(objects.items[k].x),
                                                          llround(objects.items[k].z));
                bool level = water[0] == water[1];
                add_if(&wet, true, water[0] > 0 && level == in_lakes);
            }
        }
    }
    return mean_of(wet);
}

TEST(objects_keep_out_of_rivers_and_lakes_unless_allowed_in)
{
    for (int in_lakes = 0; in_lakes < 2; in_lakes++) {
        assert_near(share_in_fresh_water("never", in_lakes), 0, 0);
        assert_between(share_in_fresh_water("allowed", in_lakes), 0.002, 1);
    }
}

TEST(lowpoly_has_0_to_20_objects_a_tile)
{
    size_t fewest = SIZE_MAX, most = 0;
    for (uint64_t n = 0; n < 600; n++) {
        const world *wd = with_seed(built_in_world("lowpoly"), n % 3);
        work_reset(test_work());
        size_t count =
            objects_of(wd, world_tile(wd, 0, random_between(-9999, 9999), (int64_t)n - 300)).count;
        fewest = MIN(fewest, count);
        most = MAX(most, count);
    }
    assert_int_equal(fewest, 0);
    assert_in_range(most, 12, 20);
}
