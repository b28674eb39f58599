/* core/layers/landscape/valleys.h: bedrock and sediment at the coarse lods.
 *
 * Each valley is a line of straight pieces, and each piece has a cross-section, or profile. The
 * bedrock at a sample is the lowest of all profiles there, so the sides of valleys meet in unbroken
 * crests. Sediment is then laid in the valleys, as flood plains and fans. */
#pragma once
#include "core/layers/landscape/regions.h"
#include "core/water/segment.h"

/* Planes of heights over one area. The ground is the higher of the first two. Both are smooth where
 * they cross, so the foot of a slope is sharp at any lod that they are interpolated to. */
typedef struct {
    rect area;
    float *bedrock;
    float *sediment; /* Flood plains and fans. */
    float *water_table;
} strata;

/* At a lod that has a level of the network. */
status valleys_draw(const drainage *d, work *w, const strata *out);

/* The rest is for the kernels. */

typedef struct {
    strata strata;
    float spacing_m;
    /* Interpolated from the nodes: the water's level, and the metres to the coast. */
    float *streams, *inland;
    /* Patterns of noise. valleys_begin turns the first into a factor for squared distances. */
    float *stretch, *shore;
    float *wall_slope, *bluff_m;
    float *fans;   /* The highest ground that any stream builds up, */
    float *gorges; /* and the lowest that any cuts through that. */

    /* Bounds by which valley_cut skips a band of rows, kept in the band's first row: the highest
     * bedrock, and one over the least slope and stretch. */
    float *ceilings, *per_slope, *per_stretch;
} valley_planes;

/* A straight piece of valley, with what it is like at both ends. */
typedef struct {
    double from[2], to[2];
    segment segment;
    float reach_m, floor;
    float level[2], trough[2];
    float uncut[2]; /* How far above that level its bedrock stays. */
    /* hypot(floor, trough): the profile's value where the side rises out of the floor. */
    float brink[2];
    float steepening[2]; /* Of its walls. At least 1. */
    bool is_head, is_lake, builds;

    /* The sediment that its stream builds, if `builds` is set: a level shelf, and around it a
     * fan. */
    float shelf_m, fan_slope;
    float mouth_m, mouth_slope; /* Of the fan on which it ends. Its length is 0 if there is none. */
} valley;

/* In the order of their use. */
DECLARE_KERNEL(void, valleys_begin, const drainage *d, const regions *r,
               const valley_planes *planes);
DECLARE_KERNEL(void, valleys_find_ceilings, const valley_planes *planes);
DECLARE_KERNEL(void, valley_cut, const drainage *d, const valley_planes *planes, const valley *v);
DECLARE_KERNEL(void, valley_fill, const drainage *d, const valley_planes *planes, const valley *v);
DECLARE_KERNEL(void, valleys_end, const drainage *d, const valley_planes *planes);

/* `from` has one sample more all round. */
DECLARE_KERNEL(void, valleys_soften, rect area, const float *from, float *to);
