/* tests/unit/erosion_test.c: the `erosion` layer, on images and on noise. */
#include "core/base/hash.h"
#include "tests/unit/measures.h"
#include "tests/unit/pngs.h"

#define SIDE 256
#define GULLIES ", {'type': 'erosion', 'largest': 48, 'smallest': 6, 'roughness': 0}"
#define IDLE ", {'type': 'erosion', 'largest': 48, 'smallest': 6, 'strength': 0, 'roughness': 0}"

static const rect middle = {0, 48, 48, 160, 160};

static unsigned rising_east(int i, int j, int channel_index)
{
    (void)j;
    (void)channel_index;
    return 200 * (unsigned)i;
}

static unsigned rising_south_east(int i, int j, int channel_index)
{
    return rising_east(i + j, 0, channel_index) / 2;
}

static unsigned speckled(int i, int j, int channel_index)
{
    return rising_east(i, j, channel_index) + (unsigned)(hash_cell(7, i, j) % 100);
}

static const world *image_under(pixel_source *pixels, const char *later_layers)
{
    return world_of("{'layers': [{'type': 'image', 'image': '%s', 'pixel_size': 1, 'max': 200}%s]}",
                    png_data_uri((png_plan){SIDE, SIDE, PNG_COLOR_TYPE_GRAY, 16, pixels}),
                    later_layers);
}

static const world *noise_under(const char *later_layers)
{
    return world_of(
        "{'layers': [{'type': 'noise', 'wavelength': 700, 'amplitude': 200, 'octaves': 1}%s]}",
        later_layers);
}

static const float *difference(const world *after, const world *before, rect area)
{
    float *change = fill(after, area, SURFACE_HEIGHT).height;
    const float *base = fill(before, area, SURFACE_HEIGHT).height;
    FOR_EACH_SAMPLE (at, area)
        change[at] -= base[at];
    return change;
}

/* How much more the change varies along the contours than down the slopes: 1 for mere bumps. */
static double furrowing(const world *eroded, const world *plain, rect area)
{
    rect frame = rect_grown(area, 1);
    const float *change = difference(eroded, plain, frame);
    surface s = fill(plain, area, SURFACE_NORMALS);
    ptrdiff_t stride = (ptrdiff_t)rect_stride(frame);
    double across = 0, down = 0;

    for (int64_t j = area.z; j < area.z + area.height; j++)
        for (int64_t i = area.x; i < area.x + area.width; i++) {
            const float *c = change + rect_index(frame, i, j);
            double east = c[1] - c[-1], south = c[stride] - c[-stride];
            double x = s.normal[0][rect_index(area, i, j)], z = s.normal[2][rect_index(area, i, j)];
            across += fabs(east * z - south * x);
            down += fabs(east * x + south * z);
        }
    assert_between(measure_plane(frame, change).deviation, 0.1, 12);
    return across / down;
}

TEST(gullies_run_down_the_slopes_of_an_image)
{
    pixel_source *const slopes[] = {rising_east, rising_south_east};
    for (size_t k = 0; k < COUNT_OF(slopes); k++)
        assert_between(
            furrowing(image_under(slopes[k], GULLIES), image_under(slopes[k], ""), middle), 1.4,
            INFINITY);
}

TEST(gullies_run_down_the_slopes_of_noise)
{
    for (uint64_t seed = 1; seed <= 3; seed++)
        assert_between(furrowing(with_seed(noise_under(GULLIES), seed),
                                 with_seed(noise_under(""), seed), random_square(0, 400)),
                       1.4, INFINITY);
}

TEST(bumps_fail_that_measure)
{
    const world *bumpy = noise_under(", {'type': 'noise', 'wavelength': 24, 'amplitude': 2}");
    assert_near(furrowing(bumpy, noise_under(""), random_square(0, 400)), 1, 0.1);
}

TEST(the_gully_trait_is_high_where_the_ground_was_cut)
{
    const world *eroded = image_under(rising_east, GULLIES);
    assert_between(measure_correlation(middle,
                                       difference(eroded, image_under(rising_east, ""), middle),
                                       fill(eroded, middle, SURFACE_TRAITS).traits[TRAIT_GULLY]),
                   -1, -0.6);
}

TEST(an_image_keeps_detail_as_fine_as_its_pixels)
{
    const float *before =
        difference(image_under(speckled, ""), image_under(rising_east, ""), middle);
    const float *after =
        difference(image_under(speckled, GULLIES), image_under(rising_east, GULLIES), middle);
    assert_between(measure_correlation(middle, before, after), 0.8, 1);
    assert_between(measure_plane(middle, after).roughness / measure_plane(middle, before).roughness,
                   0.9, 3);
}

TEST(no_strength_and_no_roughness_change_nothing)
{
    const world *pairs[][2] = {{image_under(speckled, IDLE), image_under(speckled, "")},
                               {noise_under(IDLE), noise_under("")}};
    for (size_t k = 0; k < COUNT_OF(pairs); k++)
        for (int lod = 0; lod <= 5; lod++) {
            rect area = random_square(lod, 64);
            surface idle = fill(pairs[k][0], area, SURFACE_COLOR);
            surface plain = fill(pairs[k][1], area, SURFACE_COLOR);
            assert_surfaces_agree(&idle, &plain);
        }
}

TEST(the_smallest_gullies_cannot_be_wider_than_the_largest)
{
    assert_refused("{'layers': [{'type': 'erosion', 'largest': 10, 'smallest': 11}]}",
                   "smallest is 11, but must not be above largest, which is 10");
}
