/* core/brushes/sculpt.c: the `sculpt` brush. */
#include "core/brushes/reshape.h"

typedef struct {
    stroke_shape shape;
    double strength;
} sculpt_params;

static const field sculpt_fields[] = {
    {SHAPE_FIELD(sculpt_params)},
    {FIELD(sculpt_params, strength, NUMBER), .required = true, .min = -1e4, .max = 1e4,
     .help = "Metres to raise or build at the centre; negative to lower or dig"},
};

static double sculpted(const void *params, const brush_sample *s)
{
    return s->value + ((const sculpt_params *)params)->strength * s->weight;
}

static status sculpt(const void *params, canvas *c)
{
    return reshape(params, sculpted, c);
}

const brush_type sculpt_brush = {
    {"sculpt", "Adds ground, or takes it away", SCHEMA(sculpt_params, sculpt_fields)}, sculpt};
