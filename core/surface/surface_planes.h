/* core/surface/surface_planes.h: the planes that the stages of surface_fill fill. */
#pragma once
#include "core/base/rect.h"
#include "core/surface/materials.h"

/* Planes over one area. Those of stages that were not asked for are NULL. */
typedef struct {
    rect area;
    float *height;
    float *water; /* The water's level, and NaN where it is dry. */
    float *normal[3];
    float *traits[TRAIT_COUNT]; /* Some are NULL, if the recipe lacks them or reads them nowhere. */
    const float *fraying;       /* What frays the edges of zones, if not the trait `noise`. */
    uint16_t *row_biomes; /* For each row, a bit for each biome that may have a share in it. */
    int material_count;
    float *weights[MAX_MATERIALS];
    float *paint[MAX_MATERIALS]; /* The part of the weights that hides a gradient. All NULL, or
                                    none. */
    uint32_t *packed_weights[MAX_PACKS]; /* NULL until surface_pack_weights. */
    uint32_t *color;                     /* sRGB bytes, red lowest. */
} surface;
