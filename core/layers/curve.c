/* core/layers/curve.c: monotone cubic interpolation (Fritsch and Butland 1984). */
#include "core/layers/curve.h"

static float chord_slope(const curve_point *from)
{
    return (from[1].out - from[0].out) / (from[1].in - from[0].in);
}

static float slope_at(const curve *c, size_t i)
{
    if (i == 0 || i + 1 == c->points.count)
        return 0;
    float before = chord_slope(&c->points.items[i - 1]), after = chord_slope(&c->points.items[i]);
    return before * after > 0 ? 2 * before * after / (before + after) : 0;
}

static status finish_curve(void *value, builder *b)
{
    curve *c = value;
    if (c->points.count == 1)
        return refuse(b->problem, STATUS_INVALID, "curve has one point, but needs two or more");

    for (size_t i = 0; i + 1 < c->points.count; i++) {
        const curve_point *p = &c->points.items[i];
        float run = p[1].in - p[0].in, rise = p[1].out - p[0].out;
        if (run < 0.001f)
            return refuse(b->problem, STATUS_INVALID,
                          "curve[%zu] starts at %g, but must start above the %g of the point "
                          "before it",
                          i + 1, p[1].in, p[0].in);

        float first = slope_at(c, i) * run, last = slope_at(c, i + 1) * run;
        c->pieces[i] = (curve_piece){p->in, 1 / run, first, 3 * rise - 2 * first - last,
                                     first + last - 2 * rise};
    }
    return STATUS_OK;
}

static const field metres = {ITEM(float, NUMBER), .min = -1e5, .max = 1e5};
static const field point = {ITEM(curve_point, TUPLE), .item = &metres};

static const field curve_fields[] = {
    {FIELD_AT("curve", curve, points, LIST), .item = &point, .max = CURVE_MAX_POINTS,
     .help = "Points [in, out], in metres, of a smooth curve that reshapes the height: level "
             "stretches make terraces and plateaus"},
};

const schema curve_schema = {SCHEMA(curve, curve_fields), .finish = finish_curve};
