/* core/queries/rays.h: where a ray first meets the surface of lod 0, from either side. */
#pragma once
#include <stdbool.h>

#include "core/base/vec3.h"
#include "core/world.h"

#define USUAL_RAY_LENGTH_M 10000
#define MAX_RAY_LENGTH_M 100000
#define MAX_COORDINATE 1e13
#define COORDINATE .min = -MAX_COORDINATE, .max = MAX_COORDINATE /* For a field. */

typedef struct {
    vec3 origin, direction; /* The direction is a unit vector. */
    double max_distance;
} ray;

typedef struct {
    bool found;
    double distance;
    vec3 normal; /* Of the triangle, on its open side. */
} ray_hit;

/* Checks a ray that came from outside, and makes its direction a unit vector. */
status ray_prepare(ray *r, problem *p);

status ray_cast(const world *wd, work *w, const ray *r, ray_hit *out);

/* Steps from square to square of a grid (Amanatides and Woo 1987). */
typedef struct {
    const ray *ray;
    double side_m, end;
    int64_t x, z;
    double enter, leave; /* Distances along the ray. */
} grid_walk;

/* The same cast, for a caller that wants to pause. It steps while the ray is under way. */
typedef struct {
    bool is_under_way;
    ray_hit hit;
    grid_walk column;
} ray_trace;

/* Borrows the ray. */
ray_trace ray_trace_begin(const world *wd, const ray *r);
status ray_trace_step(ray_trace *t, const world *wd, work *w);
