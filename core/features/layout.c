#include "core/features/layout.h"

static point2 place_on_piece(const plan_vertex *v, double station_m)
{
    return point2_along(v->place, point2_minus(v[1].place, v->place),
                        (station_m - v->station_m) / (v[1].station_m - v->station_m));
}

feature_shape alignment_part(const alignment *path, size_t k, double from_m, double to_m)
{
    const plan_vertex *v = &path->plan.items[k];
    feature_shape s = path->outline;
    s.station_m = (from_m + to_m) / 2;
    s.center = place_on_piece(v, s.station_m);
    s.axis = point2_along((point2){0}, point2_minus(v[1].place, v->place),
                          1 / (v[1].station_m - v->station_m));
    s.half_length = (float)(to_m - from_m) / 2;
    return s;
}

feature_shape alignment_piece(const alignment *a, size_t k)
{
    const plan_vertex *v = a->plan.items;
    return a->outline.is_pad ? a->outline
                             : alignment_part(a, k, v[k].station_m, v[k + 1].station_m);
}

bounds2 alignment_bounds(const alignment *a, size_t first, size_t end, double reach_m)
{
    bounds2 box = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (size_t k = first; k < end; k++) {
        feature_shape piece = alignment_piece(a, k);
        box = bounds_around(box, shape_bounds(&piece, reach_m));
    }
    return box;
}

/* The last of a row of stations, `stride` bytes apart, that is not beyond this one; but never the
 * row's end. */
static size_t search_stations(const double *first, size_t stride, size_t count, double station_m)
{
    size_t low = 0, high = count - 1;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (*(const double *)((const char *)first + middle * stride) <= station_m)
            low = middle;
        else
            high = middle;
    }
    return low;
}

point2 alignment_place(const alignment *path, double station_m)
{
    const plan_vertex *v = path->plan.items;
    return place_on_piece(
        v + search_stations(&v->station_m, sizeof *v, path->plan.count, station_m), station_m);
}

const knot *profile_grade_at(const knot *knots, size_t count, double station_m)
{
    return knots + search_stations(&knots->station_m, sizeof *knots, count, station_m);
}
