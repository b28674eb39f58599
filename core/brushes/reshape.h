/* core/brushes/reshape.h: runs a brush that moves the surface, on either target.
 *
 * A height and a density are both metres, and more of either is more ground. So a brush says once
 * what a value should become. */
#pragma once
#include "core/base/vec3.h"
#include "core/brushes/brush.h"

typedef struct {
    double value;
    double mean;   /* Of it and its neighbours. */
    double weight; /* The stroke's falloff here. */
    vec3 offset;   /* From the stroke's centre. For the surface, y is that of height 0. */
} brush_sample;

typedef double reshaper(const void *params, const brush_sample *s);

/* `params` starts with a stroke_shape. */
status reshape(const void *params, reshaper *new_value, canvas *c);
