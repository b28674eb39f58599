/* Painted maps, and all that reads them. */
#include <string.h>

#include "core/objects/objects.h"
#include "tests/unit/pngs.h"

#define SIDE 16

/* Red rises eastward and green southward. Blue is white, and the south half is half clear. */
static unsigned ramps(int i, int j, int channel_index)
{
    const int levels[] = {17 * i, 17 * j, 255, j < SIDE / 2 ? 255 : 102};
    return (unsigned)levels[channel_index];
}

static const char *picture_of(int color_type)
{
    return png_data_uri((png_plan){SIDE, SIDE, color_type, 8, ramps});
}

/* The map "east" runs from 0 at x = 0 to 1 at x = 150, and "south" likewise in z. */
static const world *painted(const char *keys)
{
    const char *uri = picture_of(PNG_COLOR_TYPE_RGB);
    return world_of("{'maps': {'south': {'image': '%s', 'channel': 'green', 'pixel_size': 10},"
                    "'east': {'image': '%s', 'channel': 'red', 'pixel_size': 10}}, %s}",
                    uri, uri, keys);
}

static float map_at(const world *wd, int lod, int64_t i, int64_t j)
{
    float *value;
    assert_ok(painted_map_sample(wd->recipe->maps.items, wd->recipe->spacing, test_work(),
                                 (rect){lod, i, j, 1, 1}, &value));
    return *value;
}

static surface sample(const world *wd, int64_t i, int64_t j)
{
    return fill(wd, (rect){0, i, j, 1, 1}, SURFACE_WEIGHTS);
}

TEST(a_map_passes_through_its_pixels_and_is_black_one_pixel_beyond_them)
{
    const world *wd = painted("'spacing': 1");
    for (int i = 0; i < SIDE; i++)
        assert_near(map_at(wd, 0, 10 * i, 70), i / 15.0, 1e-6);
    assert_near(map_at(wd, 0, 75, 33), 0.5, 1e-6);
    assert_near(map_at(wd, 2, 15, 10), 0.4, 1e-6);
    assert_near(map_at(wd, 0, 155, 70), 0.5, 1e-6);
    assert_true(map_at(wd, 0, 160, 70) == 0 && map_at(wd, 0, 150, -10) == 0);
    assert_true(map_at(wd, 0, 1000000000, 70) == 0);
}

TEST(paint_on_a_clear_layer_lies_over_black_unless_alpha_is_separate)
{
    const char *json = "{'maps': {'a': {'image': '%s', 'channel': '%s', 'alpha': %s}}}";
    const char *uri = picture_of(PNG_COLOR_TYPE_RGBA);
    assert_near(map_at(world_of(json, uri, "blue", "'opacity'"), 0, 3, 3), 1, 1e-6);
    assert_near(map_at(world_of(json, uri, "blue", "'opacity'"), 0, 3, 12), 0.4, 1e-6);
    assert_near(map_at(world_of(json, uri, "blue", "'separate'"), 0, 3, 12), 1, 1e-6);
    assert_near(map_at(world_of(json, uri, "alpha", "null"), 0, 3, 12), 0.4, 1e-6);
    assert_non_null(strstr(refusal_of(json, uri, "blue", "null"), "'alpha': 'opacity'"));

    /* Here the second channel is alpha. */
    const char *grey = picture_of(PNG_COLOR_TYPE_GRAY_ALPHA);
    assert_near(map_at(world_of(json, grey, "grey", "null"), 0, 15, 6), 0.4, 1e-6);
}

TEST(a_map_masks_noise_and_images)
{
    const world *hills = world_of("{'layers': [{'type': 'noise'}]}");
    const world *masked =
        painted("'layers': [{'type': 'noise', 'mask': {'by': 'map', 'map': 'east'}}]");
    assert_true(height_at(masked, 0, 150, 40) == height_at(hills, 0, 150, 40));
    assert_near(height_at(masked, 0, 75, 40), height_at(hills, 0, 75, 40) / 2, 1e-4);
    assert_true(height_at(masked, 0, 300, 40) == 0);

    const char *uri = picture_of(PNG_COLOR_TYPE_RGB);
    const world *sunk =
        world_of("{'maps': {'a': {'image': '%s', 'channel': 'red'}}, 'layers': [{'type': 'image',"
                 "'image': '%s', 'channel': 'blue', 'mask': {'by': 'map', 'map': 'a', 'from': 0.4, "
                 "'to': 0.2}}]}",
                 uri, uri);
    assert_true(height_at(sunk, 0, 2, 5) == 100 && height_at(sunk, 0, 7, 5) == 0);
}

