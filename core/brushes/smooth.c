/* core/brushes/smooth.c: the `smooth` brush. */
#include "core/brushes/reshape.h"

typedef struct {
    stroke_shape shape;
    double strength;
} smooth_params;

static const field smooth_fields[] = {{SHAPE_FIELD(smooth_params)}, {SHARE_FIELD(smooth_params)}};

static double smoothed(const void *params, const brush_sample *s)
{
    return s->value + (s->mean - s->value) * ((const smooth_params *)params)->strength * s->weight;
}

static status smooth(const void *params, canvas *c)
{
    return reshape(params, smoothed, c);
}

const brush_type smooth_brush = {
    {"smooth", "Evens out small bumps", SCHEMA(smooth_params, smooth_fields)}, smooth};
