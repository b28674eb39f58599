#include "core/base/hash.h"
#include "tests/unit/measures.h"

#define MOST_GRAIN 0.12

/* Over a thousand cells of a wavelength of 8, so that statistics settle. */
static const rect sample = {0, -150, -150, 300, 300};

static const world *noise_world(const char *keys)
{
    return world_of("{'sea_level': -1e4, 'layers': [{'type': 'noise', %s}]}", keys);
}

static const float *heights_of(const world *wd, rect area)
{
    return fill(wd, area, SURFACE_HEIGHT).height;
}

static rect moved(rect area, int64_t x, int64_t z)
{
    return (rect){area.lod, area.x + x, area.z + z, area.width, area.height};
}

TEST(a_recipe_without_layers_is_flat)
{
    statistics s = measure_heights(world_of("{}"), sample);
    assert_true(s.min == 0 && s.max == 0);
}

TEST(seeds_make_unrelated_worlds)
{
    const world *wd = noise_world("'wavelength': 8");
    const float *one = heights_of(with_seed(wd, 1), sample);
    assert_near(measure_correlation(sample, one, heights_of(with_seed(wd, 2), sample)), 0, 0.1);
    assert_near(measure_correlation(sample, one, heights_of(with_seed(wd, 1), sample)), 1, 1e-9);
}

TEST(noise_does_not_repeat_after_any_power_of_two)
{
    const world *wd = noise_world("'wavelength': 4, 'octaves': 1");
    rect area = {0, -WORLD_REACH, -WORLD_REACH, 128, 128};
    const float *first = heights_of(wd, area);

    for (int64_t shift = 16; shift <= WORLD_REACH; shift *= 2)
        for (int way = 1; way <= 3; way++) {
            const float *later = heights_of(wd, moved(area, way % 2 * shift, way / 2 * shift));
            assert_near(measure_correlation(area, first, later), 0, 0.15);
        }
}

TEST(noise_is_not_mirrored_at_zero_or_on_the_diagonal)
{
    const world *wd = noise_world("'wavelength': 4, 'octaves': 1");
    rect whole = {0, -128, -128, 257, 257}, part = {0, 1, 1, 128, 128};
    const float *heights = heights_of(wd, whole);
    float *mirrored = test_memory(rect_size(part), sizeof *mirrored);

    for (int mirror = 1; mirror < 8; mirror++) {
        for (int j = 1; j <= part.height; j++)
            for (int i = 1; i <= part.width; i++) {
                int x = mirror & 1 ? -i : i, z = mirror & 2 ? -j : j;
                mirrored[rect_index(part, i, j)] =
                    heights[mirror & 4 ? rect_index(whole, z, x) : rect_index(whole, x, z)];
            }
        assert_near(measure_correlation(part, heights_of(wd, part), mirrored), 0, 0.15);
    }
}

TEST(the_corners_of_the_world_have_the_statistics_of_its_middle)
{
    const world *worlds[] = {noise_world("'wavelength': 9.3"),
                             noise_world("'wavelength': 9.3, 'warp': {'wavelength': 40, "
                                         "'distance': 3}")};
    int64_t far = WORLD_REACH - sample.width;

    for (size_t k = 0; k < COUNT_OF(worlds); k++) {
        statistics middle = measure_heights(worlds[k], sample);
        for (int corner = 0; corner < 4; corner++) {
            rect area = moved(sample, corner & 1 ? far : -far, corner & 2 ? far : -far);
            statistics edge = measure_heights(worlds[k], area);
            assert_near(edge.mean, middle.mean, 0.1 * middle.deviation);
            assert_near(edge.deviation / middle.deviation, 1, 0.06);
            assert_near(edge.roughness / middle.roughness, 1, 0.06);
        }
    }
}

TEST(hills_have_no_grain_at_lods_0_to_8)
{
    for (int lod = 0; lod <= 8; lod++)
        assert_between(measure_grain(built_in_world("hills"), lod), 0, MOST_GRAIN);
}

TEST(folded_and_warped_noise_has_no_grain)
{
    assert_between(measure_grain(noise_world("'form': 'ridged'"), 2), 0, MOST_GRAIN);
    assert_between(measure_grain(noise_world("'warp': {}"), 2), 0, MOST_GRAIN);
}

static float fade_across(int64_t position, int cell)
{
    float t = (float)floor_mod(position, cell) / (float)cell;
    return t * t * t * (t * (t * 6 - 15) + 10);
}

