/* server/commands/bake/godot.c: heights for Godot's HeightMapShape3D, and for Terrain3D.
 *
 * Terrain3D puts a level at level / 65535 * (max - min) + min. */
#include "server/commands/bake/stages.h"

/* Terrain3D's default. It has 32 regions a side, around the origin. */
#define REGION_SAMPLES 256

/* Whole regions on each side of the origin. */
static int side_for(int cells)
{
    return (int)round_up((size_t)cells, 2 * REGION_SAMPLES);
}

static interval levels_for(interval span)
{
    return span;
}

static vec3 position_of(vec3 p)
{
    return p;
}

static void explain(const bake *b, buffer *out)
{
    int side = b->area.width;
    double s = b->spacing_m, corner_m = -side / 2.0 * s;
    buffer_printf(out,
                  "With the Terrain3D add-on, open its importer.tscn, and enter:\n\n"
                  "  Region Size       %d\n"
                  "  Vertex Spacing    %.15g\n"
                  "  Height File Name  height.r16\n"
                  "  Color File Name   color.png\n"
                  "  Import Position   %.15g, %.15g\n"
                  "  R16 Range         %.15g, %.15g\n"
                  "  R16 Size          %d, %d\n\n",
                  REGION_SAMPLES, s, corner_m, corner_m, b->span.min, b->span.max, side, side);
    buffer_printf(
        out,
        "Without it, height.f32 is the data of an Image in FORMAT_RF, in metres. For a\n"
        "HeightMapShape3D, read it with to_float32_array(), and set:\n\n"
        "  map_width         %d\n"
        "  map_depth         %d\n"
        "  map_data          each height divided by %.15g\n"
        "  Node Scale        %.15g, %.15g, %.15g\n"
        "  Node Position     %.15g, 0, %.15g\n\n"
        "Each mask_NAME.png is the weight of one material. water.f32 is the water's surface.\n"
        "It is NaN where the ground is dry, and water_mask.png is 0 there.\n\n"
        "The JSON files are in metres: X is east, Y up and Z south. `yaw` is rotation.y, in\n"
        "radians.\n",
        side, side, s, s, s, s, -s / 2, -s / 2);
}

static const raster_plan rasters[] = {
    {"color", ".png", SHOWS_COLOR, AS_PNG},
    {"height", ".r16", SHOWS_HEIGHT, AS_R16},
    {"height", ".f32", SHOWS_HEIGHT, AS_F32},
    {"water", ".f32", SHOWS_WATER, AS_F32},
    {"water_mask", ".png", SHOWS_WETNESS, AS_PNG},
    {"mask_", ".png", SHOWS_MATERIAL, AS_PNG},
    {0},
};

const tool godot_tool = {
    .title = "Godot",
    .side_for = side_for,
    .max_side = 32 * REGION_SAMPLES,
    .levels_for = levels_for,
    .rasters = rasters,
    .position_of = position_of,
    .units_per_m = 1,
    .stages = {&span_stage, &rasters_stage, &rivers_stage, &roads_stage, &objects_stage},
    .explain = explain,
};
