#include "core/features/world_features.h"

status features_near(const world *wd, work *w, rect area, float margin_m,
                     const level_source *ground, shape_list *out)
{
    *out = (shape_list){0};
    if (!world_has_features(wd))
        return STATUS_OK;

    /* A sample more, so that rounding never decides whether a shape is drawn. */
    double spacing_m = world_spacing(wd, area.lod);
    rect reached = rect_grown(area, 1 + (int)ceil(margin_m / spacing_m));
    shape_query q = {bounds_of_samples(reached, spacing_m), (float)spacing_m / 2, ground};
    return shapes_nearby(wd->recipe->layout, &q, w, out);
}
