#include "tests/unit/measures.h"

#include <string.h>

enum { GRAIN_WINDOWS = 256, GRAIN_SIDE = 65, GRAIN_RADIUS = 4, GRAIN_BINS = 36 / 4 };

statistics measure_plane(rect area, const float *plane)
{
    statistics s = {.min = INFINITY, .max = -INFINITY};
    double count = area.width * area.height, squares = 0, steps = 0;

    FOR_EACH_SAMPLE (at, area) {
        s.min = MIN(s.min, plane[at]);
        s.max = MAX(s.max, plane[at]);
        s.mean += plane[at] / count;
    }
    FOR_EACH_SAMPLE (at, area) {
        double off = plane[at] - s.mean;
        double step = at % rect_stride(area) ? plane[at] - plane[at - 1] : 0;
        squares += off * off;
        steps += step * step;
    }
    s.deviation = sqrt(squares / count);
    s.roughness = sqrt(steps / (count - area.height));
    return s;
}

statistics measure_heights(const world *wd, rect area)
{
    size_t saved = scratch_save(test_work());
    statistics s = measure_plane(area, fill(wd, area, SURFACE_HEIGHT).height);
    scratch_restore(test_work(), saved);
    return s;
}

double measure_correlation(rect area, const float *a, const float *b)
{
    statistics of_a = measure_plane(area, a), of_b = measure_plane(area, b);
    double sum = 0;
    FOR_EACH_SAMPLE (at, area)
        sum += (a[at] - of_a.mean) * (b[at] - of_b.mean);
    return sum / (area.width * area.height) / (of_a.deviation * of_b.deviation);
}

/* The slope of the heights less their mean, by central differences, times 2. One step along
 * changes a box's sum only by the lines at its two ends. */
static double detail_slope(const float *centre, ptrdiff_t along, ptrdiff_t across)
{
    const int r = GRAIN_RADIUS;
    double of_sum = 0;
    for (const float *h = centre - r * across; h <= centre + r * across; h += across)
        of_sum += (h[(r + 1) * along] - h[-(r + 1) * along]) + (h[r * along] - h[-r * along]);
    return centre[along] - centre[-along] - of_sum / ((2 * r + 1) * (2 * r + 1));
}

static void count_directions(rect window, const float *heights, double bins[GRAIN_BINS])
{
    ptrdiff_t stride = (ptrdiff_t)rect_stride(window);
    for (int j = GRAIN_RADIUS + 1; j < window.height - GRAIN_RADIUS - 1; j++)
        for (int i = GRAIN_RADIUS + 1; i < window.width - GRAIN_RADIUS - 1; i++) {
            const float *centre = heights + j * stride + i;
            double x = detail_slope(centre, 1, stride), z = detail_slope(centre, stride, 1);
            if (x != 0 || z != 0)
                bins[(int)((atan2(z, x) / (PI / 2) + 2) * GRAIN_BINS) % GRAIN_BINS]++;
        }
}

double measure_grain_of(height_source *source, const void *context, int lod)
{
    float *heights = test_memory(rect_size(random_square(lod, GRAIN_SIDE)), sizeof *heights);
    double bins[GRAIN_BINS] = {0}, mean = 0, worst = 0;

    for (int windows = 0, tries = 0; windows < GRAIN_WINDOWS; tries++) {
        assert_that(tries < 50 * GRAIN_WINDOWS, "there is too little land to measure");
        rect window = random_square(lod, GRAIN_SIDE);
        if (source(context, window, heights)) {
            count_directions(window, heights, bins);
            windows++;
        }
    }
    for (int b = 0; b < GRAIN_BINS; b++)
        mean += bins[b] / GRAIN_BINS;
    assert_that(mean > 0, "flat ground has no grain to measure");
    for (int b = 0; b < GRAIN_BINS; b++)
        worst = MAX(worst, fabs(bins[b] / mean - 1));
    return worst;
}

static bool heights_of_land(const void *context, rect area, float *heights)
{
    const world *wd = context;
    size_t saved = scratch_save(test_work());
    memcpy(heights, fill(wd, area, SURFACE_HEIGHT).height, rect_size(area) * sizeof *heights);
    scratch_restore(test_work(), saved);
    size_t middle = rect_index(area, area.x + area.width / 2, area.z + area.height / 2);
    return heights[middle] > wd->recipe->sea_level;
}

double measure_grain(const world *wd, int lod)
{
    return measure_grain_of(heights_of_land, wd, lod);
}
