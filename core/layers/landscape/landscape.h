/* core/layers/landscape/landscape.h: what the parts of the `landscape` layer share. */
#pragma once
#include "core/layers/drainage/laws.h"

typedef struct {
    drainage_params network;
    float glaciers, incision, winding;
    char land_map[NAME_SIZE], mountain_map[NAME_SIZE];
    int land_index, mountain_index; /* Negative without the map. */
} landscape_params;

static inline const landscape_params *landscape_of(const drainage *d)
{
    return (const landscape_params *)d->params;
}

/* The radius of the curve from a valley's floor into its wall. */
static inline float trough_radius(const drainage *d, float length, float ice)
{
    float size = length / (length + T(tr_l, 1.0f) * d->trunk_m);
    return d->trunk_m * (T(tr_a, 0.005f) + ice * (T(tr_b, 0.055f) + T(tr_c, 0.05f) * size));
}

/* A lake's shore is stretched like any valley's side, and its nodes are about a cell apart. */
static inline float lake_reach(float floor, float cell_m)
{
    return 1.45f * floor + 0.45f * cell_m;
}
