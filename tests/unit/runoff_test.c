/* tests/unit/runoff_test.c: the `runoff` layer. */
#include "tests/unit/measures.h"

#define HILLS "{'type': 'noise', 'wavelength': 4000, 'amplitude': 700, 'octaves': 2, 'base': 1500}"

static const rect window = {4, -100, 300, 300, 300};

/* What the layer adds to the hills. */
static float *change_by(const char *keys, rect area)
{
    surface before = fill(world_of("{'layers': [" HILLS "]}"), area, SURFACE_HEIGHT);
    surface after = fill(world_of("{'layers': [" HILLS ", {'type': 'runoff', %s}]}", keys), area,
                         SURFACE_HEIGHT);
    FOR_EACH_SAMPLE (at, area)
        after.height[at] -= before.height[at];
    return after.height;
}

TEST(stronger_water_cuts_deeper_but_under_half_the_largest_width)
{
    statistics weak = measure_plane(window, change_by("'strength': 0.1, 'roughness': 0", window));
    statistics strong = measure_plane(window, change_by("'strength': 1, 'roughness': 0", window));
    assert_between(strong.deviation, 2 * weak.deviation, INFINITY);

    statistics small =
        measure_plane(window, change_by("'largest': 80, 'strength': 1, 'roughness': 1", window));
    assert_between(small.min, -40, -2);
    assert_between(small.max, 2, 40);
}

TEST(lods_too_coarse_for_its_gullies_are_left_alone)
{
    rect area = {6, 0, 0, 50, 50};
    statistics change = measure_plane(area, change_by("'largest': 100", area));
    assert_true(change.min == 0 && change.max == 0);
}

TEST(the_sea_bed_and_the_shore_stay_where_they_are)
{
    surface before =
        fill(world_of("{'layers': [{'type': 'noise', 'wavelength': 3000, 'amplitude': 400}]}"),
             window, SURFACE_HEIGHT);
    surface after = fill(world_of("{'layers': [{'type': 'noise', 'wavelength': 3000, 'amplitude': "
                                  "400}, {'type': 'runoff'}]}"),
                         window, SURFACE_HEIGHT);
    int sea = 0;
    FOR_EACH_SAMPLE (at, window) {
        sea += before.height[at] < 0;
        assert_true(before.height[at] < 0 ? after.height[at] == before.height[at]
                                          : after.height[at] >= 0);
    }
    assert_between(sea, 1000, 89000);
}

/* How far each sample lies below its neighbours. */
static float *hollowness(const surface *s)
{
    float *out = test_memory(rect_size(s->area), sizeof *out);
    size_t stride = rect_stride(s->area);
    for (size_t j = 1; j + 1 < (size_t)s->area.height; j++)
        for (size_t i = 1; i + 1 < (size_t)s->area.width; i++) {
            const float *h = s->height + j * stride + i;
            out[j * stride + i] = h[-1] + h[1] + *(h - stride) + h[stride] - 4 * *h;
        }
    return out;
}

TEST(water_and_debris_gather_in_hollows)
{
    const world *wd = world_of(
        "{'layers': [" HILLS ", {'type': 'runoff'}], 'objects': [{'kind': 'rock', 'radius': 1, "
        "'per_hectare': 1, 'flow': {'min': 0.5}, 'deposits': {'min': 0.5}}]}");
    surface s = fill(wd, (rect){6, 0, 0, 200, 200}, SURFACE_WEIGHTS);
    const float *hollow = hollowness(&s);
    assert_between(measure_correlation(s.area, hollow, s.traits[TRAIT_FLOW]), 0.4, 1);
    assert_between(measure_correlation(s.area, hollow, s.traits[TRAIT_DEPOSITS]), 0.08, 1);
    FOR_EACH_SAMPLE (at, s.area) {
        assert_between(s.traits[TRAIT_FLOW][at], 0, 1);
        assert_between(s.traits[TRAIT_DEPOSITS][at], 0, 1);
    }
}

TEST(zones_see_flow_at_lods_that_are_too_coarse_to_erode)
{
    const world *wd = world_of("{'layers': [" HILLS ", {'type': 'runoff', 'largest': 40}]}");
    surface s = fill(wd, (rect){7, 0, 0, 100, 100}, SURFACE_TRAITS);
    assert_between(measure_correlation(s.area, hollowness(&s), s.traits[TRAIT_FLOW]), 0.15, 1);
    assert_between(measure_plane(s.area, s.traits[TRAIT_DEPOSITS]).mean, 0.3, 0.7);
}

TEST(a_zone_cannot_read_flow_without_it)
{
    assert_refused(
        "{'objects': [{'kind': 'rock', 'radius': 1, 'per_hectare': 1, 'flow': {'min': 0.5}}]}",
        "runoff");
}
