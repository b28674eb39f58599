/* core/base/numbers.h: small arithmetic that gives the same bits on every machine.
 *
 * libm's trigonometry is chosen by CPU at load time, so generation uses none of it. Square roots
 * and roundings are exact in IEEE 754, and safe. */
#pragma once
#include <math.h>
#include <stddef.h>
#include <stdint.h>

#include "core/base/exact.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Arguments are evaluated twice. */
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

#define PI 3.14159265358979323846

static inline float clamp(float value, float low, float high)
{
    return value < low ? low : value > high ? high : value;
}

static inline float lerp(float from, float to, float t)
{
    return from + (to - from) * t;
}

/* 0 up to t = 0, 1 from t = 1, and level at both ends. */
static inline float smoothstep(float t)
{
    t = clamp(t, 0, 1);
    return t * t * (3 - 2 * t);
}

static inline int64_t floor_div(int64_t value, int64_t divisor)
{
    return value / divisor - (value % divisor < 0);
}

static inline int64_t floor_mod(int64_t value, int64_t divisor)
{
    return value - floor_div(value, divisor) * divisor;
}

static inline int64_t floor_int(double value)
{
    int64_t truncated = (int64_t)value;
    return truncated - (value < (double)truncated);
}

static inline size_t round_up(size_t value, size_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

/* Lambert's continued fraction, good to 1e-6 up to 80 degrees. */
static inline float tan_degrees(float degrees)
{
    double x = degrees * (PI / 180), tail = 13;
    for (int odd = 11; odd >= 1; odd -= 2)
        tail = odd - x * x / tail;
    return (float)(x / tail);
}
