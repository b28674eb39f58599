/* core/brushes/paint.c: the `paint` brush. */
#include "core/brushes/coat.h"

typedef struct {
    stroke_shape shape;
    double strength;
    char material[NAME_SIZE];
} paint_params;

static const field paint_fields[] = {
    {SHAPE_FIELD(paint_params)},
    {SHARE_FIELD(paint_params)},
    {FIELD(paint_params, material, NAME), .required = true,
     .help = "One of the world's materials, by its name or its number from 0"},
};

static status paint(const void *params, canvas *c)
{
    const paint_params *p = params;
    int chosen;
    change *out;
    double *cover;
    TRY(palette_find(&c->world.recipe->palette, p->material, &chosen, c->problem));
    TRY(stroke_begin(&p->shape, c, &out));
    TRY(coat_of_stroke(c, &p->shape, p->strength, out->samples, &cover));
    return coat_lay(c, p->shape.target, out->samples, cover, chosen);
}

const brush_type paint_brush = {
    {"paint", "Covers the ground with a material", SCHEMA(paint_params, paint_fields)}, paint};
