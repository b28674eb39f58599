/* core/features/shape_distance.h: for kernels that draw shapes. */
#pragma once
#include "core/features/placed_shape.h"
#include "core/water/segment_distance.h"

/* Where samples lie to a shape, in metres. */
typedef struct {
    vfloat along, across; /* From its centre. */
    vfloat edge;          /* From its top's edge: negative inside, and infinite out of reach. */
} shape_offsets;

/* Visits the first column and the row of each vector that a placed shape may reach. */
#define FOR_EACH_VECTOR_NEAR(i, j, p)                             \
    for (int j = (p).diagonal.north; j < (p).diagonal.south; j++) \
        for (int i = segment_first_column(&(p).diagonal); i < (p).diagonal.east; i += LANES)

/* Of LANES samples that start at (i, j). */
INLINE shape_offsets shape_offsets_at(const placed_shape *p, int i, int j)
{
    const segment *d = &p->diagonal;
    const feature_shape *s = &p->shape;
    vfloat x =
        vto_float((vint)vlanes() + (i - d->anchor_i)) * p->spacing_m - (d->start_x + d->run_x / 2);
    float z = (float)(j - d->anchor_j) * p->spacing_m - (d->start_z + d->run_z / 2);
    float axis_x = (float)s->axis.x, axis_z = (float)s->axis.z;
    vfloat along = x * axis_x + z * axis_z, across = z * axis_x - x * axis_z;

    vfloat u = vabs(along) - s->half_length, v = vabs(across) - s->half_width;
    vfloat edge = vselect((u > 0) & (v > 0), vsqrt(u * u + v * v), vmax(u, v)) - s->radius;
    return (shape_offsets){along, across, vselect(segment_holds(d, i), edge, vall(INFINITY))};
}
