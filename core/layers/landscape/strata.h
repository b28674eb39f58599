/* core/layers/landscape/strata.h: bedrock and sediment at any lod. */
#pragma once
#include "core/layers/landscape/valleys.h"
#include "core/water/shores.h"

/* Allocates the planes in scratch. The area's lod must have a level of the network. */
status strata_find(const drainage *d, work *w, rect area, strata *out);

/* Raises the strata beside rivers by `lifts`, a sum like their level, and draws the water table to
 * that level. */
DECLARE_KERNEL(void, strata_lift, const shores *rivers, const float *lifts, const strata *out);

/* Fills out's bedrock from a wider area's, and moves it in and out by a pattern of noise within
 * `reach` samples of where it meets the sediment. */
DECLARE_KERNEL(void, strata_fray, const strata *framed, const float *chance, float reach,
               const strata *out);
