/* core/layers/runoff/wear.h: what water and weather have done to the ground, at any lod.
 *
 * The wear is a change of height, apart from the ground that it is added to. Each lod interpolates
 * the wear of the next coarser one, and adds forms of its own size (Schott et al. 2024): by flowing
 * water in erode.simd.c, or at the finest lods by weather.simd.c. A lod reads only a fixed margin
 * around a sample, so any rectangle gives the same bits. */
#pragma once
#include "core/layers/layer.h"
#include "core/layers/runoff/scales.h"
#include "core/layers/runoff/wear_planes.h"

typedef struct {
    layer_stack below;
    uint64_t seed;
    int coarsest; /* The first lod that is eroded. */
    float largest_m, dip;
    wear_dials dials;
} runoff;

/* Allocates the planes in scratch. The area's lod is at most the coarsest. */
status wear_find(const runoff *r, work *w, rect area, bool with_flow, wear *out);

/* No height changes by as much as this. */
static inline float wear_limit(float largest_m)
{
    return largest_m / 2;
}

DECLARE_KERNEL(void, wear_apply, const wear *worn, float limit_m, const land *ground);

/* Fills its flow, gullies and deposits. */
DECLARE_KERNEL(void, wear_describe, const wear *worn, const land *ground);
