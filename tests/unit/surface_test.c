#include "tests/unit/measures.h"

#define HILLS "'layers': [{'type': 'noise', 'wavelength': 60, 'amplitude': 40, 'octaves': 3}]"

static const rect sample = {0, -70, -70, 141, 141};

static int byte_of(uint32_t packed, int index)
{
    return (int)(packed >> 8 * index & 255);
}

static void assert_weights_are_whole(const surface *s)
{
    FOR_EACH_SAMPLE (at, s->area) {
        int bytes = 0;
        float sum = 0;
        for (int m = 0; m < s->material_count; m++) {
            assert_between(s->weights[m][at], 0, 1);
            assert_near(byte_of(s->packed_weights[m / 4][at], m % 4), s->weights[m][at] * 255,
                        1.001);
            bytes += byte_of(s->packed_weights[m / 4][at], m % 4);
            sum += s->weights[m][at];
        }
        assert_int_equal(bytes, 255);
        assert_near(sum, 1, 1e-5);
    }
}

/* Red, with green, blue and white in the given zones. */
static surface painted(const char *green, const char *blue, const char *white)
{
    const world *wd = world_of("{" HILLS ", 'materials': [{'name': 'a', 'color': '#c80000'},"
                               "{'name': 'b', 'color': '#00c800', 'where': [%s]},"
                               "{'name': 'c', 'color': '#0000c8', 'where': [%s]},"
                               "{'name': 'd', 'color': '#c8c8c8', 'where': [%s]}]}",
                               green, blue, white);
    return fill(wd, sample, SURFACE_COLOR);
}

TEST(water_lies_at_sea_level_over_all_lower_ground)
{
    surface s = fill(world_of("{'sea_level': 3, " HILLS "}"), sample, SURFACE_WATER);
    statistics heights = measure_plane(sample, s.height);
    assert_true(heights.min < 3 && heights.max > 3);
    FOR_EACH_SAMPLE (at, sample)
        assert_true(s.height[at] < 3 ? s.water[at] == 3 : isnan(s.water[at]));
}

TEST(normals_and_slopes_follow_the_heights_at_any_spacing_and_lod)
{
    rect area = {2, -20, -20, 41, 41}, frame = rect_grown(area, 1);
    const world *wd = world_of("{'spacing': 0.5, " HILLS "}");
    surface s = fill(wd, area, SURFACE_TRAITS);
    const float *heights = fill(wd, frame, SURFACE_HEIGHT).height;

    for (int64_t j = area.z; j < area.z + area.height; j++)
        for (int64_t i = area.x; i < area.x + area.width; i++) {
            size_t at = rect_index(area, i, j);
            double east =
                heights[rect_index(frame, i + 1, j)] - heights[rect_index(frame, i - 1, j)];
            double south =
                heights[rect_index(frame, i, j + 1)] - heights[rect_index(frame, i, j - 1)];
            double length = sqrt(east * east + south * south + 4 * 4);
            assert_near(s.normal[0][at], -east / length, 1e-5);
            assert_near(s.normal[1][at], 4 / length, 1e-5);
            assert_near(s.normal[2][at], -south / length, 1e-5);
            assert_near(s.traits[TRAIT_SLOPE][at], acos(4 / length) * 180 / PI, 0.05);
        }
}

TEST(the_weights_of_built_in_recipes_sum_to_one)
{
    for (const embedded_file *file = built_in_recipes; file->name; file++) {
        work_reset(test_work());
        surface s = fill(built_in_world(file->name), random_square(5, 129), SURFACE_WEIGHTS);
        assert_weights_are_whole(&s);
    }
}

TEST(the_first_material_fills_the_gaps_between_bands)
{
    surface s = painted("{'height': {'min': -15, 'max': -10, 'fade': 2}}",
                        "{'height': {'min': 0, 'max': 4, 'fade': 2}}",
                        "{'height': {'min': 12, 'fade': 2}}");
    static const struct {
        float low, high;
        int material;
    } bands[] = {{-99, -17.1f, 0}, {-15, -10, 1},   {-7.9f, -2.1f, 0},
                 {0, 4, 2},        {6.1f, 9.9f, 0}, {12, 99, 3}};

    assert_weights_are_whole(&s);
    for (size_t b = 0; b < COUNT_OF(bands); b++) {
        int seen = 0;
        FOR_EACH_SAMPLE (at, sample)
            if (s.height[at] > bands[b].low && s.height[at] < bands[b].high) {
                assert_int_equal(byte_of(s.packed_weights[0][at], bands[b].material), 255);
                seen++;
            }
        assert_true(seen > 0);
    }
}

TEST(a_later_material_covers_earlier_ones_in_any_of_its_zones)
{
    surface s = painted("{}", "{'slope': {'min': 30}}, {'height': {'max': -10}}",
                        "{'slope': {'max': 20}, 'height': {'min': 5}}");
    assert_weights_are_whole(&s);
    FOR_EACH_SAMPLE (at, sample) {
        float height = s.height[at], slope = s.traits[TRAIT_SLOPE][at];
        int expected = slope <= 20 && height >= 5 ? 3 : slope >= 30 || height <= -10 ? 2 : 1;
        assert_int_equal(byte_of(s.packed_weights[0][at], expected), 255);
    }
}

TEST(the_colour_blends_the_materials_by_their_weights)
{
    surface s =
        painted("{'height': {'min': 5, 'fade': 20}}", "{'slope': {'min': 50, 'fade': 30}}", "");
    assert_weights_are_whole(&s);
    FOR_EACH_SAMPLE (at, sample)
        for (int c = 0; c < 3; c++) {
            double blend = 200 * s.weights[c][at], mottling = 0.12 * blend;
            assert_near(byte_of(s.color[at], c), blend, mottling + 0.5);
        }
}

TEST(a_gradient_colours_by_height_and_holds_its_ends)
{
    const world *wd = world_of("{" HILLS ", 'gradient': [{'height': -10, 'color': '#0000ff'},"
                               "{'height': 0, 'color': '#00ff00'},"
                               "{'height': 5, 'color': '#ffff00'}]}");
    surface s = fill(wd, sample, SURFACE_COLOR);
    FOR_EACH_SAMPLE (at, sample) {
        float height = s.height[at];
        assert_near(byte_of(s.color[at], 0), 255 * clamp(height / 5, 0, 1), 0.51);
        assert_near(byte_of(s.color[at], 1), 255 * clamp(1 + height / 10, 0, 1), 0.51);
        assert_near(byte_of(s.color[at], 2), 255 * clamp(-height / 10, 0, 1), 0.51);
    }
}
