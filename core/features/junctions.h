/* core/features/junctions.h: gives features the heights of those that they meet. */
#pragma once
#include "core/features/layout.h"

/* Takes a layout whose profiles have a knot for each place that the recipe gives, and changes them.
 * A pad whose centre has no height of its own takes that of an earlier pad there. A path takes the
 * height of any pad that its middle runs over, and of any earlier path that it touches. Adds to
 * `levels`. */
status junctions_join(feature_layout *layout, size_t count, buffer *levels, builder *b);
