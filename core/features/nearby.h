/* core/features/nearby.h: the shapes of a layout that reach a box. */
#pragma once
#include "core/features/layout.h"

typedef struct {
    bounds2 box;
    float least_width_m; /* Leaves out features that are narrower, with both their shoulders. */
    const level_source *ground; /* NULL if only the plan is wanted, and not the heights. */
} shape_query;

/* In the order of the features, and along each. Allocates them in scratch. */
status shapes_nearby(const feature_layout *layout, const shape_query *q, work *w, shape_list *out);

/* The height of a path at a station. */
status profile_height(const feature_layout *layout, const alignment *path, double station_m,
                      const level_source *ground, work *w, float *out);
