/* core/surface/usual_colors.h: colours for materials whose recipe gives none. */
#pragma once
#include <stddef.h>

/* By the last common word in the name, as "grass" is in "dry_grass", or else by the index. */
void usual_color(const char *name, size_t index, float rgb[3]);
