/* core/volume/features.h: what a recipe adds that a height field cannot hold. */
#pragma once
#include "core/schema/field.h"

#define MAX_CAVE_LEVELS 4

typedef struct {
    float spacing, width, height, depth;
    int levels;
    float chambers, entrances, roughness;
} cave_params;

typedef struct {
    float slope, depth, size;
} overhang_params;

typedef struct {
    const cave_params *caves;
    const overhang_params *overhangs;
    int bedrock;
} volume_features;

extern const schema volume_features_schema;
