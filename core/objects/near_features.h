/* core/objects/near_features.h: what a recipe's pads and paths do to generated objects. */
#pragma once
#include "core/features/shape.h"
#include "core/objects/object.h"
#include "core/world.h"

/* Takes a tile's objects as the natural ground has them. Drops those whose footprint touches a
 * feature's top, at any lod, and stands the rest on the graded ground. */
status objects_clear_features(const world *wd, work *w, rect tile, object_list *list);

/* Whether its footprint leaves no gap to a pad, or a piece of path. */
bool object_touches_top(const object *o, const feature_shape *top);
