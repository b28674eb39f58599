/* core/layers/landscape/ground.h: the ground of a landscape. */
#pragma once
#include "core/layers/landscape/landscape.h"
#include "core/water/shores.h"

status landscape_draw_ground(const drainage *d, work *w, const land *out);

DECLARE_KERNEL(void, ground_follow, const shores *rivers, const float *lifts, const land *out);
