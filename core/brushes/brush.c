#include "core/brushes/brush.h"

/* clang-format off */
#define EACH_BRUSH(row) \
    row(sculpt_brush)  \
    row(flatten_brush) \
    row(smooth_brush)  \
    row(paint_brush)   \
    row(remove_brush)
/* clang-format on */

#define DECLARE(name) extern const brush_type name;
#define SCHEMA_OF(name) &(name).schema,

EACH_BRUSH(DECLARE)
static const schema *const brushes[] = {EACH_BRUSH(SCHEMA_OF) NULL};

/* Radii in samples. They keep one stroke's fields within a worker's scratch. */
#define MAX_SURFACE_RADIUS 256
#define MAX_VOLUME_RADIUS 48

static const field coordinate = {ITEM(double, NUMBER), .min = -1e13, .max = 1e13};

static const field shape_fields[] = {
    {FIELD(stroke_shape, target, CHOICE), CHOICES("surface", "volume"),
     .help = "The heights within a circle, or the density within a sphere"},
    {FIELD(stroke_shape, center, TUPLE), .item = &coordinate, .required = true,
     .help = "[x, y, z] in metres"},
    {FIELD(stroke_shape, radius, NUMBER), .required = true, .min = 0.01, .max = 1e6,
     .help = "In metres"},
    {FIELD(stroke_shape, falloff, CHOICE), CHOICES("smooth", "linear", "constant"),
     .help = "How the effect fades from the centre to the radius"},
};

const schema stroke_shape_schema = {SCHEMA(stroke_shape, shape_fields)};

static const field edit_item = {ITEM(variant, VARIANT), .required = true, .tag = "brush",
                                .variants = brushes};

static const field batch_fields[] = {
    {FIELD(edit_batch, edits, LIST), .required = true, .item = &edit_item, .min = 1,
     .max = MAX_EDITS, .help = "Applied in order: all of them, or none"},
};

const schema edit_batch_schema = {SCHEMA(edit_batch, batch_fields)};

static status check_stroke(const stroke_shape *shape, const canvas *c)
{
    const recipe *r = c->world.recipe;
    bool is_volume = shape->target == TARGET_VOLUME;
    double widest_m = r->spacing * (is_volume ? MAX_VOLUME_RADIUS : MAX_SURFACE_RADIUS);

    if (shape->radius < r->spacing || shape->radius > widest_m)
        return refuse(c->problem, STATUS_INVALID,
                      "radius is %g, but must be from %g to %g for the %s", shape->radius,
                      r->spacing, widest_m, target_names[shape->target]);
    if (is_volume && (shape->center[1] < r->range.min || shape->center[1] > r->range.max))
        return refuse(c->problem, STATUS_INVALID,
                      "center is at a height of %g, but must be within the world's range, %g to %g",
                      shape->center[1], r->range.min, r->range.max);
    return world_check_place(&c->world, shape->center[0], shape->center[2], c->problem);
}

status stroke_begin(const stroke_shape *shape, canvas *c, change *out)
{
    TRY(check_stroke(shape, c));
    int64_t first[3] = {0}, last[3] = {0};
    for (int axis = 0; axis < 3; axis += shape->target == TARGET_VOLUME ? 1 : 2) {
        first[axis] = -floor_int((shape->radius - shape->center[axis]) / c->world.recipe->spacing);
        last[axis] = floor_int((shape->center[axis] + shape->radius) / c->world.recipe->spacing);
    }
    *out = (change){shape->target,
                    {rect_between(0, first[0], first[2], last[0], last[2]), first[1],
                     (int)(last[1] - first[1] + 1)},
                    .heights = {(float)(shape->center[1] - shape->radius),
                                (float)(shape->center[1] + shape->radius)}};

    int64_t samples =
        (int64_t)out->samples.area.width * out->samples.area.height * out->samples.layers;
    if ((c->samples_left -= samples) < 0)
        return refuse(c->problem, STATUS_INVALID,
                      "the batch reaches more than %d samples, which is the most allowed; split it",
                      MAX_EDIT_SAMPLES);
    return STATUS_OK;
}

double stroke_distance(const stroke_shape *shape, double spacing_m, int64_t x, int64_t y, int64_t z)
{
    double east = (double)x * spacing_m - shape->center[0],
           south = (double)z * spacing_m - shape->center[2];
    double up = shape->target == TARGET_VOLUME ? (double)y * spacing_m - shape->center[1] : 0;
    return sqrt(east * east + up * up + south * south);
}

double stroke_weight(const stroke_shape *shape, double distance_m)
{
    double t = 1 - distance_m / shape->radius;
    if (t <= 0)
        return 0;
    return shape->falloff == FALLOFF_CONSTANT ? 1
           : shape->falloff == FALLOFF_LINEAR ? t
                                              : t * t * (3 - 2 * t);
}

status batch_apply(const edit_batch *batch, const world *wd, work *w, draft *d, change *changes,
                   problem *p)
{
    canvas c = {*wd, d, w, p, MAX_EDIT_SAMPLES};
    draft_init(d, wd->edits);
    c.world.edits = &d->source;

    for (size_t k = 0; k < batch->edits.count; k++) {
        const variant *edit = &batch->edits.items[k];
        size_t saved = scratch_save(w);
        status st = ((const brush_type *)edit->schema)->apply(edit->value, &c, &changes[k]);
        if (st == STATUS_INVALID)
            problem_locate_item(p, "edits", k);
        TRY(st);
        scratch_restore(w, saved);
    }
    return draft_coarsen(d, w);
}
