/* core/layers/landscape/ground.h: the ground of a landscape. */
#pragma once
#include "core/layers/landscape/landscape.h"

status landscape_draw_ground(const drainage *d, work *w, const land *out);

DECLARE_KERNEL(void, ground_finish, const drainage *d, const land *out, const float *rockiness);
