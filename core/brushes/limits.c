#include "core/brushes/limits.h"

/* A shape may declare a few more samples than it holds, for its rim. */
#define RIM_SAMPLES 3

status limits_check_radius(const stroke_limits *limits, double radius_m, problem *p)
{
    if (radius_m <= limits->max_radius)
        return STATUS_OK;
    return refuse(p, STATUS_FORBIDDEN, "its radius is %g, but this token's max_radius is %g",
                  radius_m, limits->max_radius);
}

static status check_area(const map_area *area, int axis, double first_m, double last_m, problem *p)
{
    double min = area->min[axis / 2], max = area->max[axis / 2];
    if (axis == 1 || (first_m >= min && last_m <= max))
        return STATUS_OK;
    return refuse(p, STATUS_FORBIDDEN,
                  "it reaches %c = %.12g, but this token's area is from %.12g to %.12g there",
                  'x' + axis, first_m < min ? first_m : last_m, min, max);
}

status limits_check_reach(const stroke_limits *limits, stroke_extent *extent, box samples,
                          bool is_volume, double spacing_m, problem *p)
{
    const int64_t starts[3] = {samples.area.x, samples.y, samples.area.z},
                  sizes[3] = {samples.area.width, samples.layers, samples.area.height};

    for (int axis = 0; axis < 3; axis += is_volume ? 1 : 2) {
        int64_t first = starts[axis], last = first + sizes[axis] - 1;
        if (extent->has_axis[axis]) {
            first = MIN(first, extent->first[axis]);
            last = MAX(last, extent->last[axis]);
        }
        extent->has_axis[axis] = true;
        extent->first[axis] = first;
        extent->last[axis] = last;

        TRY(check_area(&limits->area, axis, (double)first * spacing_m, (double)last * spacing_m,
                       p));
        if ((double)(last - first - 2 * RIM_SAMPLES) * spacing_m > 2 * limits->max_radius)
            return refuse(p, STATUS_FORBIDDEN,
                          "it spans %g m or more in %c, with any shoulders, but this token's "
                          "max_radius of %g allows %g",
                          (double)(last - first) * spacing_m, 'x' + axis, limits->max_radius,
                          2 * limits->max_radius);
    }
    return STATUS_OK;
}
