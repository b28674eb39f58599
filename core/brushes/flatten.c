/* core/brushes/flatten.c: the `flatten` brush. */
#include "core/brushes/reshape.h"

#define LEAST_UPRIGHT 0.1 /* A height field cannot hold a wall. */

typedef struct {
    stroke_shape shape;
    double strength;
    vec3 normal;
} flatten_params;

static const field component = {ITEM(double, NUMBER), .min = -1e6, .max = 1e6};

static const field flatten_fields[] = {
    {SHAPE_FIELD(flatten_params)},
    {SHARE_FIELD(flatten_params)},
    {FIELD(flatten_params, normal, TUPLE), .item = &component, .fallback_text = "[0, 1, 0]",
     .help = "Of the plane through the centre, towards the air"},
};

static status finish_flatten(void *value, builder *b)
{
    flatten_params *p = value;
    if (vec3_dot(p->normal, p->normal) < 1e-12)
        return refuse(b->problem, STATUS_INVALID, "normal is [0, 0, 0], but must point somewhere");
    p->normal = vec3_unit(p->normal);
    if (p->shape.target == TARGET_SURFACE && p->normal.y < LEAST_UPRIGHT)
        return refuse(b->problem, STATUS_INVALID,
                      "normal must point upwards for the surface; a wall needs the volume");
    return STATUS_OK;
}

static double flattened(const void *params, const brush_sample *s)
{
    const flatten_params *p = params;
    double plane =
        -vec3_dot(s->offset, p->normal) / (p->shape.target == TARGET_SURFACE ? p->normal.y : 1);
    return s->value + (plane - s->value) * p->strength * s->weight;
}

static status flatten(const void *params, canvas *c)
{
    return reshape(params, flattened, c);
}

const brush_type flatten_brush = {{"flatten", "Moves the ground towards a plane",
                                   SCHEMA(flatten_params, flatten_fields), finish_flatten},
                                  flatten};
