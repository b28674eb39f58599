/* core/brushes/restore.c: the `restore` brush. */
#include "core/brushes/anchor.h"
#include "core/brushes/coat.h"
#include "core/brushes/removal.h"

typedef struct {
    stroke_shape shape;
    double strength;
    bool objects;
} restore_params;

static const field restore_fields[] = {
    {SHAPE_FIELD(restore_params)},
    {SHARE_FIELD(restore_params)},
    {FIELD(restore_params, objects, FLAG), .fallback = true,
     .help = "On the surface, whether removed objects come back and placed ones go"},
};

/* Whoever repairs an area wants all of it back, unless they ask for a soft edge. */
static status finish_restore(void *value, builder *b)
{
    stroke_shape *shape = value;
    (void)b;
    if (!shape->has_falloff && shape->inner_radius == 0)
        shape->falloff = FALLOFF_CONSTANT;
    return STATUS_OK;
}

static status restore_shape(canvas *c, edit_target target, box samples, const double *cover)
{
    size_t saved = scratch_save(c->work);
    int32_t *edits;
    TRY(edits_read(c->world.edits, c->work, target, SHAPE_CHANNEL, 1, samples, &edits));
    if (!edits)
        return STATUS_OK;
    FOR_EACH_CELL (x, y, z, samples) {
        size_t at = box_index(samples, x, y, z);
        edits[at] = (int32_t)(edits[at] * (1 - cover[at]));
    }
    if (target == TARGET_SURFACE)
        TRY(anchor_volume_edits(c, samples, edits));
    TRY(draft_write(c->draft, target, SHAPE_CHANNEL, samples, edits));
    scratch_restore(c->work, saved);
    return STATUS_OK;
}

typedef struct {
    const restore_params *params;
    double spacing_m;
} restored_area;

/* An object cannot come back in part, so it does where the ground does by half or more. */
static bool is_restored(const void *context, const object *o)
{
    const restored_area *a = context;
    const stroke_shape *shape = &a->params->shape;
    double distance_m = stroke_distance_to(shape, a->spacing_m, o->x, 0, o->z);
    return a->params->strength * stroke_weight(shape, distance_m) >= 0.5;
}

static status restore(const void *params, canvas *c)
{
    const restore_params *p = params;
    change *out;
    double *cover;
    TRY(stroke_begin(&p->shape, c, &out));
    box samples = out->samples;
    if (p->objects && p->shape.target == TARGET_SURFACE)
        TRY(objects_restore(c, cells_around(samples.area), is_restored,
                            &(restored_area){p, c->world.recipe->spacing}));
    TRY(coat_of_stroke(c, &p->shape, p->strength, samples, &cover));
    TRY(restore_shape(c, p->shape.target, samples, cover));
    return coat_lay(c, p->shape.target, samples, cover, NO_MATERIAL);
}

const brush_type restore_brush = {
    {"restore",
     "Returns shape and paint to what was generated. Without an inner radius, its default falloff "
     "is constant",
     SCHEMA(restore_params, restore_fields), finish_restore},
    restore};
