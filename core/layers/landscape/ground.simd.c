#include "core/layers/landscape/ground.h"
#include "core/vector/vector.h"

#define BEACH_M 4.0f   /* Above the sea, and below it. */
#define BANK_M 3.0f    /* Ground within this height of the water table has a `channel` of 1, */
#define VALLEY_M 25.0f /* which falls to 0 at this height. */

/* Waves reach ground that is low, and that drains straight to the sea. From 0 to 1. */
INLINE vfloat surf_at(const drainage *d, vfloat height, vfloat water_table)
{
    float sea_level = d->world->recipe->sea_level, cliff_m = d->params->cliff_height;
    vint reached =
        (height > sea_level - BEACH_M) & (height < sea_level + MAX(1.5f * cliff_m, BEACH_M));
    return vwhere(reached, 1.0f - (water_table - sea_level) * (1 / (0.4f * cliff_m + 1)));
}

bool KERNEL(ground_join)(const drainage *d, const strata *s, const land *out)
{
    size_t stride = rect_stride(s->area);
    vint surf = {0};
    for (size_t row = 0; row < rect_size(s->area); row += stride)
        for (int i = 0; i < s->area.width; i += LANES) {
            size_t at = row + (size_t)i;
            vfloat height = vmax(vload(s->bedrock + at), vload(s->sediment + at));
            vfloat table = vload(s->water_table + at);
            vstore(out->height + at, height);

            /* Between streams the table is a guess, and dry ground must not seem to lie under
             * it. */
            if (out->water_table)
                vstore(out->water_table + at, vmax(vmin(table, height - 0.75f * FREEBOARD_M),
                                                   vall(d->world->recipe->sea_level)));
            vstore(out->channel + at,
                   vclamp((VALLEY_M - (height - table)) * (1 / (VALLEY_M - BANK_M)), 0, 1));
            surf |= (surf_at(d, height, table) > 0) & ((vint)vlanes() < s->area.width - i);
        }
    return vany(surf);
}

/* Waves cut a rocky slope back to some height, and leave a cliff over a platform. Elsewhere they
 * spread a beach. */
void KERNEL(ground_wear_coast)(const drainage *d, const strata *s, const float *rockiness,
                               const float *steepness, const land *out)
{
    float sea_level = d->world->recipe->sea_level;
    FOR_EACH_VECTOR (at, out->area) {
        vfloat height = vload(out->height + at), above = height - sea_level;
        vfloat surf = vsmoothstep(surf_at(d, height, vload(s->water_table + at)));
        vfloat rock = vclamp((vload(s->bedrock + at) - vload(s->sediment + at)) * 0.1f, 0, 1);
        vfloat steep = vmin(vload(steepness + at) / d->mountain_slope, vall(1));
        vfloat top = d->params->cliff_height * surf * rock * steep *
                         vclamp(0.45f + 0.4f * vload(rockiness + at), 0, 1.2f) +
                     1e-3f;
        vfloat cut = 0.93f * above * (1.0f - vsmoothstep((above / top - 0.88f) * 5.0f));
        vfloat spread = 0.6f * surf * above * vmax(1.0f - vabs(above) / BEACH_M, vall(0));
        vfloat worn = height - vselect(above > 0, vmax(cut, spread), spread);

        /* The platform dips under the water at the foot of its cliff. */
        worn -=
            0.045f * top * (1.0f - vsmoothstep(above / top)) * vsmoothstep(1.0f + above / BEACH_M);
        vstore(out->height + at, vselect(surf > 0, worn, height));
    }
}
