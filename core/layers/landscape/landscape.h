/* core/layers/landscape/landscape.h: what the parts of the `landscape` layer share.
 *
 * It lays out its rivers with the network of drainage/drainage.h, which explains nodes, levels and
 * trunks. Then it shapes their valleys:
 *
 *   painting        reads a designer's maps
 *   regions         says where the land is, its mountains and its ice
 *   trunks          places the nodes of level 0, and makes great valleys long
 *   landscape_laws  gives nodes their heights: hanging valleys, long lakes and fjords
 *   valleys         draws the bedrock, and the sediment that fills its valleys
 *   strata          refines those two lod by lod, and cuts the streams into them
 *   ground          joins them, and wears the coast
 *
 * Each has a header, and uses only those before it. A few words are geology's:
 *
 *   trough   the rounded bottom of a valley's bedrock, which ice makes wide
 *   cirque   the bowl that ice digs at the head of a valley; a "tarn" is a small lake below one
 *   hanging  said of a side valley that ends high on the wall of the one that it joins
 *   fan      the cone of gravel that a stream leaves where it reaches a valley's floor
 *   terrace  an old floor, which the river has since sunk into
 *
 * Most lengths are shares of the trunks' cell, so a small island is a range in miniature. The
 * coefficients here and in `runoff` were fitted to elevation data of real mountains, and then
 * judged by eye. To change one changes every stored world. */
#pragma once
#include "core/layers/drainage/laws.h"

typedef struct {
    drainage_params network; /* Comes first: a `drainage` points here. */
    float glaciers, incision, winding;
    char land_map[NAME_SIZE], mountain_map[NAME_SIZE];
    int land_index, mountain_index; /* Negative without the map. */
    placed_image coast;             /* The land map, in black and white. */
} landscape_params;

static inline const landscape_params *landscape_of(const drainage *d)
{
    return (const landscape_params *)d->params;
}

/* For the layer's patterns of noise. SEED_FRAY has the lod added to it. */
enum {
    SEED_CONTINENTS,
    SEED_MASSIFS,
    SEED_RANGES,
    SEED_GLACIERS,
    SEED_WARP_X = 10,
    SEED_WARP_Z,
    SEED_FAULTS,
    SEED_STRETCH = 20,
    SEED_SHORE,
    SEED_HEADLANDS,
    SEED_FRAY = 30,
};

#define USUAL_SPACING_M 4096.0f /* Of the trunks. The defaults in metres are for this. */

/* Noise scales the distance to a valley's line by up to this share, which gives its sides spurs and
 * bays. */
#define MOST_STRETCH 0.155f

#define WIDEST_FLOOR 0.5f /* Each side of a river, in the trunks' cells. */

/* A shorter mountain stream has not cut its valley to its whole depth. In the same cells. */
#define FULL_LENGTH 0.53f

/* Of a valley's sides, before gullies steepen them. Works on floats and on vectors. */
#define WALL_SLOPE(steepness, ice) ((steepness) * (0.64f + 0.24f * (ice)))

/* From 0 on level ground to 1 in the mountains. */
static inline float mountain_share(const drainage *d, float steepness)
{
    return MIN(1, steepness / d->mountain_slope);
}

/* 0 at a river's source, 1/2 when it is `cells` of the trunks' cells long, and never quite 1. */
static inline float maturity(const drainage *d, float length, float cells)
{
    return length / (length + cells * d->trunk_m);
}

/* The radius of the curve at the bottom of a valley's bedrock: a V without ice, and a U with it. */
static inline float trough_radius(const drainage *d, float length, float ice)
{
    return d->trunk_m * (0.012f + ice * (0.04f + 0.03f * maturity(d, length, 1)));
}

/* No shore is further than this from the middle of its lake. */
static inline float lake_reach(const drainage *d, float floor)
{
    return floor / (1 - MOST_STRETCH) + d->trunk_m / 32;
}
