#include "core/brushes/brush.h"

#include "core/features/shape.h"

/* These count samples. They keep one stroke's fields within a worker's scratch. */
#define MAX_SURFACE_RADIUS 256
#define MAX_VOLUME_RADIUS 48
#define MAX_STROKE_SPAN (2 * MAX_SURFACE_RADIUS)
#define MAX_STROKE_SAMPLES (1 << 20)

/* A wall lies where the density crosses zero, and faces along its gradient. So in the volume a box
 * also acts on this many samples around it. */
#define BOX_SKIN 2.5

/* A sample in a box's very face counts as inside, whatever the rounding. Edges come out sharp. */
#define BOX_BIAS_M 0.001

static const field side = {ITEM(double, NUMBER), .fallback = NAN, .min = 0.01, .max = 1e6};
static const field coordinate = {ITEM(double, NUMBER), .fallback = NAN, .min = -1e13, .max = 1e13};

#define GIVEN(flag) .given_at = offsetof(stroke_shape, flag)

static const field shape_fields[] = {
    {FIELD(stroke_shape, target, CHOICE), CHOICES("surface", "volume"),
     .help = "The heights within the shape as seen from above, or the density within it"},
    {FIELD(stroke_shape, center, TUPLE), .item = &coordinate, .required = true,
     .help = "[x, y, z] in metres"},
    {FIELD(stroke_shape, radius, NUMBER), .fallback = NAN, .min = 0.01, .max = 1e6,
     .help = "In metres. Required, but for a box"},
    {FIELD(stroke_shape, inner_radius, NUMBER), .max = 1e6,
     .help = "Within this, the stroke has its full strength"},
    {FIELD(stroke_shape, falloff, CHOICE), CHOICES("smooth", "linear", "constant"),
     GIVEN(has_falloff), .help = "How the effect fades from the inner radius to the radius"},
    {FIELD(stroke_shape, to, TUPLE), .item = &coordinate, GIVEN(is_capsule),
     .help = "Makes a capsule, which runs from the centre to this [x, y, z]"},
    {FIELD(stroke_shape, size, TUPLE), .item = &side, GIVEN(is_box),
     .help = "Makes a box, of so many metres along x, y and z before it is turned"},
    {FIELD(stroke_shape, yaw, NUMBER), .min = -6.3, .max = 6.3,
     .help = "Turns a box, in radians about +Y"},
};

/* From the centre. The surface has no height. */
static vec3 offset_of(const stroke_shape *shape, vec3 place)
{
    return (vec3){place.x - shape->center[0],
                  shape->target == TARGET_VOLUME ? place.y - shape->center[1] : 0,
                  place.z - shape->center[2]};
}

static status finish_box(stroke_shape *s, problem *p)
{
    const char *extra = !isnan(s->radius)                                  ? "radius"
                        : s->inner_radius > 0                              ? "inner_radius"
                        : s->is_capsule                                    ? "to"
                        : s->has_falloff && s->falloff != FALLOFF_CONSTANT ? "falloff"
                                                                           : NULL;
    if (extra)
        return refuse(p, STATUS_INVALID,
                      "%s is for round strokes, but size makes this a box, which has its full "
                      "strength throughout",
                      extra);
    vec3 diagonal = {s->size[0], s->target == TARGET_VOLUME ? s->size[1] : 0, s->size[2]};
    s->radius = sqrt(vec3_dot(diagonal, diagonal)) / 2;
    s->axis = axis_of_yaw(s->yaw);
    return STATUS_OK;
}

static status finish_shape(void *value, builder *b)
{
    stroke_shape *s = value;
    if (s->is_box)
        return finish_box(s, b->problem);
    if (isnan(s->radius))
        return refuse(b->problem, STATUS_INVALID,
                      "radius is missing, but must be a number, unless size makes a box");
    if (s->inner_radius > s->radius)
        return refuse(b->problem, STATUS_INVALID,
                      "inner_radius is %g, but must be at most the radius, %g", s->inner_radius,
                      s->radius);
    if (s->yaw != 0)
        return refuse(b->problem, STATUS_INVALID, "yaw turns a box, but there is no size");
    if (s->is_capsule)
        s->run = offset_of(s, (vec3){s->to[0], s->to[1], s->to[2]});
    return STATUS_OK;
}

