/* core/layers/pyramid.h: a picture and filtered copies of it at half, a quarter ... of its size. */
#pragma once
#include "core/layers/picture.h"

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

/* Unless it is blurred, the first level borrows the pixels of `sharp`. */
status pyramid_build(pyramid *p, picture sharp, float blur_px, bool repeats, pool *memory);
