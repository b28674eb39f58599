#include "core/features/shape.h"

#define CELL_DIAGONAL 1.42

point2 axis_of_yaw(double yaw)
{
    /* From the tangent of half the angle, once whole quarter turns are taken out. */
    int64_t quarters = floor_int(yaw / (PI / 2) + 0.5);
    double t = tan_degrees((float)(yaw * (90 / PI) - 45 * (double)quarters));
    point2 axis = {(1 - t * t) / (1 + t * t), -2 * t / (1 + t * t)};
    for (int64_t k = floor_mod(quarters, 4); k > 0; k--)
        axis = (point2){axis.z, -axis.x};
    return axis;
}

void shape_set_shoulder(feature_shape *s, float shoulder_m, double spacing_m)
{
    s->shoulder = MAX(shoulder_m, 0.01f);
    s->apron = MIN((float)(CELL_DIAGONAL * spacing_m), s->shoulder / 2);
}

double shape_along(const feature_shape *s, point2 p)
{
    return (p.x - s->center.x) * s->axis.x + (p.z - s->center.z) * s->axis.z;
}

static double across(const feature_shape *s, point2 p)
{
    return (p.z - s->center.z) * s->axis.x - (p.x - s->center.x) * s->axis.z;
}

double shape_distance(const feature_shape *s, point2 p)
{
    double u = fabs(shape_along(s, p)) - s->half_length, v = fabs(across(s, p)) - s->half_width;
    return (u > 0 && v > 0 ? sqrt(u * u + v * v) : MAX(u, v)) - s->radius;
}

bounds2 shape_bounds(const feature_shape *s, double reach_m)
{
    double x = fabs(s->axis.x), z = fabs(s->axis.z), rim = s->radius + reach_m;
    point2 half = {x * s->half_length + z * s->half_width + rim,
                   z * s->half_length + x * s->half_width + rim};
    return (bounds2){s->center.x - half.x, s->center.z - half.z, s->center.x + half.x,
                     s->center.z + half.z};
}

/* Two rectangles meet unless one of their four axes separates them. */
bool shape_reaches(const feature_shape *s, double reach_m, bounds2 box)
{
    point2 half = {(box.east - box.west) / 2, (box.south - box.north) / 2};
    point2 middle = {box.west + half.x, box.north + half.z};
    double x = fabs(s->axis.x), z = fabs(s->axis.z), rim = s->radius + reach_m;
    return bounds_meet(shape_bounds(s, reach_m), box) &&
           fabs(shape_along(s, middle)) <= s->half_length + rim + x * half.x + z * half.z &&
           fabs(across(s, middle)) <= s->half_width + rim + z * half.x + x * half.z;
}
