/* core/layers/rivers/sea.h: which cells are the sea. */
#pragma once
#include "core/layers/rivers/survey.h"

/* Sets their `kind`, and has_flat_sea. */
void sea_find(survey *s);

/* The sea's level in steps of height, or one step beyond the first or last. */
static inline int sea_steps(const survey *s)
{
    return (int)floorf(
        clamp((s->sea_level - s->lowest) / s->height_step + 0.5f, -1, UINT16_MAX + 1));
}
