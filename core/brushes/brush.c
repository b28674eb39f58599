#include "core/brushes/brush.h"

/* These count samples. They keep one stroke's fields within a worker's scratch. */
#define MAX_SURFACE_RADIUS 256
#define MAX_VOLUME_RADIUS 48
#define MAX_STROKE_SPAN (2 * MAX_SURFACE_RADIUS)
#define MAX_STROKE_SAMPLES (1 << 20)

status canvas_reach(canvas *c, edit_target target, box samples, change **out)
{
    if (c->limits)
        TRY(limits_check_reach(c->limits, &c->extent, samples, target == TARGET_VOLUME,
                               c->world.recipe->spacing, c->problem));
    if ((c->samples_left -= (int64_t)samples.area.width * samples.area.height * samples.layers) < 0)
        return refuse(c->problem, STATUS_INVALID,
                      "the batch reaches more than %d samples, which is the most allowed; split it",
                      MAX_EDIT_SAMPLES);
    if (!(*out = buffer_extend(&c->result->changes, sizeof **out)))
        return STATUS_NO_MEMORY;
    **out = (change){target, samples, c->world.recipe->range};
    return STATUS_OK;
}

static status check_place(const stroke_shape *shape, const char *key, const double place[3],
                          const canvas *c)
{
    interval range = c->world.recipe->range;
    if (shape->target == TARGET_VOLUME && (place[1] < range.min || place[1] > range.max))
        return refuse(c->problem, STATUS_INVALID,
                      "%s is at a height of %g, but must be within the world's range, %g to %g",
                      key, place[1], range.min, range.max);
    return world_check_place(&c->world, place[0], place[2], c->problem);
}

static status check_stroke(const stroke_shape *shape, const canvas *c)
{
    const recipe *r = c->world.recipe;
    bool is_volume = shape->target == TARGET_VOLUME;
    double widest_m = r->spacing * (is_volume ? MAX_VOLUME_RADIUS : MAX_SURFACE_RADIUS);

    if (!shape->is_box && (shape->radius < r->spacing || shape->radius > widest_m))
        return refuse(c->problem, STATUS_INVALID,
                      "radius is %g, but must be from %g to %g for the %s", shape->radius,
                      r->spacing, widest_m, target_names[shape->target]);
    for (int axis = 0; shape->is_box && axis < 3; axis += is_volume ? 1 : 2)
        if (shape->size[axis] < r->spacing)
            return refuse(c->problem, STATUS_INVALID,
                          "size[%d] is %g, but must be at least the spacing, %g", axis,
                          shape->size[axis], r->spacing);
    TRY(check_place(shape, "center", shape->center, c));
    return shape->is_capsule ? check_place(shape, "to", shape->to, c) : STATUS_OK;
}

static status find_samples(const stroke_shape *shape, const canvas *c, box *out)
{
    double spacing_m = c->world.recipe->spacing;
    int64_t first[3] = {0}, last[3] = {0}, count = 1;
    for (int axis = 0; axis < 3; axis += shape->target == TARGET_VOLUME ? 1 : 2) {
        axis_span e = stroke_span(shape, spacing_m, axis);
        first[axis] = -floor_int(-e.min / spacing_m);
        last[axis] = floor_int(e.max / spacing_m);
        if (last[axis] - first[axis] > MAX_STROKE_SPAN)
            return refuse(c->problem, STATUS_INVALID,
                          "reaches over %g m along %c, but at most %g are allowed; split it",
                          e.max - e.min, "xyz"[axis], MAX_STROKE_SPAN * spacing_m);
        count *= last[axis] - first[axis] + 1;
    }
    if (count > MAX_STROKE_SAMPLES)
        return refuse(c->problem, STATUS_INVALID,
                      "has bounds that hold %d samples, but at most %d are allowed; split it",
                      (int)count, MAX_STROKE_SAMPLES);
    *out = (box){rect_between(0, first[0], first[2], last[0], last[2]), first[1],
                 (int)(last[1] - first[1] + 1)};
    return STATUS_OK;
}

status stroke_begin(const stroke_shape *shape, canvas *c, change **out)
{
    box samples;
    TRY(check_stroke(shape, c));
    if (c->limits)
        TRY(limits_check_radius(c->limits, shape->radius, c->problem));
    TRY(find_samples(shape, c, &samples));
    TRY(canvas_reach(c, shape->target, samples, out));
    if (shape->target == TARGET_VOLUME) {
        axis_span heights = stroke_span(shape, c->world.recipe->spacing, 1);
        (*out)->heights = (interval){(float)heights.min, (float)heights.max};
    }
    return STATUS_OK;
}
