/* core/layers/drainage/drainage.h: the river network that the `drainage` and `landscape` layers
 * share, and the rest of `drainage`.
 *
 * The land is built around its rivers, after Génevaux et al. 2013. The rivers run along the edges
 * of a lattice of triangles, so they cannot cross. These words are used throughout:
 *
 *   node      a point of the lattice, with a height and the one neighbour that it drains to
 *   link      the edge from a node to that neighbour; its length is the "run"
 *   level     a size of lattice: each has cells half as wide as the one before
 *   trunks    the nodes and rivers of level 0, whose cell is the recipe's `valley_spacing`
 *   source    a node at which a stream begins
 *   province  a part of the world that no trunk leaves, so that it can be solved alone
 *   floor     the level ground beside a river, or a lake, by its half width
 *
 * Each layer brings its own network_laws, which say where the land is and how high each node
 * stands. These parts serve both layers:
 *
 *   territory     says which nodes of level 0 belong to a province
 *   provinces     finds the trunk rivers, one province at a time
 *   outlets       chooses the way down for each new source
 *   network       splits each triangle in four, level by level, and adds tributaries
 *   river_ids     names each river after its mouth
 *   links         bends a link into a winding curve
 *   tracing       finds the links near an area, and lists their points
 *   lakes         covers lakes with discs
 *   courses       lists the rivers and lakes
 *   valley_lines  lists the lines of the valleys, wet or dry
 *
 * These are `drainage`'s alone, though `landscape` uses two functions of relief:
 *
 *   continents     says where the land is, and how steep
 *   drainage_laws  places the trunks' nodes, and gives all nodes their heights and lakes
 *   relief         raises the ground between the rivers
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
    int finest_level; /* Level 0 holds the trunks. */
    float max_drift;  /* How far a node may move from its lattice point, in the trunks' cells. */
    int trunk_lod;    /* Whose samples are as far apart as the trunks' nodes. */
    float trunk_m;
    float plain_slope, mountain_slope; /* As rise over run. */
    float hillside_m;                  /* How far from a ridge slopes begin to ease. */
    float least_meander_m;             /* The wavelength of the smallest stream's bends. */
    float winding; /* From 0 to 1: how much rivers wind even where they are steep or confined. */

    /* With a `land_map`, the coast comes from the laws' inland_at, and all land is one province in
     * an open sea. */
    bool is_painted;
    rect sole_province;   /* Its trunks' nodes. */
    float coast_jitter_m; /* The most that chance moves its coast. */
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
