#include "core/features/cover.h"
#include "core/features/shape_distance.h"

void KERNEL(cover_add)(const shape_cover *planes, const placed_shape *placed,
                       const cover_rule *rule)
{
    const shape_cover c = *planes;
    const placed_shape p = *placed;
    float margin_m = rule->margin_m, per_m = 1 / rule->fade_m;
    float most = rule->is_paving ? MIN(1, shape_width(&p.shape) * per_m) : 1;

    FOR_EACH_VECTOR_NEAR (i, j, p) {
        size_t at = (size_t)j * rect_stride(c.area) + (size_t)i;
        vfloat share = vclamp(1.0f - (shape_offsets_at(&p, i, j).edge - margin_m) * per_m, 0, most);
        vint wins = (share > 0) & (share >= vload(c.share + at));
        vstore(c.share + at, vselect(wins, share, vload(c.share + at)));
        vstore(c.material + at,
               vselect(wins, vall((float)p.shape.material), vload(c.material + at)));
    }
}

void KERNEL(cover_pave)(const shape_cover *c, const float *water, float *const *weights,
                        int material_count)
{
    FOR_EACH_VECTOR (at, c->area) {
        vfloat share = vwhere(~(vload(water + at) < INFINITY), vload(c->share + at));
        if (!vany(share > 0))
            continue;
        for (int m = 0; m < material_count; m++)
            vstore(weights[m] + at, vload(weights[m] + at) * (1.0f - share) +
                                        vwhere(vload(c->material + at) == (float)m, share));
    }
}
