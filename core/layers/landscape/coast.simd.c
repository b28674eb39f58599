#include "core/layers/landscape/coast.h"
#include "core/vector/vector.h"

#define BEACH_M 4.0f /* Above the sea and below it. */

/* Waves reach the ground that is this low, and drains straight to the sea. */
INLINE vfloat exposure_at(const drainage *d, const land *ground, size_t at)
{
    float sea_level = d->world->recipe->sea_level;
    vfloat above = vload(ground->height + at) - sea_level, table = vload(ground->water_table + at) - sea_level;
    vint reached = (above > -BEACH_M) & (above < MAX(1.5f * d->params->cliff_height, BEACH_M));
    return vwhere(reached, vsmoothstep(1.0f - table / (0.4f * d->params->cliff_height + 1)) * (1.0f - vload(ground->channel + at)));
}

bool KERNEL(coast_is_near)(const drainage *d, const land *ground)
{
    FOR_EACH_VECTOR (at, ground->area)
        if (vany((exposure_at(d, ground, at) > 0) & ((vint)vlanes() < ground->area.width - (int)(at - row_))))
            return true;
    return false;
}

/* Waves cut a slope back to some height, and leave a cliff over a platform. Where they do not, they
 * spread a beach. */
void KERNEL(coast_wear)(const drainage *d, const float *rockiness, const float *steepness, const land *out)
{
    float sea_level = d->world->recipe->sea_level;
    FOR_EACH_VECTOR (at, out->area) {
        vfloat height = vload(out->height + at), above = height - sea_level, exposure = exposure_at(d, out, at);
        vfloat steep = vmin(vload(steepness + at) / d->mountain_slope, vall(1));
        vfloat top = d->params->cliff_height * exposure * steep * vclamp(0.45f + 0.4f * vload(rockiness + at), 0, 1.2f) + 1e-3f;
        vfloat cut = above * (1.0f - vsmoothstep((above / top - 0.88f) * 5.0f)) * 0.93f;
        vfloat berm = vmax(1.0f - vabs(above) / BEACH_M, vall(0));
        vfloat spread = above * berm * (0.6f * exposure);
        vstore(out->height + at, vselect(exposure > 0, height - vselect(above > 0, vmax(cut, spread), spread), height));
    }
}
