/* server/commands/bake/blender.c: a scene for Blender, which turns glTF's Y up into its own Z. */
#include "core/products/formats/region.h"
#include "server/commands/bake/scene_meshes.h"
#include "server/commands/bake/stages.h"

static int side_for(int cells)
{
    return (int)round_up((size_t)cells, SCENE_TILE_CELLS) + 1;
}

static vec3 position_of(vec3 p)
{
    return (vec3){p.x, -p.z, p.y};
}

static void explain(const bake *b, buffer *out)
{
    buffer_printf(
        out,
        "Choose File > Import > glTF 2.0, and scene.glb. To see all of it, set in the View tab\n"
        "and in the camera:\n\n"
        "  Clip End  %.15g\n\n"
        "If the import fails on `numpy.bool`, as in Debian 12, set its Shading to Smooth.\n\n"
        "The scene has the meshes `ground` and `water`, and the edges `rivers` and `roads`,\n"
        "as far as the place has any.\n"
        "The children of `objects` share a mesh for each kind and variant: change that mesh,\n"
        "and they all change. Each mask_NAME.png is the weight of one material. It fits the\n"
        "ground's UV map, as color.png and water_mask.png do. Load it as Non-Color.\n\n"
        "The JSON files add widths, bridges and pads. All is in metres: X is east, Y north and\n"
        "Z up. `yaw` is Rotation Z, in radians.\n",
        4 * (b->area.width - 1) * b->spacing_m);
}

static const raster_plan rasters[] = {
    {"color", ".png", SHOWS_COLOR, AS_PNG},
    {"water_mask", ".png", SHOWS_WETNESS, AS_PNG},
    {"mask_", ".png", SHOWS_MATERIAL, AS_PNG},
    {0},
};

const tool blender_tool = {
    .title = "Blender",
    .side_for = side_for,
    .max_side = REGION_MAX_SIDE,
    .rasters = rasters,
    .position_of = position_of,
    .units_per_m = 1,
    .stages = {&rasters_stage, &rivers_stage, &roads_stage, &scene_stage},
    .explain = explain,
};
