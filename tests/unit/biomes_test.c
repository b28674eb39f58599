/* tests/unit/biomes_test.c: biomes, and all that can keep to them. */
#include "core/objects/objects.h"
#include "core/volume/columns.h"
#include "tests/unit/measures.h"
#include "tests/unit/river_checks.h"

#define HILLS "{'type': 'noise', 'wavelength': 900, 'amplitude': 12, 'base': 90}"
#define DUNES                                                                                 \
    "{'type': 'noise', 'wavelength': 40, 'amplitude': 3, 'base': 5, 'mask': {'by': 'biome', " \
    "'biome': ['desert']}}"

enum { MEADOW, DESERT, SALT };

static const rect window = {2, -200, -200, 400, 400};

static const world *world_with(const char *keys)
{
    return world_of(
        "{'climate': {'wavelength': 900, 'moisture_swing': 0.3}, 'biomes': [{'name': 'meadow'},"
        "{'name': 'desert', 'where': [{'rain': {'max': 0.4, 'fade': 0.1}}]},"
        "{'name': 'salt', 'where': [{'rain': {'max': 0.1}}]}], %s}",
        keys);
}

static float share_of(const surface *s, int number, size_t at)
{
    return s->traits[TRAIT_FIRST_BIOME + number][at];
}

TEST(later_biomes_cover_earlier_ones_and_blend_across_a_fade)
{
    surface s = fill(world_with("'layers': [" HILLS "]"), window, SURFACE_TRAITS);
    int blended = 0;
    FOR_EACH_SAMPLE (at, window) {
        float rain = s.traits[TRAIT_RAIN][at];
        assert_near(share_of(&s, MEADOW, at) + share_of(&s, DESERT, at) + share_of(&s, SALT, at), 1,
                    1e-6);
        if (rain < 0.4f || rain > 0.5f)
            assert_int_equal(biome_at(&s, at), rain <= 0.1f ? SALT : rain < 0.4f ? DESERT : MEADOW);
        blended += share_of(&s, MEADOW, at) > 0.1f && share_of(&s, DESERT, at) > 0.1f;
    }
    assert_between(blended, 2000, 30000);
}

TEST(materials_and_objects_keep_to_their_biomes)
{
    const world *wd =
        world_with("'layers': [" HILLS "], 'materials': [{'name': 'grass'}, {'name': 'sand', "
                   "'where': [{'biome': ['desert', 'salt']}]}],"
                   "'objects': [{'kind': 'cactus', 'per_hectare': 200, 'biome': ['desert']}]");
    surface s = fill(wd, window, SURFACE_WEIGHTS);
    FOR_EACH_SAMPLE (at, window)
        if (share_of(&s, MEADOW, at) == 0 || share_of(&s, MEADOW, at) == 1)
            assert_near(s.weights[1][at], 1 - share_of(&s, MEADOW, at), 0);

    object_list list;
    assert_ok(objects_of_tile(wd, test_work(), world_tile(wd, 2, -1, -1), &list));
    s = fill(wd, world_tile(wd, 2, -1, -1), SURFACE_TRAITS);
    assert_between((double)list.count, 50, 1000);
    for (const object *o = list.items; o < list.items + list.count; o++)
        assert_true(
            share_of(&s, DESERT,
                     rect_index(s.area, floor_int(o->x / 4 + 0.5), floor_int(o->z / 4 + 0.5))) > 0);
}

TEST(a_layer_and_caves_keep_to_their_biomes)
{
    surface plain = fill(world_with("'layers': [" HILLS "]"), window, SURFACE_TRAITS);
    const world *wd =
        world_with("'layers': [" HILLS ", " DUNES "], 'caves': {'biome': ['desert']}");
    terrain_columns caves;
    assert_ok(columns_survey(wd, test_work(), window, &caves));

    int inside = 0, raised = 0, tunnels = 0;
    FOR_EACH_SAMPLE (at, window) {
        float rain = plain.traits[TRAIT_RAIN][at],
              rise = caves.ground.height[at] - plain.height[at];
        bool has_tunnel = caves.caves[0].across[at] < 1;
        assert_true(rain < 0.62f || (rise == 0 && !has_tunnel));
        inside += rain > 0.2f && rain < 0.3f;
        raised += rain > 0.2f && rain < 0.3f && rise > 1;
        tunnels += has_tunnel;
    }
    assert_between(raised, 0.95 * inside, inside);
    assert_between(tunnels, 500, INFINITY);
}

TEST(pools_are_shallow_and_held_by_their_banks)
{
    const char *json = "{'layers': [{'type': 'landscape', 'mountains': 0}%s]}";
    int pools = 0;
    for (int number = 0; number < PLACES; number++) {
        place p = {with_seed(world_of(json, ""), (uint64_t)number)};
        while (height_at(p.world, 8, (int64_t)p.x_m / 256, 0) < 20)
            p.x_m -= 4096;
        river_point near = river_near(p);
        rect area = rect_grown(tile_at(p.world, 0, near.x, near.z), 100);
        surface before = fill(p.world, area, SURFACE_WATER);
        surface after = fill(with_seed(world_of(json, ", {'type': 'pools'}"), (uint64_t)number),
                             area, SURFACE_WATER);
        assert_between(greatest_overhang(&after), 0, 0.3);
        FOR_EACH_SAMPLE (at, area)
            if (isnan(before.water[at]) && !isnan(after.water[at])) {
                assert_between(after.water[at] - after.height[at], 0, 2.5);
                pools++;
            }
    }
    assert_between(pools, 5000, INFINITY);
}

TEST(mistakes_about_biomes_are_named)
{
    assert_refused("{'biomes': [{'name': 'a', 'where': [{}]}]}", "the first biome lies everywhere");
    assert_refused("{'biomes': [{'name': 'a'}, {'name': 'b'}]}", "would lie nowhere");
    assert_refused("{'biomes': [{'name': 'a'}, {'name': 'a', 'where': [{}]}]}", "must be unique");
    assert_refused("{'biomes': [{'name': 'a'}, {'name': 'b', 'where': [{'biome': ['a']}]}]}",
                   "not a known key");
    assert_refused("{'biomes': [{'name': 'desert'}], 'caves': {'biome': ['dessert']}}",
                   "did you mean 'desert'");
    assert_refused("{'layers': [" DUNES "]}", "but it has none");
}
