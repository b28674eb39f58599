#include "core/brushes/brush.h"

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

status stroke_begin(const stroke_shape *shape, canvas *c, change **out)
{
    TRY(check_stroke(shape, c));
    if (c->limits)
        TRY(limits_check_radius(c->limits, shape->radius, c->problem));
    int64_t first[3] = {0}, last[3] = {0};
    for (int axis = 0; axis < 3; axis += shape->target == TARGET_VOLUME ? 1 : 2) {
        first[axis] = -floor_int((shape->radius - shape->center[axis]) / c->world.recipe->spacing);
        last[axis] = floor_int((shape->center[axis] + shape->radius) / c->world.recipe->spacing);
    }
    box samples = {rect_between(0, first[0], first[2], last[0], last[2]), first[1],
                   (int)(last[1] - first[1] + 1)};
    TRY(canvas_reach(c, shape->target, samples, out));
    if (shape->target == TARGET_VOLUME)
        (*out)->heights = (interval){(float)(shape->center[1] - shape->radius),
                                     (float)(shape->center[1] + shape->radius)};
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
