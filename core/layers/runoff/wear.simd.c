#include "core/layers/runoff/wear.h"
#include "core/layers/runoff/wear_vectors.h"

#define HALF_FLOW 24.0f /* In samples: what a zone sees as a flow of 1/2. */

void KERNEL(wear_apply)(const wear *worn, float limit_m, const land *ground)
{
    float *height = ground->height;
    const float *change = worn->change, *table = ground->water_table;
    FOR_EACH_VECTOR (at, ground->area) {
        vfloat h = vload(height + at);
        vstore(height + at,
               h + wear_limited(vload(change + at), h - vload(table + at), limit_m, 1));
    }
}

void KERNEL(wear_describe)(const wear *worn, const land *ground)
{
    FOR_EACH_VECTOR (at, ground->area) {
        vfloat gathered = vmax(vload(worn->flow + at) - 1.0f, vall(0));
        vfloat flow = gathered / (gathered + HALF_FLOW);
        vstore(ground->flow + at, flow);
        vstore(ground->gullies + at, 2.0f * vsqrt(flow) - 1.0f);
        vstore(ground->deposits + at, vclamp(0.5f - 0.25f * vload(worn->exposure + at), 0, 1));
    }
}
