/* core/volume/cavities.h: caves and overhangs, which a height field cannot hold. */
#pragma once
#include "core/surface/materials.h"
#include "core/surface/zone.h"

#define MAX_CAVE_LEVELS 4

typedef struct {
    float spacing, width, height, depth;
    int levels;
    float chambers, entrances, roughness;
    biome_names biome;
    uint32_t biomes; /* A bit for each of those. With none, they are everywhere. */
} cave_params;

typedef struct {
    float slope, depth, size;
} overhang_params;

typedef struct {
    const cave_params *caves;
    const overhang_params *overhangs;
    int bedrock;
    char bedrock_name[NAME_SIZE];
    bool has_bedrock;
} volume_params;

extern const schema volume_params_schema;

/* Makes `bedrock` the index of one of these materials, however it was given. */
status bedrock_find(volume_params *v, const palette *colors, problem *p);
