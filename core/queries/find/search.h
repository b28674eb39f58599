/* core/queries/find/search.h: the state of a search for places, which every kind of place
 * shares. */
#pragma once
#include "core/base/box.h"
#include "core/base/heap.h"
#include "core/base/vec3.h"
#include "core/objects/object.h"
#include "core/world.h"

#define MAX_PLACES 100
#define MAX_SEARCHED_TILES 2048 /* Of objects. */

typedef struct {
    int kind; /* A place_kind. */
    double x, z, radius;
    int count;
    float separation;
    float prominence;      /* Of a peak. */
    float size, max_slope; /* Of a flat site. */
    float min_width;       /* Of a river. */
    int index;             /* Of the biome, or of the kind of object. */
    bool under_water;      /* Of a biome. */
} find_query;

typedef struct {
    vec3 position;
    double distance;
    float width;  /* Of a river. */
    object_id id; /* Of an object. */
} found_place;

/* Ground that may hold a place. */
typedef struct {
    rect area;
    double y; /* That of the nearest sample that was detected in it. */

    /* How much nearer than that sample a place may be. A finer lead keeps its block's slack. The
     * search then follows one lead down to lod 0, and does not first refine all that are equally
     * near. */
    float slack_m;
    bool is_block; /* Nothing is known of it yet. */
} lead;

typedef struct {
    find_query query;
    found_place places[MAX_PLACES + 1]; /* The nearest first. */
    int count;
    bool is_done;
    double searched_m; /* Once it is done: how far it looked. */

    lead *leads;
    size_t lead_count;
    heap nearest; /* Of the leads that wait, by distance. */
    int fills;

    struct {
        int64_t x, z;
    } tiles[MAX_SEARCHED_TILES];
    /* The second counts those whose objects had to be generated. */
    int tile_count, generated_tiles;
    bool is_exhausted; /* It has met one of its limits. */
} place_search;

/* What tells one kind of place from other ground. */
typedef struct {
    float separation; /* By default. */

    /* The first look at any ground has samples 1/acuity of its distance apart, or finest_m. */
    int acuity;
    float finest_m;

    /* In a plane over `area` that holds NaN, sets the y of each sample that may be such a place. At
     * lod 0 that must be so, unless the kind has a `settle`. */
    status (*detect)(const place_search *s, const world *wd, work *w, rect area, float *y);

    /* Optional. Finds a lead's places in its own way and offers them, in place of `detect` at ever
     * finer lods. */
    status (*confirm)(place_search *s, const world *wd, work *w, const lead *l);

    /* Optional. The coarsest lod of a lead that `confirm` can do in one turn. Coarser ones go
     * through `detect` again. */
    int (*confirm_lod)(const world *wd);

    bool is_single;        /* Each detected sample is a lead of its own. */
    bool is_one_per_level; /* Places with one y are the same. */
} place_finder;

extern const place_finder peak_finder, flat_finder, river_mouth_finder, lake_finder, coast_finder,
    biome_finder, object_finder;

/* Keeps a place if it is among the nearest, and apart from those that were found before it. */
void search_offer(place_search *s, const world *wd, found_place place);

/* Whether all of a box is too near to one of the places. Its sides are in metres. */
bool search_is_crowded(const place_search *s, double west, double north, double east, double south);
