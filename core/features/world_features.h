/* core/features/world_features.h: the shapes that a world shows over a rectangle. */
#pragma once
#include "core/features/nearby.h"
#include "core/world.h"

static inline bool world_has_features(const world *wd)
{
    return wd->recipe->features.count && !wd->is_natural;
}

/* Those whose shoulders come within margin_m of the area, and that its lod can hold: with both
 * shoulders, they are at least half as wide as its samples are apart. `ground` may be NULL, as in a
 * shape_query. Allocates them in scratch. */
status features_near(const world *wd, work *w, rect area, float margin_m,
                     const level_source *ground, shape_list *out);
