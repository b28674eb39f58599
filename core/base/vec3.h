/* core/base/vec3.h: points and directions in space. */
#pragma once
#include <math.h>

typedef struct {
    double x, y, z;
} vec3;

static inline vec3 vec3_from(const float v[3])
{
    return (vec3){v[0], v[1], v[2]};
}

static inline void vec3_store(float to[3], vec3 v)
{
    to[0] = (float)v.x, to[1] = (float)v.y, to[2] = (float)v.z;
}

static inline vec3 vec3_minus(vec3 a, vec3 b)
{
    return (vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

/* from + way * t */
static inline vec3 vec3_along(vec3 from, vec3 way, double t)
{
    return (vec3){from.x + way.x * t, from.y + way.y * t, from.z + way.z * t};
}

static inline double vec3_dot(vec3 a, vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vec3 vec3_cross(vec3 a, vec3 b)
{
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double length_2d(double x, double z)
{
    return sqrt(x * x + z * z);
}

static inline vec3 vec3_unit(vec3 v)
{
    double length = sqrt(vec3_dot(v, v));
    return (vec3){v.x / length, v.y / length, v.z / length};
}
