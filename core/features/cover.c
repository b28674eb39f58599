#include "core/features/cover.h"

#include "core/vector/planes.h"

status cover_draw(shape_cover *out, work *w, shape_list shapes, cover_rule rule, rect area,
                  double spacing_m)
{
    out->area = area;
    TRY(plane_create(w, area, 0, &out->share));
    TRY(plane_create(w, area, NO_MATERIAL, &out->material));
    for (size_t n = 0; n < shapes.count; n++) {
        const feature_shape *s = &shapes.items[n];
        if (rule.is_paving && s->material == NO_MATERIAL)
            continue;
        placed_shape placed;
        TRY(shape_place(&placed, w, s, rule.margin_m + rule.fade_m, area, spacing_m));
        DISPATCH(w->isa, cover_add)(out, &placed, &rule);
    }
    return STATUS_OK;
}
