/* core/layers/drainage/laws.h: how a river's slope and size follow from its length, and what each
 * layer decides for itself.
 *
 * Slope falls with the area drained (Flint 1974), and area grows with length (Hack 1957). Powers
 * are quarters, because square roots are exact on every machine. */
#pragma once
#include "core/layers/drainage/lattice.h"

#define REFERENCE_LENGTH_M 20000.0f /* Widths in a recipe are those of a river this long. */

/* The slope of the flattest river bed. */
#define LEAST_SLOPE 0.0004f

#define FREEBOARD_M 0.8f /* Of a flood plain above its river. */
#define LAKE_BED_SLOPE 0.06f

/* For one node: what multiplies the cost of draining to it, from the neighbour in each direction.
 * Rivers prefer low ones. */
typedef float cost_factors[DIRECTIONS];

/* From 0 to 1. `hash` is the trunk_hash of the node that the way leads down to. */
static inline float way_chance(uint64_t hash, int direction)
{
    return (float)(hash >> (16 + 8 * direction) & 255) / 255;
}

typedef enum {
    LAKES_ROUND, /* A disc around each node. */
    LAKES_LONG,  /* Discs along the line of the valley. */
} lake_shape;

/* What each layer decides for itself. `n` drains to `below`, which lies `run` metres away. */
struct network_laws {
    /* Sets the nodes of level 0, which drain nowhere yet. Unless `factors` is NULL, it fills those
     * for each node too. */
    status (*place_trunks)(const drainage *d, work *w, const lattice *trunks,
                           cost_factors *factors);
    int most_steps;     /* Along one link of a course. */
    int straightenings; /* Passes that smooth the trunks' bends. */
    float head_length;  /* Of the streams above a source, which finer levels add, in its cells. */
    float trunk_head_length; /* The same, above the top of a trunk. */
    float fan_slope; /* Of a stream that crosses a floor, as a share of the hillsides'. Or 0. */
    float wander;    /* How far even steep streams stray, as a share of a link. */

    /* For painted land: the metres from a place to the coast, negative at sea. */
    float (*inland_at)(const drainage *d, const double position[2]);

    /* Lists even the links that cannot reach an area. They decide the order of the lines in
     * rivers.json, which must not change for `drainage`. */
    bool lists_distant_links;

    bool has_fjords; /* A lake at sea level is part of the sea. */
    lake_shape lake_shape;

    /* For LAKES_LONG: how far from its valley's line a lake can reach. */
    float (*lake_reach)(const drainage *d, float floor);

    /* These give a node its height, floor and kind: a trunk's, one that is new in the middle of a
     * river, and a new source, whose level has cells of cell_m. */
    void (*raise_trunk)(const drainage *d, node *n, const node *below, float run, uint64_t hash);
    void (*raise_middle)(const drainage *d, node *n, const node *above, const node *below,
                         float run, uint64_t hash);
    void (*raise_source)(const drainage *d, node *n, const node *below, float run, float cell_m,
                         uint64_t hash);

    /* Optional. Returns the node at s, corrected now that its neighbours on the finer level are
     * known. It is not called for new sources. */
    node (*adjust)(const drainage *d, const lattice *fine, spot s);
};

/* Fits the laws to a world's spacing and to the height of its peaks. */
drainage drainage_prepare(const drainage_params *p, const world *wd, uint64_t seed);

static inline float power_quarter(float value)
{
    return sqrtf(sqrtf(value));
}

static inline float power_three_quarters(float value)
{
    return sqrtf(value * sqrtf(value));
}

/* The slope at `length` from the source, as a share of the hillsides'. */
static inline float relative_slope(const drainage *d, float length)
{
    return 1 / power_three_quarters(1 + length / d->hillside_m);
}

/* The integral of that, from the source. */
static inline float relative_fall(const drainage *d, float length)
{
    return 4 * d->hillside_m * (power_quarter(1 + length / d->hillside_m) - 1);
}

/* The height `from`, raised by about `rise`: by less among the foothills and more among the peaks,
 * where ice steepens the rock, but never to the top. */
static inline float climb(const drainage *d, float from, float rise)
{
    float room = d->params->height - from;
    rise *= 0.8f + 0.9f * from / d->params->height;
    return from + rise * room / sqrtf(room * room + rise * rise + 1e-6f);
}

/* The node's steepness, varied by up to a fifth by the source's own hash. */
static inline float source_steepness(const node *n, uint64_t hash)
{
    return n->steepness * (0.8f + 0.4f * hash_unit(hash, 3));
}

/* A river's width, as a share of that of one of the reference length. */
static inline float river_size(float length)
{
    return power_three_quarters(length / REFERENCE_LENGTH_M);
}

static inline float river_radius(const drainage *d, float length)
{
    return MIN(d->params->river_width / 2 * river_size(length), d->trunk_m / 48);
}

/* The inverse of river_radius, by bisection. */
static inline float length_for_radius(const drainage *d, float radius)
{
    float low = 0, high = 1e7f;
    for (int i = 0; i < 24; i++)
        *(river_radius(d, (low + high) / 2) < radius ? &low : &high) = (low + high) / 2;
    return high;
}

/* Half the width of the flood plain, which small streams lack. `chance` is from 0 to 1. */
static inline float valley_floor(const drainage *d, float length, float chance)
{
    float floor =
        d->params->valley_width / 2 * (river_size(length) - 0.12f) * (0.4f + 1.2f * chance);
    return clamp(floor, 0, d->trunk_m / 4);
}

/* A meander is about a dozen river widths long (Leopold and Wolman 1960). */
static inline float meander_length(const drainage *d, float length)
{
    return d->least_meander_m + 20 * river_radius(d, length);
}

static inline bool is_wet(const drainage *d, const node *n)
{
    return n->kind != NODE_LAND || n->length >= d->params->spring;
}

/* The sea itself, or a fjord. */
static inline bool is_sea(const drainage *d, const node *n)
{
    return n->kind == NODE_SEA || (d->laws->has_fjords && n->kind == NODE_LAKE && n->height == 0);
}

/* Works on floats and on vectors. A shelf slopes away, and levels off at the sea's depth. */
#define SEA_BED(d, offshore) \
    (-(d)->params->sea_depth * (offshore) / ((offshore) + 2 * (d)->trunk_m))

/* The height of the ground at a node: the bed of the sea or a lake, or else the river's bank. */
static inline float ground_at(const drainage *d, const node *n)
{
    if (n->kind == NODE_SEA)
        return SEA_BED(d, -n->inland) - 1;
    if (n->kind == NODE_LAKE)
        return n->height - 1 - MIN(LAKE_BED_SLOPE * n->floor, d->params->sea_depth / 2);
    return n->height + FREEBOARD_M;
}
