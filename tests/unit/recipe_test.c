#include <string.h>

#include "core/schema/document.h"
#include "tests/unit/pngs.h"

#define NOISE(keys) "{'layers': [{'type': 'noise', " keys "}]}"
#define KIND(keys) "{'objects': [{'kind': 'oak', " keys "}]}"

static bool same_fingerprint(const loaded_recipe *a, const loaded_recipe *b)
{
    return a->recipe.fingerprint.low == b->recipe.fingerprint.low &&
           a->recipe.fingerprint.high == b->recipe.fingerprint.high;
}

static void assert_same(const char *a, const char *b)
{
    assert_that(same_fingerprint(recipe_of("%s", a), recipe_of("%s", b)), "%s is not %s", a, b);
}

TEST(a_wrong_value_is_named_with_its_place_and_what_is_allowed)
{
    assert_refused("{'layers': [{'type': 'noise'}, {'type': 'noise', 'warp': {'octaves': 9}}]}",
                   "layers[1].warp.octaves is 9, but must be a whole number from 1 to 8");
    assert_refused(NOISE("'octaves': 2.5"), "layers[0].octaves is 2.5, but must be a whole number");
    assert_refused(NOISE("'gain': '0.5'"), "gain is '0.5', but must be a number from 0.01 to 1");
    assert_refused(NOISE("'form': 'wavy'"), "is 'wavy', but must be 'plain', 'ridged' or 'billow'");
    assert_refused("{'range': [1, 2, 3]}", "range is a list of 3, but must be a list of 2, each a");
    assert_refused("{'gradient': [{'height': 0, 'color': 'red'}]}",
                   "gradient[0].color is 'red', but must be a colour such as");
    assert_refused("[]", "the document is a list of 0, but must be an object");
}

TEST(a_missing_key_is_named)
{
    assert_refused("{'layers': [{'type': 'image'}]}", "layers[0].image is missing");
    assert_refused("{'layers': [{}]}", "with no type, but must be an object whose type is 'noise'");
}

TEST(a_misspelt_key_or_type_gets_the_nearest_right_one)
{
    assert_refused(NOISE("'octavs': 3"),
                   "layers[0].octavs is not a known key; did you mean 'octaves'?");
    assert_refused("{'seaLevel': 3}", "did you mean 'sea_level'?");
    assert_refused(KIND("'per_hectare': 1, 'slop': {}"), "did you mean 'slope'?");
    assert_refused("{'layers': [{'type': 'nois'}]}", "did you mean 'noise'?");
}

TEST(a_key_like_no_other_gets_the_list_and_no_guess)
{
    assert_refused(NOISE("'warp': {'zzz': 1}"),
                   "warp.zzz is not a known key. Allowed: distance, wavelength, octaves");
}

TEST(values_that_contradict_each_other_are_refused_with_their_place)
{
    assert_refused("{'tile_size': 100}", "tile_size is 100, but must be 16, 32");
    assert_refused("{'range': [5, -5]}", "range is [5, -5], but must rise");
    assert_refused(NOISE("'curve': [[3, 0], [1, 1]]"), "layers[0]: curve[1] starts at 1");
    assert_refused(KIND("'radius': 1"), "objects[0]: needs either per_hectare or per_tile");
    assert_refused(KIND("'per_hectare': 1, 'slope': {'min': 9, 'max': 2}"),
                   "objects[0].slope: min is 9");
    assert_refused(KIND("'per_hectare': 1, 'radius': 99"), "objects[0] reaches a radius of 118.8");
}

TEST(text_that_is_not_a_recipe_is_refused_with_its_line)
{
    assert_refused("{\r\n'spacing': 1,\r\n}", "line 3, column 1: is not JSON");
    assert_refused("{'spacing': 1, 'spacing': 2}", "duplicate");
    assert_refused("{'description': 'caf\xe9'}", "line 1: is not UTF-8");
    assert_refused("\xef\xbb\xbf", "is empty");
}

