/* core/brushes/paint.c: the `paint` brush. */
#include <string.h>

#include "core/brushes/brush.h"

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
    const stroke_shape *shape = &p->shape;
    const palette *colors = &c->world.recipe->palette;
    int chosen;
    change *out;
    TRY(palette_find(colors, p->material, &chosen, c->problem));
    TRY(stroke_begin(shape, c, &out));

    /* A new coat covers its share of the old ones. Rounding down keeps their sum within one. */
    for (int m = 0; m < (int)colors->materials.count; m++) {
        size_t saved = scratch_save(c->work);
        int32_t *coat;
        TRY(edits_read(c->world.edits, c->work, shape->target, PAINT_CHANNEL + m, 1, out->samples,
                       &coat));
        if (!coat && m != chosen)
            continue;
        if (!coat) {
            SCRATCH(c->work, coat, box_size(out->samples));
            memset(coat, 0, box_size(out->samples) * sizeof *coat);
        }
        FOR_EACH_CELL (x, y, z, out->samples) {
            double cover =
                p->strength *
                stroke_weight(shape, stroke_distance(shape, c->world.recipe->spacing, x, y, z));
            int32_t *cell = &coat[box_index(out->samples, x, y, z)];
            *cell = (int32_t)(*cell + ((m == chosen ? PAINT_UNITS : 0) - *cell) * cover);
        }
        TRY(draft_write(c->draft, shape->target, PAINT_CHANNEL + m, out->samples, coat));
        scratch_restore(c->work, saved);
    }
    return STATUS_OK;
}

const brush_type paint_brush = {
    {"paint", "Covers the ground with a material", SCHEMA(paint_params, paint_fields)}, paint};
