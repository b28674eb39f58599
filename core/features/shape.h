/* core/features/shape.h: a pad, or a straight piece of a path, at its final height.
 *
 * A shape's "top" is its built surface. From above, that is a rectangle, widened all round by a
 * radius. A round pad's rectangle is a point, and that of a piece of path is a line. Shapes know
 * nothing of recipes. */
#pragma once
#include "core/base/vec3.h"
#include "core/features/plan.h"

#define NO_MATERIAL (-1)

typedef struct {
    point2 center, axis; /* The axis is a unit vector, along its length. */
    float half_length, half_width, radius;

    /* Both from the top's edge. The ground keeps the top's height over the apron, and has returned
     * to its own at the shoulder's end. */
    float apron, shoulder;

    float level, grade;  /* The height at the centre, and its rise for each metre along the axis. */
    float behind, ahead; /* How far beyond each end that grade goes on. */
    int material;
    bool is_pad;

    uint32_t owner;   /* These two are for whoever makes it: which feature it is of, */
    double station_m; /* and how far along that its centre lies. */
} feature_shape;

typedef struct {
    feature_shape *items;
    size_t count;
} shape_list;

/* Where +X points after a turn of so many radians about +Y. */
point2 axis_of_yaw(double yaw);

/* Gives it a shoulder, with an apron that makes the whole top true between the samples of lod 0. */
void shape_set_shoulder(feature_shape *s, float shoulder_m, double spacing_m);

/* The narrowest way across its top. */
static inline float shape_width(const feature_shape *s)
{
    return 2 * (s->radius + MIN(s->half_length, s->half_width));
}

/* `side` is -1 for its start, 0 for its centre and 1 for its end. */
static inline vec3 shape_point(const feature_shape *s, int side)
{
    double along = (double)side * s->half_length;
    point2 p = point2_along(s->center, s->axis, along);
    return (vec3){p.x, s->level + s->grade * along, p.z};
}

/* Whether a piece of a path begins where an earlier one ends. */
static inline bool shape_follows(const feature_shape *s, const feature_shape *before)
{
    return s->station_m - before->station_m < s->half_length + before->half_length + 0.001;
}

/* How far a place lies from the centre, along the axis. */
double shape_along(const feature_shape *s, point2 p);

/* Metres from the top's edge, negative inside. */
double shape_distance(const feature_shape *s, point2 p);

/* Of all within reach_m of the top. */
bounds2 shape_bounds(const feature_shape *s, double reach_m);

/* Whether any of the box may lie within reach_m of the top. Near a corner it errs towards yes. */
bool shape_reaches(const feature_shape *s, double reach_m, bounds2 box);
