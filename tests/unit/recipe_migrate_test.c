#include <string.h>

#include "core/base/hash.h"
#include "core/recipe/recipe_compile.h"
#include "core/recipe/recipe_migrate.h"
#include "tests/unit/pngs.h"

static unsigned speckles(int i, int j, int channel_index)
{
    return (unsigned)hash_cell((uint64_t)channel_index, i, j);
}

static unsigned eastward(int i, int j, int channel_index)
{
    (void)j;
    return channel_index == 3 ? 255 : (unsigned)(i * 9 + channel_index); /* A faint tint. */
}

static unsigned with_holes(int i, int j, int channel_index)
{
    return (i + j) % 5 ? speckles(i, j, channel_index) | 1 : 0;
}

/* Each fingerprint is what `terraind check` of release 0.1.0 printed. */
static const struct {
    int color_type, bit_depth;
    pixel_source *pixels;
    const char *channel, *added, *fingerprint;
} cases[] = {
    {PNG_COLOR_TYPE_GRAY, 16, speckles, NULL, "", "31a5f1bae21bcfb22c8ccc94d5764d61"},
    {PNG_COLOR_TYPE_RGBA, 8, eastward, NULL, "", "dad295710bd52c980ac5139c8a8926d6"},
    {PNG_COLOR_TYPE_RGB, 8, speckles, NULL, "encoding ", "bdc4667bc0e7ae971bf58c8271212c55"},
    {PNG_COLOR_TYPE_RGB, 8, speckles, "grey", "", "bdc4667bc0e7ae971bf58c8271212c55"},
    {PNG_COLOR_TYPE_GRAY_ALPHA, 16, with_holes, NULL, "voids ", "12b55f43a545eaa513a49563a5388e3b"},
    {PNG_COLOR_TYPE_RGBA, 8, with_holes, NULL, "encoding voids ",
     "95ae23d10cb2640fac1e32aa94719f6f"},
    {PNG_COLOR_TYPE_RGBA, 16, with_holes, "grey", "voids ", "eec549d9a64474d256f711906137ec16"},
    {PNG_COLOR_TYPE_RGBA, 8, with_holes, "red", "", "a8e2f377d7b8109f54587183deb42dfe"},
    {PNG_COLOR_TYPE_RGBA, 8, with_holes, "alpha", "", "e01fac0fa86231671e52fe6049b804d3"},
    {PNG_COLOR_TYPE_PALETTE, 8, speckles, NULL, "encoding voids ",
     "f04662b398b92447645cf72f1c387c9b"},
};

static void release_json(void *json)
{
    json_decref(json);
}

TEST(an_old_recipe_gains_only_the_keys_that_it_needs_and_keeps_its_fingerprint)
{
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        png_plan plan = {24, 24, cases[i].color_type, cases[i].bit_depth, cases[i].pixels};
        json_t *json =
            until_test_ends(json_pack("{s:[{s:s}, {s:s, s:s, s:s*, s:i, s:i}]}", "layers", "type",
                                      "noise", "type", "image", "image", png_data_uri(plan),
                                      "channel", cases[i].channel, "pixel_size", 1, "max", 100),
                            release_json);
        loaded_recipe *r;
        bool changed, needs_keys = cases[i].added[0];
        assert_int_equal(recipe_from_json(json, &r, &(problem){0}),
                         needs_keys ? STATUS_INVALID : STATUS_OK);
        recipe_release(r);

        assert_ok(recipe_migrate(json, &changed, &(problem){0}));
        assert_int_equal(changed, needs_keys);
        const json_t *layer = recipe_image_layer(json, 1);
        assert_int_equal(!json_object_get(layer, "encoding"), !strstr(cases[i].added, "encoding"));
        assert_int_equal(!json_object_get(layer, "voids"), !strstr(cases[i].added, "voids"));

        char fingerprint[DIGEST_TEXT_SIZE];
        assert_ok(recipe_from_json(json, &r, &(problem){0}));
        digest_print(r->recipe.fingerprint, fingerprint);
        recipe_release(r);
        assert_string_equal(fingerprint, cases[i].fingerprint);

        assert_ok(recipe_migrate(json, &changed, &(problem){0}));
        assert_false(changed);
    }
}

TEST(what_is_no_recipe_is_left_for_compiling_to_refuse)
{
    static const char *const texts[] = {
        "[]",
        "{\"layers\": [3, {\"type\": \"image\"}, {\"type\": \"image\", \"image\": \"a.png\"}]}",
        "{\"layers\": [{\"type\": \"image\", \"image\": \"data:image/png;base64,iVBORw0KGgoA\"}]}",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        bool changed;
        json_t *json = until_test_ends(json_loads(texts[i], 0, NULL), release_json);
        assert_ok(recipe_migrate(json, &changed, &(problem){0}));
        assert_false(changed);
    }
}