TEST(the_usual_mistakes_in_json_are_named_with_their_cure)
{
    static const char *const cases[][2] = {
        {"{\"a\": 1 // why\n}", "no comments"},
        {"/* why */ {}", "no comments"},
        {"{\"a\": \"//\",\n# why\n}", "no comments"},
        {"{} // why", "no comments"},
        {"{\"a\": [1, 2, ]}", "no trailing comma"},
        {"{\"a\": \"\\\"\",\r\n}", "no trailing comma"},
        {"{'a': 1}", "no single quotes"},
        {"```json\n{}\n```", "Markdown fence"},
        {"{\"a\": \"\\u0000\"}", "may not hold"},
        {"{\"a\": \u201cb\u201d}", "curly quote"},
        {"{\"a\":\u00a01}", "non-breaking"},
        {"{\"a\": \u22121}", "write a minus as -"},
        {"{\"a\": NaN}", "no NaN"},
        {"{\"a\": -Infinity}", "no NaN or Infinity"},
        {"{\"a\": True}", "lower case"},
        {"{\"a\": None}", "null"},
        {"{a: 1}", "needs \"double quotes\""},
        {"{\"a\": .5}", "write a number like"},
        {"{\"a\": 007}", "leading zero"},
        {"{\"a\": 30m}", "no unit"},
        {"{\"a\": 1 \"b\": 2}", "comma is missing"},
        {"{\"a\" 1}", "colon is missing"},
        {"{\"a\": \"C:\\maps\"}", "backslash"},
        {"{\"a\": \"b\n}", "closing quote"},
        {"{\"a\": [1", "ends too soon"},
        {"{\"seed\": 18446744073709551615}", "if it is a seed, put it in quotes"},
        {"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *text = cases[i][0];
        problem p = {0};
        assert_int_equal(document_parse((const uint8_t *)text, strlen(text), &(json_t *){0}, &p),
                         STATUS_INVALID);
        assert_that(strstr(p.detail, cases[i][1]), "%s gave: %s", text, p.detail);
    }
}

TEST(a_recipe_that_is_not_a_file_can_name_no_file)
{
    assert_refused("{'layers': [{'type': 'image', 'image': 'tests/exact/recipes/grey16.png'}]}",
                   "must be a data: URI");
}

TEST(the_way_a_recipe_is_saved_leaves_its_fingerprint_alone)
{
    const char *plain = NOISE("'octaves': 4, 'base': 20");
    assert_same(plain, NOISE("'octaves': 4.0, 'base': 2e1"));
    assert_same(plain, "{'layers': [{'base': 20, 'octaves': 4, 'type': 'noise'}]}");
    assert_same(plain, "\xef\xbb\xbf" NOISE("'octaves': 4, 'base': 20"));
    assert_same(plain, NOISE("\r\n\t'octaves': 4,\r\n\t'base': 20\r\n") "\r\n");
}

TEST(defaults_and_descriptions_leave_a_fingerprint_alone)
{
    assert_same("{}", "{'tile_size': 256, 'sea_level': -0.0, 'layers': [], 'climate': {}}");
    assert_same("{}", "{'$schema': 'recipe.schema.json'}");
    assert_same("{}", "{'description': 'A plain', 'range': null}");
}

TEST(whatever_changes_the_world_changes_the_fingerprint)
{
    static const char *const recipes[] = {
        "{}",
        "{'spacing': 2}",
        "{'sea_level': 2}",
        "{'range': [0, 2]}",
        NOISE("'base': 0"),
        NOISE("'base': 2"),
        NOISE("'amplitude': 2"),
        NOISE("'warp': {}"),
        NOISE("'mask': {'by': 'noise'}"),
        "{'layers': [{'type': 'noise', 'base': 2}, {'type': 'noise'}]}",
        "{'layers': [{'type': 'noise'}, {'type': 'noise', 'base': 2}]}",
        KIND("'per_hectare': 2"),
        KIND("'per_hectare': 2, 'scale': [0.8, 2]"),
        KIND("'per_hectare': 2, 'clumps': {}"),
    };
    for (size_t i = 0; i < COUNT_OF(recipes); i++)
        for (size_t j = 0; j < i; j++)
            assert_that(!same_fingerprint(recipe_of("%s", recipes[i]), recipe_of("%s", recipes[j])),
                        "%s is taken for %s", recipes[i], recipes[j]);
}

static unsigned eastward(int i, int j, int channel_index)
{
    (void)j, (void)channel_index;
    return (unsigned)i;
}

static const loaded_recipe *with_image(png_plan plan)
{
    return recipe_of("{'layers': [{'type': 'image', 'image': '%s'}]}", png_data_uri(plan));
}

TEST(an_image_counts_by_its_heights_and_not_by_its_file)
{
    const loaded_recipe *grey = with_image((png_plan){6, 4, PNG_COLOR_TYPE_GRAY, 8, eastward});
    assert_true(same_fingerprint(
        grey, with_image((png_plan){6, 4, PNG_COLOR_TYPE_RGB, 8, eastward, .interlaced = true})));
    assert_false(
        same_fingerprint(grey, with_image((png_plan){6, 4, PNG_COLOR_TYPE_GRAY, 4, eastward})));
}
