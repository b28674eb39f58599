#include "core/layers/landscape/strata.h"
#include "core/vector/vector.h"

void KERNEL(strata_lift)(const shores *rivers, const float *lifts, const strata *out)
{
    FOR_EACH_VECTOR (at, out->area) {
        vfloat weights = vload(rivers->weights + at);
        vint near = weights > 0;
        vfloat pull = vwhere(near, vsmoothstep(vload(rivers->nearness + at)));
        vfloat level = vwhere(near, vload(rivers->level + at) / weights);
        vfloat lift = vwhere(near, vload(lifts + at) / weights) * pull;
        vstore(out->bedrock + at, vload(out->bedrock + at) + lift);
        vstore(out->sediment + at, vload(out->sediment + at) + lift);
        vstore(out->water_table + at, vlerp(vload(out->water_table + at), level, pull));
    }
}
