/* server/commands/bake/unity.c: terrains for Unity, with north as +Z.
 *
 * It puts a level at level / 65536 * the terrain's height + its position's Y. */
#include "server/commands/bake/stages.h"

#define LEAST_CELLS 32
#define MOST_CELLS 4096 /* Of one terrain. */

static int side_for(int cells)
{
    int accepted = LEAST_CELLS;
    while (accepted < cells)
        accepted *= 2;
    return accepted + 1;
}

static interval levels_for(interval span)
{
    return (interval){span.min, span.max - (span.max - span.min) / 65536};
}

static vec3 position_of(vec3 p)
{
    return (vec3){p.x, p.y, -p.z};
}

static void explain(const bake *b, buffer *out)
{
    int across = bake_files_across(b), cells = (b->area.width - 1) / across;
    double side_m = cells * b->spacing_m;
    buffer_printf(out,
                  "Add %s. In Terrain Settings choose Import Raw, and enter:\n\n"
                  "  Depth            Bit 16\n"
                  "  Resolution       %d\n"
                  "  Byte Order       Windows\n"
                  "  Flip Vertically  On\n"
                  "  Terrain Size     %.15g, %.15g, %.15g\n\n"
                  "Then set the Position, which goes with the file:\n\n",
                  across > 1 ? "a terrain for each height file" : "a terrain", cells + 1, side_m,
                  b->span.max - b->span.min, side_m);
    for (int k = 0; k < across * across; k++) {
        int east = k % across, north = k / across;
        if (across > 1)
            buffer_printf(out, "  height_%d_%d.raw   ", east, north);
        else
            buffer_text(out, "  height.raw       ");
        buffer_printf(out, "%.15g, %.15g, %.15g\n", (east - across / 2.0) * side_m, b->span.min,
                      (north - across / 2.0) * side_m);
    }
    buffer_printf(
        out,
        "\nEach mask is the weight of one Terrain Layer: import it with sRGB off. The colour can\n"
        "be a layer's texture, with a Tiling Size of %.15g.\n"
        "The water's .raw is its surface, as a terrain with the same settings. It is 0 where\n"
        "the ground is dry, and so is the water's mask.\n\n"
        "JsonUtility reads the JSON files. They are in metres: X is east, Y up and Z north.\n"
        "`yaw` is Rotation Y, in degrees.\n",
        side_m);
}

static const raster_plan rasters[] = {
    {"color", ".png", SHOWS_COLOR, AS_PNG},    {"height", ".raw", SHOWS_HEIGHT, AS_R16},
    {"water", ".raw", SHOWS_WATER, AS_R16},    {"water_mask", ".png", SHOWS_WETNESS, AS_PNG},
    {"mask_", ".png", SHOWS_MATERIAL, AS_PNG}, {0},
};

const tool unity_tool = {
    .title = "Unity",
    .side_for = side_for,
    .max_side = 2 * MOST_CELLS + 1,
    .max_file_side = MOST_CELLS + 1,
    .levels_for = levels_for,
    .rasters = rasters,
    .position_of = position_of,
    .units_per_m = 1,
    .turns_clockwise = true,
    .stages = {&span_stage, &rasters_stage, &rivers_stage, &roads_stage, &objects_stage},
    .explain = explain,
};
