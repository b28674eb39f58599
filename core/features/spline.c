/* A centripetal Catmull-Rom spline, which neither loops nor forms a cusp within a span, however
 * unevenly its points lie. As it passes through them, a span is never shorter than its chord, and
 * so never steeper. */
#include "core/features/spline.h"

#define TOLERANCE_M 0.05
#define LONGEST_PIECE_M 64 /* A long diagonal would have bounds far larger than itself. */

/* The control point that leaves `at` for `next`. At an end, `before` is NULL. */
static point2 handle(const point2 *before, point2 at, point2 next)
{
    point2 out = point2_minus(next, at);
    if (!before)
        return point2_along(at, out, 1.0 / 3);
    double a = sqrt(point2_distance(*before, at)), b = sqrt(point2_distance(at, next));
    return point2_along(point2_along(at, out, a / (a + b) / 3), point2_minus(at, *before),
                        b * b / (a * (a + b)) / 3);
}

/* The length of a second difference. */
static double bend_at(const point2 *p)
{
    return point2_distance(point2_minus(p[1], p[0]), point2_minus(p[0], p[-1]));
}

spline_span spline_span_of(const point2 *points, size_t count, size_t index)
{
    const point2 *p = points + index;
    spline_span span = {{p[0], handle(index ? p - 1 : NULL, p[0], p[1]),
                         handle(index + 2 < count ? p + 2 : NULL, p[1], p[0]), p[1]}};
    const point2 *c = span.controls;

    /* Wang's formula bounds the error of equal steps. */
    span.pieces = ceil(sqrt(0.75 * MAX(bend_at(c + 1), bend_at(c + 2)) / TOLERANCE_M));
    span.pieces = MAX(span.pieces, ceil(point2_distance(p[0], p[1]) / LONGEST_PIECE_M));
    return span;
}

point2 spline_vertex(const spline_span *span, size_t number)
{
    const point2 *c = span->controls;
    double t = (double)number / span->pieces, s = 1 - t;
    if (t == 1)
        return c[3];
    point2 p = point2_along(c[0], point2_minus(c[1], c[0]), 3 * s * s * t);
    p = point2_along(p, point2_minus(c[2], c[0]), 3 * s * t * t);
    return point2_along(p, point2_minus(c[3], c[0]), t * t * t);
}
