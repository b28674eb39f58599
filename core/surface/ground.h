/* core/surface/ground.h: the world's heights and water, for any rectangle at any lod.
 *
 * The stages are the layers, easing into the recipe's range, the beds of rivers and lakes, pools,
 * the recipe's features, and last the surface's edits. */
#pragma once
#include "core/features/levels.h"
#include "core/world.h"

/* Runs the stages that decide heights, into planes that it allocates in scratch. `water`, if given,
 * gets the water's level, and NaN where it is dry. `moist` is as for land_create. */
status ground_fill(const world *wd, work *w, rect area, bool moist, land *out, float **water);

/* The rivers and lakes near the area, at their final levels. */
status ground_waters(const world *wd, work *w, rect area, water_list *out);

/* What a feature's [x, z] stands on: the ground of lod 0, or just above the water there. */
status ground_level_at(const world *wd, work *w, point2 place, float *out);

/* That of the natural ground, for a recipe's features. It borrows the world. */
level_source ground_levels(const world *wd);

/* A coordinate in samples from `first`. It is split before it is narrowed to a float, so that the
 * result does not depend on where the plane starts. */
static inline double from_first_sample(double metres, double per_m, int64_t first)
{
    double samples = metres * per_m;
    int64_t whole = floor_int(samples);
    return (double)(whole - first) + (double)(int)((samples - (double)whole) * 65536) / 65536;
}

/* A cell is two triangles, split from its north-east corner to its south-west one. x and z are in
 * samples from the area's first, and stay short of its last. */
static inline float ground_between(rect area, const float *height, double x, double z)
{
    int i = (int)x, j = (int)z;
    const float *north = height + (size_t)j * rect_stride(area) + i;
    const float *south = north + rect_stride(area);
    float u = (float)(x - i), v = (float)(z - j);

    if (u + v <= 1)
        return north[0] + u * (north[1] - north[0]) + v * (south[0] - north[0]);
    return south[1] + (1 - u) * (south[0] - south[1]) + (1 - v) * (north[1] - south[1]);
}

/* The highest water at the corners of a cell, counted from the area's first; or NaN. */
static inline float cell_water(rect area, const float *water, int64_t i, int64_t j)
{
    const float *north = water + (size_t)j * rect_stride(area) + i;
    const float *south = north + rect_stride(area);
    return fmaxf(fmaxf(north[0], north[1]), fmaxf(south[0], south[1]));
}

/* Squeezes heights that may fill the layers' bounds into the range, keeping their order. */
DECLARE_KERNEL(void, ground_ease, rect area, float *height, const recipe *r);

/* Wets the dry ground that lies below the water table, where the plane `pools` is above 0.
 * Afterwards that plane is positive where it made a pool, negative on the other ground among pools,
 * and 0 elsewhere. */
DECLARE_KERNEL(void, ground_fill_pools, const land *ground, float *water);

/* Gives the pools' level to the dry ground among them that edits lower. */
DECLARE_KERNEL(void, ground_seep_from_pools, const land *ground, const int32_t *edits,
               float *water);

/* Cuts off whatever still lies beyond the range. */
DECLARE_KERNEL(void, ground_clamp, rect area, float *height, interval range);

/* Adds edits to the heights. No water changes its level: ground that rises out of it is dry, and
 * ground that sinks below the sea's, or that in `water`, is wet. `water` may be NULL. */
DECLARE_KERNEL(void, ground_edit, const land *ground, const recipe *r, const int32_t *edits,
               float *water);
