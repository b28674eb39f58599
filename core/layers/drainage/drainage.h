/* core/layers/drainage/drainage.h: what the parts of the `drainage` layer share.
 *
 * The land is built around its rivers, after Génevaux et al. 2013. They run along the edges of a
 * lattice of triangles, so they cannot cross:
 *
 *   continents  says where the land is, and how steep
 *   provinces   finds the trunk rivers, on the coarsest lattice, one province at a time
 *   network     splits each triangle in four, level by level, and adds tributaries
 *   courses     draws the rivers as curves, and the lakes
 *   relief      raises the ground between them
 *
 * Each has a header, and uses only those before it. All of them build on lattice.h and laws.h.
 * Heights in this folder are metres above the sea, until they leave it. */
#pragma once
#include "core/world.h"

typedef struct network_laws network_laws;

typedef struct {
    float continent_size, land, sea_depth;
    float range_size, mountains, height;
    float mountain_slope, plain_slope, cliff_height;
    float valley_spacing, valley_width;
    float spring, river_width, meanders, lakes;
} drainage_params;

/* The parameters, fitted to one world by drainage_prepare. Borrows both. */
typedef struct {
    const drainage_params *params;
    const network_laws *laws;
    const world *world;
    uint64_t seed;
    int finest_level;   /* Level 0 holds the trunks. */
    float max_drift;    /* Of a node from its lattice point, in the trunks' cells. */
    rect sole_province; /* Of trunks' nodes. If it has a width, all else is open sea. */
    int trunk_lod;      /* Whose samples are as far apart as the trunks' nodes. */
    float trunk_m;
    float plain_slope, mountain_slope; /* As rise over run. */
    float coast_play_m;                /* How far a painted coast may stray. */
    float winding;
    float least_meander_m;
    float hillside_m; /* How far from a ridge slopes begin to ease. */
} drainage;

static inline float cell_size(const drainage *d, int level)
{
    return d->trunk_m / (float)(1 << level);
}

/* The finest level that a lod can show, at two samples a cell. Negative if there is none. */
static inline int level_for_lod(const drainage *d, int lod)
{
    return MIN(d->finest_level, d->trunk_lod - 1 - lod);
}

/* The key does not cover the parameters, so two layers of one recipe need different seeds. */
static inline memo_key drainage_key(const drainage *d, memo_kind kind, int level)
{
    return (memo_key){d->world->recipe->fingerprint, d->seed, kind + MEMO_KINDS * level};
}
