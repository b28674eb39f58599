/* core/features/spline.h: the smooth curve through a path's points, in straight pieces. */
#pragma once
#include "core/features/plan.h"

/* From one point to the next, as a cubic Bézier curve. */
typedef struct {
    point2 controls[4];
    double pieces; /* A whole number of equal steps, which stay within 5 cm of the curve. */
} spline_span;

/* The span from points[index] on. No point may lie on the one before it. */
spline_span spline_span_of(const point2 *points, size_t count, size_t index);

/* Where piece `number` starts. With `pieces`, it is the span's end. */
point2 spline_vertex(const spline_span *span, size_t number);
