/* core/queries/find/flats.c: a flat site is a disc in which every sample is dry and gentle. */
#include "core/queries/find/search.h"
#include "core/surface/surface.h"

#define FILLS_TO_HALVE_SLOPE 500

/* Judges a cell by its steepest edges. They show more roughness than normals do, and bound
 * those. */
static bool is_flat(const surface *ground, size_t at, float most_rise)
{
    size_t stride = rect_stride(ground->area);
    const float *north = ground->height + at, *south = north + stride, *water = ground->water + at;
    float x = MAX(fabsf(north[1] - north[0]), fabsf(south[1] - south[0])),
          z = MAX(fabsf(south[0] - north[0]), fabsf(south[1] - north[1]));
    return x * x + z * z <= most_rise * most_rise && isnan(*water);
}

/* For each cell, how many in a row are flat, from it eastwards. */
static void count_runs(const surface *ground, float most_rise, int *runs)
{
    for (int j = 0; j < ground->area.height - 1; j++)
        for (int i = ground->area.width - 2, run = 0; i >= 0; i--) {
            size_t at = (size_t)j * rect_stride(ground->area) + (size_t)i;
            runs[at] = run = is_flat(ground, at, most_rise) ? run + 1 : 0;
        }
}

/* `halves` has the half width of each of the disc's rows, from the middle one outwards. */
static bool disc_fits(const int *run, ptrdiff_t stride, const int *halves, int reach)
{
    for (int j = 0; j <= reach; j++)
        if (MIN(run[j * stride - halves[j]], run[-j * stride - halves[j]]) <= 2 * halves[j])
            return false;
    return true;
}

static status detect_flats(const place_search *s, const world *wd, work *w, rect area, float *y)
{
    /* At lod 0 the disc takes in the cells on its rim. A coarser lod blurs the rim with what lies
     * beyond it, and so leaves it out. */
    double radius = s->query.size / 2 / world_spacing(wd, area.lod);
    radius = area.lod ? MAX(0, radius - 1) : radius + 1.5;
    int reach = (int)radius, *halves, *runs;
    SCRATCH(w, halves, reach + 1);
    for (int j = 0; j <= reach; j++)
        halves[j] = (int)sqrt(radius * radius - j * j);

    surface ground;
    TRY(work_spend(w, rect_size(area) * (size_t)reach));
    TRY(surface_fill(wd, w, rect_grown(area, reach + 1), SURFACE_WATER, &ground));
    SCRATCH(w, runs, rect_size(ground.area));

    /* The longer a search has taken, the flatter coarse ground must be to earn a closer look. */
    float doubt = area.lod ? 1 + (float)s->fills / FILLS_TO_HALVE_SLOPE : 1;
    count_runs(&ground,
               tan_degrees(s->query.max_slope) * (float)world_spacing(wd, area.lod) / doubt, runs);
    FOR_EACH_CELL (i, layer, j, box_of(area)) {
        size_t at = rect_index(ground.area, i, j);
        if (disc_fits(runs + at, (ptrdiff_t)rect_stride(ground.area), halves, reach))
            y[rect_index(area, i, j)] = ground.height[at];
    }
    return STATUS_OK;
}

const place_finder flat_finder = {200, 64, 8, detect_flats};
