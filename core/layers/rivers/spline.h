/* core/layers/rivers/spline.h: the curve through a river's vertices, and through the heights of
 * cells. */
#pragma once

/* Catmull-Rom, as images are sampled: from b at t = 0 to c at t = 1. */
static inline float spline(float a, float b, float c, float d, float t)
{
    return b +
           t / 2 * (c - a + t * (2 * (a - b) + 3 * (c - b) + (c - d) + t * (3 * (b - c) + d - a)));
}
