#include "core/brushes/stroke_shape.h"

#include "core/edits/edits.h"
#include "core/features/shape.h"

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

static double skin_of(const stroke_shape *shape, double spacing_m)
{
    return shape->target == TARGET_VOLUME ? BOX_SKIN * spacing_m : 0;
}

axis_span stroke_span(const stroke_shape *shape, double spacing_m, int axis)
{
    double from = shape->center[axis], to = shape->is_capsule ? shape->to[axis] : from;
    double reach = shape->radius, skin = skin_of(shape, spacing_m);
    if (shape->is_box)
        reach = axis == 1 ? shape->size[1] / 2 + skin
                          : (shape->size[axis] / 2 + skin) * fabs(shape->axis.x) +
                                (shape->size[2 - axis] / 2 + skin) * fabs(shape->axis.z);
    return (axis_span){MIN(from, to) - reach, MAX(from, to) + reach};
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
