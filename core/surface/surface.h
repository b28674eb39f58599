/* core/surface/surface.h: all that is known of the ground over a rectangle. */
#pragma once
#include "core/world.h"

/* The stages that follow heights, in their order. Each needs all of those before it. */
typedef enum {
    SURFACE_HEIGHT,
    SURFACE_WATER,
    SURFACE_NORMALS,
    SURFACE_TRAITS,
    SURFACE_WEIGHTS,
    SURFACE_COLOR,
} surface_stage;

/* Planes over one area. Those of stages that were not asked for are NULL. */
typedef struct {
    rect area;
    float *height;
    float *water; /* The water's level, and NaN where it is dry. */
    float *normal[3];
    float *traits[TRAIT_COUNT];
    float *weights[MATERIAL_COUNT];
    float *paint[MATERIAL_COUNT]; /* What brushes gave of the weights; NULL if they gave none. */
    uint32_t *packed_weights;     /* A byte for each material, the first lowest; they sum to 255. */
    uint32_t *color;              /* sRGB bytes, red lowest. */
} surface;

/* The level of the water over a place whose ground is at `height`, or NaN. x and z are as for
 * ground_between. */
static inline float water_between(const surface *s, double x, double z, float height)
{
    size_t stride = rect_stride(s->area);
    const float *north = s->water + (size_t)z * stride + (size_t)x;
    float level = north[(z - floor(z) >= 0.5) * stride + (x - floor(x) >= 0.5)];
    if (isnan(level))
        level = fmaxf(fmaxf(north[0], north[1]), fmaxf(north[stride], north[stride + 1]));
    return level > height ? level : NAN;
}

/* Takes the planes from scratch. */
status surface_fill(const world *wd, work *w, rect area, surface_stage last, surface *out);
