#include "core/volume/cavities.h"

static const field cave_fields[] = {
    {FIELD(cave_params, spacing, NUMBER), .fallback = 130, .min = 10, .max = 1e5,
     .help = "Metres between the tunnels of one level"},
    {FIELD(cave_params, width, NUMBER), .fallback = 7, .min = 1, .max = 200,
     .help = "Of a typical tunnel, in metres"},
    {FIELD(cave_params, height, NUMBER), .fallback = 5.5, .min = 1, .max = 200,
     .help = "Of a tunnel, in metres"},
    {FIELD(cave_params, depth, NUMBER), .fallback = 24, .min = 1, .max = 500,
     .help = "Metres from the ground to the first level, and from each to the next"},
    {FIELD(cave_params, levels, INTEGER), .fallback = 2, .min = 1, .max = MAX_CAVE_LEVELS,
     .help = "Networks of tunnels, one under another. All of them climb to the entrances"},
    {FIELD(cave_params, chambers, NUMBER), .fallback = 0.2, .max = 1,
     .help = "The share of the tunnels that widen into halls"},
    {FIELD(cave_params, entrances, NUMBER), .fallback = 0.12, .max = 1,
     .help = "The share of the land where the tunnels have come up into the open"},
    {FIELD(cave_params, roughness, NUMBER), .fallback = 0.6, .max = 1,
     .help = "How uneven the walls are"},
    {BIOME_FIELD(cave_params), .help = "They lie only under these `biomes`"},
};

static status finish_caves(void *value, builder *b)
{
    cave_params *p = value;
    return biomes_find_all(b, p->biome, &p->biomes);
}

static const field overhang_fields[] = {
    {FIELD(overhang_params, slope, NUMBER), .fallback = 50, .min = 10, .max = 80,
     .help = "Ground that is steeper has them, in degrees"},
    {FIELD(overhang_params, depth, NUMBER), .fallback = 5, .max = 100,
     .help = "How far they jut out and cut in, in metres"},
    {FIELD(overhang_params, size, NUMBER), .fallback = 26, .min = 1, .max = 2000,
     .help = "Their width in metres; they are half as tall"},
};

static const schema cave_schema = {SCHEMA(cave_params, cave_fields), finish_caves};
static const schema overhang_schema = {SCHEMA(overhang_params, overhang_fields)};

static const field bedrock_forms[] = {
    {FIELD(volume_params, bedrock, INTEGER), .fallback = 2, .max = MAX_MATERIALS - 1},
    {FIELD(volume_params, bedrock_name, NAME)},
};

static const field volume_fields[] = {
    {FIELD(volume_params, caves, OPTIONAL), .schema = &cave_schema,
     .help = "Tunnels and chambers, above the water table"},
    {FIELD(volume_params, overhangs, OPTIONAL), .schema = &overhang_schema,
     .help = "Ledges and hollows in cliffs"},
    {.name = "bedrock",
     .type = FIELD_EITHER,
     .item = bedrock_forms,
     .given_at = offsetof(volume_params, has_bedrock),
     .help = "The material of walls and roofs, from 0 or by name. With fewer than three materials "
             "the default is the last. Floors are of the first material"},
};

const schema volume_params_schema = {SCHEMA(volume_params, volume_fields)};

status bedrock_find(volume_params *v, const palette *colors, problem *p)
{
    int last = (int)colors->materials.count - 1;
    if (v->bedrock_name[0]) {
        status st = palette_find(colors, v->bedrock_name, &v->bedrock, p);
        if (st != STATUS_OK)
            problem_locate(p, "bedrock");
        return st;
    }
    if (v->has_bedrock && v->bedrock > last)
        return refuse(p, STATUS_INVALID, "bedrock is %d, but the materials run from 0 to %d",
                      v->bedrock, last);
    v->bedrock = MIN(v->bedrock, last);
    return STATUS_OK;
}
