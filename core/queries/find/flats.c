/* core/queries/find/flats.c: a flat site is a disc in which every sample is dry and gentle. */
#include "core/queries/find/search.h"
#include "core/surface/surface.h"

#define FILLS_TO_HALVE_SLOPE 300

/* For each sample, how many in a row are dry and gentle, from it eastwards. */
static void count_runs(const surface *ground, float max_slope, int *runs)
{
    float grade = tan_degrees(max_slope), least_normal_y = 1 / sqrtf(1 + grade * grade);
    for (int j = 0; j < ground->area.height; j++)
        for (int i = ground->area.width - 1, run = 0; i >= 0; i--) {
            size_t at = (size_t)j * rect_stride(ground->area) + (size_t)i;
            bool is_flat = isnan(ground->water[at]) && ground->normal[1][at] >= least_normal_y;
            runs[at] = run = is_flat ? run + 1 : 0;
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

static status mark_flats(const place_search *s, const world *wd, work *w, rect area, float *y)
{
    /* At lod 0 the disc takes in the cells on its rim. A coarser lod blurs the rim with what lies
     * beyond it, and so leaves it out. */
    double radius = s->query.size / 2 / world_spacing(wd, area.lod);
    radius = area.lod ? MAX(0, radius - 1.5) : radius + 1;
    int reach = (int)radius, *halves, *runs;
    SCRATCH(w, halves, reach + 1);
    for (int j = 0; j <= reach; j++)
        halves[j] = (int)sqrt(radius * radius - j * j);

    surface ground;
    TRY(work_spend(w, rect_size(area) * (size_t)reach));
    TRY(surface_fill(wd, w, rect_grown(area, reach), SURFACE_NORMALS, &ground));
    SCRATCH(w, runs, rect_size(ground.area));

    /* The longer a search has taken, the flatter coarse ground must be to earn a closer look. */
    float doubt = area.lod ? 1 + (float)s->fills / FILLS_TO_HALVE_SLOPE : 1;
    count_runs(&ground, s->query.max_slope / doubt, runs);
    FOR_EACH_CELL (i, layer, j, box_of(area)) {
        size_t at = rect_index(ground.area, i, j);
        if (disc_fits(runs + at, (ptrdiff_t)rect_stride(ground.area), halves, reach))
            y[rect_index(area, i, j)] = ground.height[at];
    }
    return STATUS_OK;
}

const place_finder flat_finder = {200, 64, 8, mark_flats, .has_false_leads = true};
