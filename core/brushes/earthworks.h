/* core/brushes/earthworks.h: builds a feature into the edited ground.
 *
 * The layout, the grading and the paving are those of a recipe's features. Only the result is kept
 * differently: as edits, and as objects that are removed. */
#pragma once
#include "core/brushes/brush.h"
#include "core/features/layout.h"

/* Takes the layout of one feature, and borrows memory from the pool. */
status earthworks_build(canvas *c, const feature_layout *layout, pool *memory);
