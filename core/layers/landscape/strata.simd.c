#include "core/layers/landscape/strata.h"
#include "core/vector/vector.h"

#define FRAY 0.4f /* In samples. */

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

void KERNEL(strata_fray)(const strata *framed, const float *chance, float reach, const strata *out)
{
    rect area = out->area;
    size_t stride = rect_stride(framed->area);
    for (int64_t j = area.z; j < area.z + area.height; j++) {
        size_t from = rect_index(framed->area, area.x, j), to = rect_index(area, area.x, j);
        for (size_t i = 0; i < (size_t)area.width; i += LANES) {
            const float *rock = framed->bedrock + from + i;
            vfloat x = vload(rock + 1) - vload(rock - 1),
                   z = vload(rock + stride) - vload(rock - stride);
            vfloat apart = vabs(vload(rock) - vload(framed->sediment + from + i));
            vfloat fall = vmax(0.5f * vsqrt(x * x + z * z) - apart * (1 / reach), vall(0));
            vstore(out->bedrock + to + i, vload(rock) + FRAY * fall * vload(chance + to + i));
        }
    }
}
