/* core/layers/layer.h: what a type of layer provides, and how layers ask for those below them.
 *
 * The one rule: a sample's value depends on its lod and place, never on the area that was asked
 * for. To add a type, write one file and add its row to layer.c. */
#pragma once
#include "core/base/field.h"
#include "core/base/work.h"

typedef struct world world;

typedef struct {
    float min, max;
} interval;

/* Planes over one area, owned by the caller. */
typedef struct {
    rect area;
    float *height;
} land;

/* The first `count` layers of a world. The last of them is the stack's top. */
typedef struct {
    const world *world;
    size_t count;
} layer_stack;

typedef struct {
    schema schema; /* Comes first: a recipe's variant points here. */

    /* Heights that the layer stays within, given those of the layers below. */
    interval (*bounds)(const void *params, interval below);

    /* Fills every plane of `out`. `self` has this layer on top. */
    status (*fill)(const void *params, layer_stack self, work *w, land *out);
} layer_type;

extern const schema *const layer_schemas[];

static inline const layer_type *layer_type_of(const variant *layer)
{
    return (const layer_type *)layer->schema;
}

static inline layer_stack stack_below(layer_stack self)
{
    return (layer_stack){self.world, self.count - 1};
}

/* The top layer's seed. It stays when layers of other types come and go around it. */
uint64_t stack_seed(layer_stack self);

status stack_fill(layer_stack stack, work *w, land *out);
