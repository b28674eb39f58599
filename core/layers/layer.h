/* core/layers/layer.h: what a type of layer provides.
 *
 * The one rule: a sample's value depends on its lod and place, never on the area that was asked
 * for. To add a type, write one file and add its row to layer.c. */
#pragma once
#include "core/base/interval.h"
#include "core/base/work.h"
#include "core/schema/field.h"
#include "core/water/waters.h"

typedef struct recipe recipe;
typedef struct world world;

/* Planes over one area, owned by the caller. */
typedef struct {
    rect area;
    float *height;
    float *channel; /* 1 beside a river, where later layers must hold back. NULL without rivers. */

    /* These two are NULL when they are not wanted. */
    float *water_table; /* The level of the water that the ground drains to. */
    float *gullies;     /* From -1 on spurs to 1 in gullies. */

    /* These two are NULL then too, and in a world with no `runoff` layer. They run from 0 to 1. */
    float *flow;     /* How much water gathers. */
    float *deposits; /* How deep loose debris lies. */

    /* Above 0 where ground below the water table is wet. NULL without a `pools` layer, which also
     * needs that table. */
    float *pools;
} land;

/* The first `count` layers of a world. The last of them is the stack's top. */
typedef struct {
    const world *world;
    size_t count;
} layer_stack;

/* A square of the world, by its middle. */
typedef struct {
    double x_m, z_m, side_m;
} layer_extent;

typedef struct {
    schema schema; /* Comes first: a recipe's variant points here. */

    /* Heights that the layer stays within, given those of the layers below. */
    interval (*bounds)(const void *params, const recipe *r, interval below);

    /* Fills every plane of `out`. `self` has this layer on top. */
    status (*fill)(const void *params, layer_stack self, work *w, land *out);

    /* Optional, for a layer that makes or moves water: the rivers and lakes near the area. */
    status (*waters)(const void *params, layer_stack self, work *w, rect area, water_list *out);
    bool makes_rivers;
    /* Its water fills pits that are dug beside it. `drainage` must keep its values, and lacks
     * this. */
    bool seeps;

    /* Optional. Checks the layer against the rest of the recipe. */
    status (*check)(const void *params, const recipe *r, problem *p);

    /* Optional, for a layer whose land lies in one place, which a search from the origin could
     * miss. False if it goes on for ever. */
    bool (*extent)(const void *params, layer_stack self, layer_extent *out);

    /* Optional, for a layer that studies those below it once, when the recipe is read. It is
     * layers[index]. Any other layer that makes rivers must come first. */
    status (*prepare)(void *params, const recipe *r, size_t index, builder *b);

    /* Optional. True if it does the same for every seed. */
    bool (*ignores_seed)(const void *params);

    /* Optional: the width of the smallest forms that it can make, in metres. */
    float (*finest_m)(const void *params);

    /* Optional: how far, in metres, the search for a spawn should look along a view. It also makes
     * that search start wider. */
    float (*vista_m)(const void *params);

    size_t mask_at; /* If not 0, the offset of its `variant mask`. */
    bool makes_pools;
    bool adds_heights; /* It adds heights of its own, and does not only reshape those below. */
} layer_type;

extern const schema *const layer_schemas[];

static inline const layer_type *layer_type_of(const variant *layer)
{
    return (const layer_type *)layer->schema;
}

static inline bool layer_ignores_seed(const variant *layer)
{
    const layer_type *type = layer_type_of(layer);
    return type->ignores_seed && type->ignores_seed(layer->value);
}
