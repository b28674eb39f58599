/* core/base/interval.h: a range of values. It is empty if min is above max. */
#pragma once

typedef struct {
    float min, max;
} interval;
