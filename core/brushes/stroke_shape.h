/* core/brushes/stroke_shape.h: the sphere, capsule or box in which a stroke acts. */
#pragma once
#include "core/base/vec3.h"
#include "core/features/plan.h"
#include "core/schema/field.h"

typedef enum { FALLOFF_SMOOTH, FALLOFF_LINEAR, FALLOFF_CONSTANT } falloff;

/* Where a brush acts: a sphere, a capsule or a box, or on the surface its outline from above. The
 * brush's parameters start with one. */
typedef struct {
    int target;                             /* edit_target */
    double center[3], radius, inner_radius; /* A box gets the radius of its corners. */
    int falloff;
    double to[3];        /* A capsule's other end. */
    double size[3], yaw; /* A box's. */

    bool has_falloff, is_capsule, is_box; /* By the keys that were given. */
    vec3 run;                             /* From the centre to `to`. */
    point2 axis;                          /* Of the yaw. */
} stroke_shape;

extern const schema stroke_shape_schema;

typedef struct {
    double min, max;
} axis_span;

/* What it covers, in metres along the world's x, y or z: axis 0, 1 or 2. */
axis_span stroke_span(const stroke_shape *shape, double spacing_m, int axis);

/* Metres to a place from a sphere's centre, a capsule's middle line or the outside of a box; for
 * the surface, as on a map. */
double stroke_distance_to(const stroke_shape *shape, double spacing_m, double x_m, double y_m,
                          double z_m);

/* The same to a sample. */
static inline double stroke_distance(const stroke_shape *shape, double spacing_m, int64_t x,
                                     int64_t y, int64_t z)
{
    return stroke_distance_to(shape, spacing_m, (double)x * spacing_m, (double)y * spacing_m,
                              (double)z * spacing_m);
}

/* From 1 within the inner radius or the box, to 0 outside. */
double stroke_weight(const stroke_shape *shape, double distance_m);

/* For the volume: how far a sample at that distance lies outside the wall of what the stroke may
 * dig or build, or negative inside. */
double stroke_beyond_wall(const stroke_shape *shape, double spacing_m, double distance_m);