const schema stroke_shape_schema = {SCHEMA(stroke_shape, shape_fields), .finish = finish_shape};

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

static double skin_of(const stroke_shape *shape, double spacing_m)
{
    return shape->target == TARGET_VOLUME ? BOX_SKIN * spacing_m : 0;
}

typedef struct {
    double min, max;
} extent;

/* In metres, along one of the world's axes. */
static extent extent_of(const stroke_shape *shape, double spacing_m, int axis)
{
    double from = shape->center[axis], to = shape->is_capsule ? shape->to[axis] : from;
    double reach = shape->radius, skin = skin_of(shape, spacing_m);
    if (shape->is_box)
        reach = axis == 1 ? shape->size[1] / 2 + skin
                          : (shape->size[axis] / 2 + skin) * fabs(shape->axis.x) +
                                (shape->size[2 - axis] / 2 + skin) * fabs(shape->axis.z);
    return (extent){MIN(from, to) - reach, MAX(from, to) + reach};
}

static status find_samples(const stroke_shape *shape, const canvas *c, box *out)
{
    double spacing_m = c->world.recipe->spacing;
    int64_t first[3] = {0}, last[3] = {0}, count = 1;
    for (int axis = 0; axis < 3; axis += shape->target == TARGET_VOLUME ? 1 : 2) {
        extent e = extent_of(shape, spacing_m, axis);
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
        extent heights = extent_of(shape, c->world.recipe->spacing, 1);
        (*out)->heights = (interval){(float)heights.min, (float)heights.max};
    }
    return STATUS_OK;
}

/* The furthest of its faces' planes, and not the nearest of its points, keeps each face flat. */
static double box_distance(const stroke_shape *shape, vec3 offset)
{
    double along = fabs(offset.x * shape->axis.x + offset.z * shape->axis.z) - shape->size[0] / 2;
    double across = fabs(offset.z * shape->axis.x - offset.x * shape->axis.z) - shape->size[2] / 2;
    return MAX(MAX(along, across), fabs(offset.y) - shape->size[1] / 2);
}

static double capsule_distance(const stroke_shape *shape, vec3 offset)
{
    double along = vec3_dot(offset, shape->run);
    if (along > 0)
        offset = vec3_along(offset, shape->run, -MIN(1, along / vec3_dot(shape->run, shape->run)));
    return sqrt(vec3_dot(offset, offset));
}

double stroke_distance_to(const stroke_shape *shape, double spacing_m, double x_m, double y_m,
                          double z_m)
{
    vec3 offset = offset_of(shape, (vec3){x_m, y_m, z_m});
    return shape->is_box       ? box_distance(shape, offset) - skin_of(shape, spacing_m)
           : shape->is_capsule ? capsule_distance(shape, offset)
                               : sqrt(vec3_dot(offset, offset));
}

double stroke_weight(const stroke_shape *shape, double distance_m)
{
    if (shape->is_box)
        return distance_m <= 0;
    if (distance_m >= shape->radius)
        return 0;
    if (distance_m <= shape->inner_radius || shape->falloff == FALLOFF_CONSTANT)
        return 1;
    double t = 1 - (distance_m - shape->inner_radius) / (shape->radius - shape->inner_radius);
    return shape->falloff == FALLOFF_LINEAR ? t : t * t * (3 - 2 * t);
}

double stroke_beyond_wall(const stroke_shape *shape, double spacing_m, double distance_m)
{
    return shape->is_box ? distance_m + skin_of(shape, spacing_m) - BOX_BIAS_M
                         : distance_m - MAX(shape->radius - spacing_m, shape->radius / 2);
}
