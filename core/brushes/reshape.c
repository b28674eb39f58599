#include "core/brushes/reshape.h"

#include "core/brushes/anchor.h"
#include "core/surface/ground.h"
#include "core/volume/density.h"

/* Fields over the stroke's samples and one more all round. */
typedef struct {
    const stroke_shape *shape;
    const recipe *recipe;
    box frame;
    const float *base; /* Without this target's edits. */
    const int32_t *edits;
} reshaping;

static double edit_m(const reshaping *r, size_t at)
{
    return r->edits ? (double)r->edits[at] / EDIT_UNITS : 0;
}

static double value_at(const reshaping *r, size_t at)
{
    return r->base[at] + edit_m(r, at);
}

static status read_field(reshaping *r, const canvas *c)
{
    float *base;
    int32_t *edits;
    if (r->shape->target == TARGET_VOLUME) {
        TRY(density_unedited(&c->world, c->work, r->frame, &base));
    } else {
        land ground;
        world unedited = world_unedited(&c->world);
        TRY(ground_fill(&unedited, c->work, r->frame.area, false, &ground, NULL));
        base = ground.height;
    }
    TRY(edits_read(c->world.edits, c->work, r->shape->target, SHAPE_CHANNEL, 1, r->frame, &edits));
    r->base = base;
    r->edits = edits;
    return STATUS_OK;
}

/* Whether the surface passes between a sample of the volume and any of its neighbours. */
static bool borders_surface(const reshaping *r, size_t at)
{
    const size_t steps[] = {1, rect_stride(r->frame.area), rect_size(r->frame.area)};
    bool is_rock = value_at(r, at) > 0;
    for (size_t k = 0; k < COUNT_OF(steps); k++)
        if ((value_at(r, at + steps[k]) > 0) != is_rock ||
            (value_at(r, at - steps[k]) > 0) != is_rock)
            return true;
    return false;
}

/* The value that a brush works on. In the volume it is clamped to FELT_DEPTH. */
static double felt_value(const reshaping *r, size_t at)
{
    double value = value_at(r, at), depth_m = FELT_DEPTH * r->recipe->spacing;
    if (r->shape->target == TARGET_SURFACE || fabs(value) <= depth_m)
        return value;

    /* On a cliff a large value may be beside the surface, and it says where that lies. */
    return borders_surface(r, at) ? value : copysign(depth_m, value);
}

/* A weighted mean of a sample and its neighbours. In the volume, a neighbour may differ by no more
 * than a steep slope would give. */
static double mean_around(const reshaping *r, size_t at, double value)
{
    bool is_volume = r->shape->target == TARGET_VOLUME;
    const size_t steps[] = {1, rect_stride(r->frame.area), rect_size(r->frame.area)};
    double sum = 0, most = is_volume ? 2 * FELT_DEPTH * r->recipe->spacing : INFINITY;

    for (int k = 0; k < 2 + is_volume; k++)
        for (int side = 0; side < 2; side++) {
            double step = value_at(r, side ? at + steps[k] : at - steps[k]) - value;
            sum += MAX(-most, MIN(step, most));
        }
    return value + sum / (is_volume ? 9 : 6);
}

/* For the volume: limits the new value so that what is dug or built stays inside the shape. Its
 * walls then have that shape, whatever the falloff. */
static double within_shape(const reshaping *r, double before, double felt, double after,
                           double distance_m)
{
    double outside = stroke_beyond_wall(r->shape, r->recipe->spacing, distance_m);
    if (after == felt)
        return before;
    return after < felt ? MIN(before, MAX(after, outside)) : MAX(before, MIN(after, -outside));
}

static bool leaves_range(const reshaping *r, double y_m, double before, double after)
{
    interval range = r->recipe->range;
    if (r->shape->target == TARGET_SURFACE)
        return (after > range.max && after > before) || (after < range.min && after < before);
    return after > 0 ? y_m + r->recipe->spacing > range.max && before <= 0
                     : y_m - r->recipe->spacing < range.min && before > 0;
}

status reshape(const void *params, reshaper *new_value, canvas *c)
{
    const stroke_shape *shape = params;
    bool is_volume = shape->target == TARGET_VOLUME;
    double spacing_m = c->world.recipe->spacing;
    change *out;
    TRY(stroke_begin(shape, c, &out));

    reshaping r = {shape, c->world.recipe, .frame = box_grown(out->samples, 1, is_volume)};
    interval heights = {INFINITY, -INFINITY};
    int32_t *edits;
    bool shows = !is_volume;
    TRY(read_field(&r, c));
    SCRATCH(c->work, edits, box_size(out->samples));

    FOR_EACH_CELL (x, y, z, out->samples) {
        size_t at = box_index(r.frame, x, y, z);
        double distance_m = stroke_distance(shape, spacing_m, x, y, z), before = value_at(&r, at),
               after = before;
        brush_sample s = {.weight = stroke_weight(shape, distance_m)};
        if (s.weight > 0) {
            s.value = felt_value(&r, at);
            s.mean = mean_around(&r, at, s.value);
            s.offset = (vec3){(double)x * spacing_m - shape->center[0],
                              (double)y * spacing_m - shape->center[1],
                              (double)z * spacing_m - shape->center[2]};
            after = new_value(params, &s);
            after = is_volume ? within_shape(&r, before, s.value, after, distance_m) : after;
        }
        double units = round((after - r.base[at]) * EDIT_UNITS);
        if (leaves_range(&r, (double)y * spacing_m, before, after) || !(fabs(units) <= INT32_MAX))
            return refuse(c->problem, STATUS_INVALID,
                          "would take the ground out of the world's range, %g to %g m",
                          r.recipe->range.min, r.recipe->range.max);
        edits[box_index(out->samples, x, y, z)] = (int32_t)units;
        shows =
            shows || (after != before && ((after > 0) != (before > 0) || borders_surface(&r, at)));
        heights = (interval){MIN(heights.min, (float)MIN(before, after)),
                             MAX(heights.max, (float)MAX(before, after))};
    }
    c->is_unseen = !shows;
    if (!is_volume) {
        out->heights = heights;
        TRY(anchor_volume_edits(c, out->samples, edits));
    }
    return draft_write(c->draft, shape->target, SHAPE_CHANNEL, out->samples, edits);
}