/* Random heights on a lattice, blended: the classic source of a grain along the axes. */
static float value_octave(int64_t i, int64_t j, int cell)
{
    float corners[4], u = fade_across(i, cell), v = fade_across(j, cell);
    for (int c = 0; c < 4; c++)
        corners[c] = hash_unit(
            hash_cell((uint64_t)cell, floor_div(i, cell) + c % 2, floor_div(j, cell) + c / 2), 0);
    return (float)cell * lerp(lerp(corners[0], corners[1], u), lerp(corners[2], corners[3], u), v);
}

static bool value_noise(const void *context, rect area, float *heights)
{
    (void)context;
    for (int64_t j = area.z; j < area.z + area.height; j++)
        for (int64_t i = area.x; i < area.x + area.width; i++)
            heights[rect_index(area, i, j)] =
                value_octave(i, j, 35) + value_octave(i, j, 17) + value_octave(i, j, 9);
    return true;
}

TEST(value_noise_fails_the_measure_of_grain)
{
    assert_between(measure_grain_of(value_noise, NULL, 0), 1.5 * MOST_GRAIN, 1);
}

TEST(every_form_stays_within_its_amplitude_and_uses_most_of_it)
{
    static const char *const forms[] = {"plain", "ridged", "billow"};
    for (size_t f = 0; f < COUNT_OF(forms); f++)
        for (int warped = 0; warped < 2; warped++) {
            const world *wd = world_of(
                "{'layers': [{'type': 'noise', 'wavelength': 5.3, 'octaves': 1, 'amplitude': 10, "
                "'base': 100, 'form': '%s', 'warp': %s}]}",
                forms[f], warped ? "{}" : "null");
            statistics s = measure_heights(wd, sample);
            assert_between(s.min, 90, 95);
            assert_between(s.max, 105, 110);
            assert_near(s.mean, 100, 0.3);
            assert_true(s.min >= wd->recipe->layer_bounds.min);
            assert_true(s.max <= wd->recipe->layer_bounds.max);
        }
}

TEST(ridges_crest_and_billows_crease_where_plain_noise_is_zero)
{
    const float *plain = heights_of(noise_world("'wavelength': 20, 'octaves': 1"), sample);
    const float *ridged =
        heights_of(noise_world("'wavelength': 20, 'octaves': 1, 'form': 'ridged'"), sample);
    const float *billow =
        heights_of(noise_world("'wavelength': 20, 'octaves': 1, 'form': 'billow'"), sample);
    float *distance = test_memory(rect_size(sample), sizeof *distance);

    FOR_EACH_SAMPLE (at, sample)
        distance[at] = fabsf(plain[at]);
    assert_between(measure_correlation(sample, distance, ridged), -1, -0.95);
    assert_between(measure_correlation(sample, distance, billow), 0.95, 1);
}

TEST(an_octave_is_lower_by_the_gain_and_finer_by_the_lacunarity)
{
    const float *first = heights_of(noise_world("'wavelength': 24, 'octaves': 1"), sample);
    const float *both = heights_of(
        noise_world("'wavelength': 24, 'octaves': 2, 'gain': 0.25, 'lacunarity': 3"), sample);
    float *second = test_memory(rect_size(sample), sizeof *second);

    FOR_EACH_SAMPLE (at, sample)
        second[at] = both[at] - first[at];
    statistics coarse = measure_plane(sample, first), fine = measure_plane(sample, second);
    assert_near(fine.deviation / coarse.deviation, 0.25, 0.03);
    assert_near(fine.roughness / coarse.roughness, 0.25 * 3, 0.1);
}

TEST(a_coarse_lod_is_the_same_land_without_its_finest_octaves)
{
    const world *detailed = noise_world("'wavelength': 64, 'octaves': 6");
    const world *smooth = noise_world("'wavelength': 64, 'octaves': 3");
    for (int n = 0; n < 100; n++) {
        rect at = random_square(3, 1);
        assert_near(height_at(detailed, 3, at.x, at.z), height_at(smooth, 0, at.x * 8, at.z * 8),
                    1e-3);
    }
}