TEST(maps_warm_and_dry_the_climate)
{
    const world *wd = painted("'sea_level': -50, 'climate': {'temperature_swing': 0, 'cooling': 0,"
                              "'moisture_swing': 0, 'maps': {'east': {'temperature': 10},"
                              "'south': {'temperature': -5, 'moisture': -1}}}");
    surface inside = sample(wd, 90, 30), dry = sample(wd, 0, 150), outside = sample(wd, -99, 0);
    assert_near(*inside.traits[TRAIT_TEMPERATURE], 14 + 6 - 1, 1e-4);
    assert_near(*inside.traits[TRAIT_MOISTURE], 0.5 - 0.2, 1e-4);
    assert_true(*dry.traits[TRAIT_MOISTURE] == 0);
    assert_true(*outside.traits[TRAIT_TEMPERATURE] == 14);
}

TEST(materials_and_objects_keep_to_their_bands_of_maps)
{
    const world *wd =
        painted("'sea_level': -50, 'materials': [{'name': 'a', 'color': '#000000'},"
                "{'name': 'b', 'color': '#ffffff', 'where': [{'maps': {'east': {'min': 0.5}, "
                "'south': {'max': 0.3}}}]},"
                "{'name': 'c', 'color': '#ffffff'}, {'name': 'd', 'color': '#ffffff'}],"
                "'objects': [{'kind': 'pine', 'radius': 1, 'per_hectare': 300, 'maps': {'south': "
                "{'min': 0.6}}}]");
    assert_true(*sample(wd, 100, 20).weights[1] == 1);
    assert_true(*sample(wd, 100, 60).weights[1] == 0 && *sample(wd, 60, 20).weights[1] == 0);

    object_list trees;
    assert_ok(objects_of_tile(wd, test_work(), world_tile(wd, 0, 0, 0), &trees));
    assert_between((double)trees.count, 200, 400);
    for (const object *o = trees.items; o < trees.items + trees.count; o++)
        assert_true(o->x < 156 && o->z > 89 && o->z < 156);
}

TEST(the_fingerprint_covers_a_maps_pixels_and_name_but_not_the_order_of_keys)
{
    const char *json = "{'maps': {'%s': {'image': '%s', 'channel': 'red'}, '%s': {'image': '%s'}}}";
    const char *rgb = picture_of(PNG_COLOR_TYPE_RGB), *grey = picture_of(PNG_COLOR_TYPE_GRAY);
    const char *small = png_data_uri((png_plan){2, 2, PNG_COLOR_TYPE_GRAY, 8, ramps});
    const digest prints[] = {
        recipe_of("{'maps': {'b': {'image': '%s'}, 'a': {'channel': 'red', 'image': '%s'}}}", grey,
                  rgb)
            ->recipe.fingerprint,
        recipe_of(json, "a", rgb, "b", grey)->recipe.fingerprint,
        recipe_of(json, "a", rgb, "c", grey)->recipe.fingerprint,
        recipe_of(json, "a", rgb, "b", small)->recipe.fingerprint,
    };
    assert_memory_equal(&prints[0], &prints[1], sizeof(digest));
    assert_memory_not_equal(&prints[1], &prints[2], sizeof(digest));
    assert_memory_not_equal(&prints[1], &prints[3], sizeof(digest));
}

TEST(mistakes_with_maps_are_named)
{
    static const char *const cases[][2] = {
        {"'climate': {'maps': {'coats': {}}}", "did you mean 'coast'?"},
        {"'layers': [{'type': 'noise', 'mask': {'by': 'map', 'map': 'sea'}}]",
         "layers[0].mask: 'sea' is not a known map"},
        {"'objects': [{'kind': 'a', 'radius': 1, 'per_hectare': 1, 'maps': {'coast': {'min': "
         "128}}}]",
         "objects[0].maps.coast: min is 128, but a map runs from 0"},
        {"'climate': {'maps': {'my map': {}}}", "has the key 'my map'"},
        {"'climate': {'maps': ['coast']}", "must be an object with up to 8 names"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        const char *message = refusal_of("{'maps': {'coast': {'image': '%s'}}, %s}",
                                         picture_of(PNG_COLOR_TYPE_GRAY), cases[k][0]);
        assert_that(strstr(message, cases[k][1]), "%s", message);
    }
    assert_refused("{'climate': {'maps': {'coast': {}}}}", "but it has none");
    assert_non_null(
        strstr(refusal_of("{'maps': {'a': {'image': '%s'}}}", picture_of(PNG_COLOR_TYPE_RGB)),
               "maps.a: image: the picture is not grey"));
}
