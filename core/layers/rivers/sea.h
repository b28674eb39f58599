/* core/layers/rivers/sea.h: which cells are the sea. */
#pragma once
#include "core/layers/rivers/dem.h"

/* Sets their `kind`, and has_flat_sea. */
void sea_find(dem *d);

/* The sea's level in steps of height, or one step beyond the first or last. */
static inline int sea_steps(const dem *d)
{
    return (int)floorf(
        clamp((d->sea_level - d->lowest) / d->height_step + 0.5f, -1, UINT16_MAX + 1));
}
