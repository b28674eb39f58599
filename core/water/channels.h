/* core/water/channels.h: the stage that fills the sea and lakes, and cuts the rivers' beds.
 *
 * It follows all of the layers, so that no detail of theirs can dam a river or drain a lake. */
#pragma once
#include "core/water/shores.h"

/* How far from a river's edge, and a lake's, the ground is changed. */
#define BANK_REACH ((water_reach){4, 0.6f, 0.5f})
#define RIM_REACH ((water_reach){0, 0.4f, 1})
#define CONTAINED_RIM_REACH ((water_reach){0, 0.4f, 1, .largest_radius = 60})

/* The planes that water changes. */
typedef struct {
    rect area;
    float *height;
    float *water_table; /* Optional. */
} channel_ground;

/* Changes the ground, and fills `water` with the water's level, or NaN where it is dry. The
 * list must be that of an area one sample larger each way. */
status channels_cut(work *w, const water_list *list, double spacing_m, float sea_level,
                    const channel_ground *ground, float *water);

DECLARE_KERNEL(void, channels_flood, const channel_ground *ground, float sea_level, float *water);
DECLARE_KERNEL(void, channels_hold_lakes, const channel_ground *ground, const shores *lakes,
               float *water);
DECLARE_KERNEL(void, channels_cut_rivers, const channel_ground *ground, const shores *rivers,
               float sea_level, float *water);

/* For a list that waters_contain was called on. The shores and the brim have a margin of one sample
 * around the ground. */
typedef struct {
    shores rivers, lakes;
    float sea_level;
    float *brim; /* Ground below this level is wet. It does not depend on the ground. */
} containment;

DECLARE_KERNEL(void, channels_find_brim, const containment *c);
DECLARE_KERNEL(void, channels_contain, const channel_ground *ground, const containment *c,
               float *water);
