/* core/layers/mask.h: limits what a layer adds to part of the world. */
#pragma once
#include "core/layers/layer.h"

/* A mask is a smooth step over some plane, from 0 where that is `from` to 1 where it is `to`. */
typedef struct {
    float *plane; /* NULL if the layer applies in full all over the area. */
    float from, to;
    bool is_absent; /* The layer applies nowhere in it, and need not be computed. */
} mask_step;

typedef struct {
    schema schema; /* Comes first: a layer's variant points here. */

    /* `below` is what the layers under `self` have filled. It may allocate the plane in scratch. */
    status (*find)(const void *params, layer_stack self, work *w, const land *below,
                   mask_step *out);
    bool ignores_seed;
} mask_type;

extern const mask_type noise_mask_type, height_mask_type, map_mask_type;
extern const schema *const mask_schemas[]; /* In core/masks.c. */

/* The row for a layer's member `variant mask`. */
#define MASK_FIELD(owner)                                               \
    FIELD(owner, mask, VARIANT), .tag = "by", .variants = mask_schemas, \
                                 .help = "Limits the layer to part of the world"

/* What the layer can add with the mask, given what it can without. */
static inline interval mask_bounds(variant mask, interval own)
{
    return mask.schema ? (interval){MIN(own.min, 0), MAX(own.max, 0)} : own;
}

bool mask_ignores_seed(variant mask);

/* For the top layer, which is about to change `below`. It may have no mask. */
status mask_find(variant mask, layer_stack self, work *w, const land *below, mask_step *out);

/* Scales `own`. The mask must not be absent. */
void mask_apply(mask_step step, work *w, rect area, float *own);
