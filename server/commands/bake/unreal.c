/* server/commands/bake/unreal.c: a landscape for Unreal.
 *
 * It puts a level at (level - 32768) / 128 * Scale Z + Location Z, in centimetres. */
#include "server/commands/bake/stages.h"

#define MAX_COMPONENTS 32 /* Along a side. */
#define USUAL_SCALE_Z 100

/* A component is one section, or 2 by 2, of so many quads a side. */
typedef struct {
    int quads, sections;
} component;

static component component_for(int cells)
{
    return cells <= MAX_COMPONENTS * 63    ? (component){63, 1}
           : cells <= MAX_COMPONENTS * 126 ? (component){63, 2}
                                           : (component){127, 2};
}

/* An even number of components puts a sample at the middle. */
static int side_for(int cells)
{
    component c = component_for(cells);
    return (int)round_up((size_t)cells, (size_t)(2 * c.quads * c.sections)) + 1;
}

static double scale_z(interval span)
{
    return MAX(USUAL_SCALE_Z, ceil((span.max - span.min) * 100.0 / 512));
}

static double middle_m(interval span)
{
    return (span.min + span.max) / 2;
}

static interval levels_for(interval span)
{
    double step_m = scale_z(span) / 128 / 100;
    return (interval){(float)(middle_m(span) - 32768 * step_m),
                      (float)(middle_m(span) + 32767 * step_m)};
}

static vec3 position_of(vec3 p)
{
    return (vec3){100 * p.x, 100 * p.z, 100 * p.y};
}

static void explain(const bake *b, buffer *out)
{
    int side = b->area.width;
    component c = component_for(side - 1);
    int components = (side - 1) / (c.quads * c.sections);
    buffer_printf(
        out,
        "In Landscape mode, choose Import from File, and enter:\n\n"
        "  Heightmap File          height.png\n"
        "  Location                0, 0, %.15g\n"
        "  Scale                   %.15g, %.15g, %.15g\n"
        "  Section Size            %d x %d quads\n"
        "  Sections Per Component  %d x %d\n"
        "  Number of Components    %d x %d\n"
        "  Overall Resolution      %d x %d\n\n"
        "Give each weight-blended layer of the landscape's material its mask_NAME.png.\n"
        "water.png is the water's surface, as a heightmap with the same settings. It is 0\n"
        "where the ground is dry, and so is water_mask.png.\n\n"
        "Each JSON file is the rows of a Data Table, with `id` as its Import Key Field.\n"
        "They are in centimetres: X is east, Y south and Z up. `yaw` is Rotation Z, in degrees.\n",
        100 * middle_m(b->span), 100 * b->spacing_m, 100 * b->spacing_m, scale_z(b->span), c.quads,
        c.quads, c.sections, c.sections, components, components, side, side);
}

static const raster_plan rasters[] = {
    {"color", ".png", SHOWS_COLOR, AS_PNG},    {"height", ".png", SHOWS_HEIGHT, AS_PNG},
    {"water", ".png", SHOWS_WATER, AS_PNG},    {"water_mask", ".png", SHOWS_WETNESS, AS_PNG},
    {"mask_", ".png", SHOWS_MATERIAL, AS_PNG}, {0},
};

const tool unreal_tool = {
    .title = "Unreal",
    .side_for = side_for,
    .max_side = MAX_COMPONENTS * 254 + 1,
    .levels_for = levels_for,
    .rasters = rasters,
    .position_of = position_of,
    .units_per_m = 100,
    .turns_clockwise = true,
    .lists = LIST_ALONE,
    .stages = {&span_stage, &rasters_stage, &rivers_stage, &roads_stage, &objects_stage},
    .explain = explain,
};
