/* core/queries/rays.h: where a ray first meets the surface of lod 0, from either side. */
#pragma once
#include <stdbool.h>

#include "core/base/vec3.h"
#include "core/world.h"

typedef struct {
    vec3 origin, direction; /* The direction is a unit vector. */
    double max_distance;
} ray;

typedef struct {
    bool found;
    double distance;
    vec3 normal; /* Of the triangle, on its open side. */
} ray_hit;

status ray_cast(const world *wd, work *w, const ray *r, ray_hit *out);
