/* core/layers/landscape/landscape.h: what the parts of the `landscape` layer share.
 *
 * It lays out its rivers as `drainage` does, by laws of its own, and then shapes their valleys:
 *
 *   painting        reads a designer's maps
 *   regions         says where the land is, its mountains and its ice
 *   survey          places the trunks' nodes, and makes great valleys long
 *   landscape_laws  gives nodes their heights: hanging valleys, long lakes and fjords
 *   valleys         draws the bedrock, and the sediment that fills its valleys
 *   strata          refines those two lod by lod, and cuts the streams into them
 *   ground          joins them, and wears the coast
 *
 * Each has a header, and uses only those before it. Most lengths are shares of the trunks' cell, so
 * a small island is a range in miniature. */
#pragma once
#include "core/layers/drainage/laws.h"

typedef struct {
    drainage_params network; /* Comes first: a `drainage` points here. */
    float glaciers, incision, winding;
    char land_map[NAME_SIZE], mountain_map[NAME_SIZE];
    int land_index, mountain_index; /* Negative without the map. */
} landscape_params;

static inline const landscape_params *landscape_of(const drainage *d)
{
    return (const landscape_params *)d->params;
}

/* How much nearer or further than it is a valley's side can seem, which makes spurs and bays. */
#define MOST_STRETCH 0.156f

#define WIDEST_FLOOR 0.5f /* Each side of a river, in the trunks' cells. */

/* Of a valley's sides, before gullies steepen them. Works on floats and on vectors. */
#define WALL_SLOPE(steepness, ice) ((steepness) * (0.76f + 0.45f * (ice)))

/* The radius of the curve at the bottom of a valley's bedrock: a V without ice, and a U with it. */
static inline float trough_radius(const drainage *d, float length, float ice)
{
    float size = length / (length + d->trunk_m);
    return d->trunk_m * (0.004f + ice * (0.046f + 0.05f * size));
}

/* No shore is further than this from the middle of its lake. */
static inline float lake_reach(const drainage *d, float floor)
{
    return floor / (1 - MOST_STRETCH) + d->trunk_m / 32;
}
