/* core/layers/voids.h: fills the holes in a height map from the ground around them. */
#pragma once
#include "core/layers/picture.h"

/* is_void has a 0 or a 1 for each pixel, and at least one 0. Only the voids change. */
status voids_fill(picture p, const uint8_t *is_void);