TEST(a_warp_moves_the_land_by_its_distance)
{
    const world *straight = noise_world("'wavelength': 40, 'octaves': 1");
    const float *before = heights_of(straight, sample);
    const float *unmoved =
        heights_of(noise_world("'wavelength': 40, 'octaves': 1, 'warp': {'distance': 0}"), sample);
    const float *bent = heights_of(
        noise_world("'wavelength': 40, 'octaves': 1, 'warp': {'distance': 5, 'wavelength': 20}"),
        sample);

    FOR_EACH_SAMPLE (at, sample)
        assert_near(unmoved[at], before[at], 1e-3);
    double by_warp = measure_correlation(sample, before, bent);
    assert_between(by_warp,
                   measure_correlation(sample, before, heights_of(straight, moved(sample, 7, 0))),
                   measure_correlation(sample, before, heights_of(straight, moved(sample, 4, 0))));
}

TEST(a_noise_mask_covers_its_share)
{
    for (int tenths = 0; tenths <= 10; tenths++) {
        const world *wd = world_of(
            "{'layers': [{'type': 'noise', 'amplitude': 0, 'base': 1, 'mask': {'by': 'noise', "
            "'wavelength': 7, 'share': %g, 'softness': 0.05}}]}",
            tenths / 10.0);
        assert_near(measure_heights(wd, sample).mean, tenths / 10.0, tenths % 10 ? 0.03 : 1e-9);
    }
}

TEST(a_height_mask_follows_the_layers_below_either_way_up)
{
    const float *below = heights_of(noise_world("'wavelength': 30"), sample);
    for (int sign = -1; sign <= 1; sign += 2) {
        const world *wd =
            world_of("{'layers': [{'type': 'noise', 'wavelength': 30}, {'type': 'noise', "
                     "'amplitude': 0, 'base': 7, 'mask': {'by': 'height', 'from': 0, 'to': %d}}]}",
                     10 * sign);
        const float *masked = heights_of(wd, sample);
        FOR_EACH_SAMPLE (at, sample)
            assert_near(masked[at] - below[at], 7 * smoothstep(below[at] / 10 * (float)sign), 1e-4);
    }
}

static float through_curve(double in)
{
    return height_at(world_of("{'layers': [{'type': 'noise', 'amplitude': 0, 'base': %g, "
                              "'curve': [[-10, -4], [0, 5], [10, 5], [12, 30], [20, 31]]}]}",
                              in),
                     0, 0, 0);
}

TEST(a_curve_passes_through_its_points_and_is_level_beyond_them)
{
    static const float points[][2] = {{-99, -4}, {-10, -4}, {0, 5},   {4, 5},
                                      {10, 5},   {12, 30},  {20, 31}, {99, 31}};
    for (size_t i = 0; i < COUNT_OF(points); i++)
        assert_near(through_curve(points[i][0]), points[i][1], 1e-4);
}

TEST(a_rising_curve_never_overshoots_or_jumps)
{
    for (int step = -110; step < 210; step++)
        assert_between(through_curve((step + 1) / 10.0) - through_curve(step / 10.0), -1e-4, 2);
}

static int by_first(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

TEST(heights_ease_into_a_small_range_in_order_and_with_no_flat_peaks)
{
    static const char layer[] =
        "{'type': 'noise', 'wavelength': 30, 'amplitude': 100, 'octaves': 2}";
    const float *wild = heights_of(world_of("{'layers': [%s]}", layer), sample);
    const float *eased =
        heights_of(world_of("{'range': [-30, 50], 'layers': [%s]}", layer), sample);
    float(*pairs)[2] = test_memory(rect_size(sample), sizeof *pairs);
    size_t count = 0;

    FOR_EACH_SAMPLE (at, sample) {
        assert_true(eased[at] > -30 && eased[at] < 50);
        if (wild[at] > -20 && wild[at] < 40)
            assert_true(eased[at] == wild[at]);
        pairs[count][0] = wild[at];
        pairs[count++][1] = eased[at];
    }
    qsort(pairs, count, sizeof *pairs, by_first);
    assert_true(pairs[0][0] < -70 && pairs[count - 1][0] > 70);

    /* Whatever was a hand higher is still higher. */
    for (size_t lower = 0, higher = 0; lower < count; lower++) {
        while (higher < count && pairs[higher][0] < pairs[lower][0] + 0.1f)
            higher++;
        assert_true(higher == count || pairs[higher][1] > pairs[lower][1]);
    }
}

TEST(a_derived_range_leaves_room_around_the_layers)
{
    const recipe *r = noise_world("'amplitude': 100, 'octaves': 2, 'base': 500")->recipe;
    assert_between(r->range.min, 200, 350 - 64);
    assert_between(r->range.max, 650 + 64, 800);
}
