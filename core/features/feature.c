#include "core/features/feature.h"

#define MAX_POINTS 50000

const field coordinate_item = {ITEM(double, NUMBER), .min = -1e13, .max = 1e13};

static const field point_item = {ITEM(coordinates, LIST), COORDINATES};
static const field side_item = {ITEM(float, NUMBER), .fallback = NAN, .min = 0.1, .max = 10000};

#define NAME_FIELD \
    FIELD(feature, name, NAME), .help = "For people, and in a recipe for features.json"
#define MATERIAL_FIELD \
    FIELD(feature, material, NAME), .help = "What covers its top; by default, what would anyway"
#define SHOULDER_FIELD                \
    FIELD(feature, shoulder, NUMBER), \
        .max = 2000, .help = "Metres from its edge over which it blends into the land"

static const field pad_fields[] = {
    {FIELD(feature, center, LIST), COORDINATES, .required = true,
     .help = "[x, y, z] in metres, or [x, z] for the height of the ground there"},
    {FIELD(feature, radius, NUMBER), .fallback = NAN, .min = 0.05, .max = 5000,
     .help = "Of a circle, in metres"},
    {FIELD(feature, size, TUPLE), .item = &side_item,
     .help = "Of a rectangle, in metres along x and z before it is turned"},
    {FIELD(feature, yaw, NUMBER), .min = -6.3, .max = 6.3,
     .help = "Turns a rectangle, in radians about +Y"},
    {SHOULDER_FIELD, .fallback = 20},
    {MATERIAL_FIELD},
    {NAME_FIELD},
};

static const field path_fields[] = {
    {FIELD(feature, points, LIST), .item = &point_item, .required = true, .min = 2,
     .max = MAX_POINTS,
     .help = "Each is [x, y, z] in metres, or [x, z] for the height of the ground there"},
    {FIELD(feature, width, NUMBER), .fallback = 6, .min = 0.1, .max = 200, .help = "In metres"},
    {SHOULDER_FIELD, .fallback = 6},
    {MATERIAL_FIELD},
    {NAME_FIELD},
};

static status check_pad(void *value, builder *b)
{
    const feature *pad = value;
    if (isnan(pad->radius) == isnan(pad->size[0]))
        return refuse(b->problem, STATUS_INVALID,
                      "has %s, but must have a radius for a circle or a size for a rectangle",
                      isnan(pad->radius) ? "neither radius nor size" : "both radius and size");
    return STATUS_OK;
}

static status check_path(void *value, builder *b)
{
    const feature *path = value;
    point2 first = coordinates_place(path->points.items[0]);
    for (size_t k = 1; k < path->points.count; k++)
        if (point2_distance(first, coordinates_place(path->points.items[k])) >= SAME_PLACE_M)
            return STATUS_OK;
    return refuse(b->problem, STATUS_INVALID,
                  "points all have the same x and z, but a path must lead somewhere");
}

const schema pad_schema = {"pad", "Level ground: a circle or a rectangle",
                           SCHEMA(feature, pad_fields), check_pad};
const schema path_schema = {"path", "A road: a smooth curve through points, level across",
                            SCHEMA(feature, path_fields), check_path};
static const schema *const feature_schemas[] = {&pad_schema, &path_schema, NULL};

const field feature_item = {ITEM(variant, VARIANT), .tag = "type", .variants = feature_schemas};
