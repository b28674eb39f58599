/* core/layers/pyramid.h: a picture and filtered copies of it at half, a quarter ... of its size. */
#pragma once
#include "core/base/field.h"

#define PYRAMID_MAX_LEVELS 17

/* Every level covers the same ground, so one of odd size is not exactly twice the next. */
typedef struct {
    picture levels[PYRAMID_MAX_LEVELS];
    int count;
    bool repeats; /* Beyond an edge lies the opposite one, and not more of the same. */
} pyramid;

/* Where pixel i of a row or column of `size` is found. */
static inline int pyramid_pixel(const pyramid *p, int64_t i, int size)
{
    return (int)(p->repeats ? floor_mod(i, size) : MAX(0, MIN(i, size - 1)));
}

/* Given levels[0] and `repeats`, blurs that level by blur_px and makes the others. */
status pyramid_build(pyramid *p, float blur_px, pool *memory);
