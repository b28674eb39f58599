#include "core/layers/landscape/ground.h"
#include "core/vector/vector.h"

void KERNEL(ground_follow)(const shores *rivers, const float *lifts, const land *out)
{
    FOR_EACH_VECTOR (at, out->area) {
        vfloat weights = vload(rivers->weights + at);
        vint near = weights > 0;
        vfloat pull = vwhere(near, vsmoothstep(vload(rivers->nearness + at)));
        vfloat level = vwhere(near, vload(rivers->level + at) / weights), lift = vwhere(near, vload(lifts + at) / weights);
        vstore(out->height + at, vload(out->height + at) + lift * pull);
        vstore(out->water_table + at, vlerp(vload(out->water_table + at), level, pull));
        vstore(out->channel + at, pull);
    }
}
