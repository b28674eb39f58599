/* core/layers/mask.h: limits what a layer adds to part of the world. */
#pragma once
#include "core/layers/layer.h"

extern const schema *const mask_schemas[];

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

/* Scales `own`, which the top layer is about to add to `below`. With no mask it does nothing. */
status mask_apply(variant mask, layer_stack self, work *w, const land *below, float *own);
