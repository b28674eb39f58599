/* core/recipe.h: a compiled recipe. Immutable; threads may share one. */
#pragma once
#include "core/features/feature.h"
#include "core/layers/layer.h"
#include "core/layers/painted_map.h"
#include "core/objects/kind.h"
#include "core/surface/biomes.h"
#include "core/surface/climate.h"
#include "core/surface/materials.h"
#include "core/volume/cavities.h"

#define MAX_TILE_SIZE 512
#define MAX_LAYERS 16

struct recipe {
    const char *schema_url, *description;
    int tile_size;
    double spacing;
    float sea_level;
    interval range;
    painted_maps maps;
    biome_list biomes;
    LIST(variant) layers;
    climate climate;
    palette palette;
    volume_params volume;
    LIST(object_kind) objects;
    feature_list features;
    coordinates spawn; /* Empty if spawn_find is to choose it. */

    const struct feature_layout *layout;
    interval layer_bounds; /* What the layers can reach, before they are eased into the range. */
    /* What its layers and zones do, so that planes which nothing needs are not made. */
    bool has_rivers, has_seepage, has_runoff, has_pools, reads_rain;
    digest fingerprint; /* Of what it computes, images included. Whoever reads it sets this. */
};

extern const schema recipe_schema;
