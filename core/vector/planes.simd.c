#include "core/vector/planes.h"
#include "core/vector/vector.h"

void KERNEL(plane_add)(rect area, float *plane, const float *addend)
{
    FOR_EACH_VECTOR (at, area)
        vstore(plane + at, vload(plane + at) + vload(addend + at));
}

void KERNEL(plane_mask)(rect area, float *plane, const float *by, float from, float to)
{
    float per_unit = 1 / (to - from);
    FOR_EACH_VECTOR (at, area)
        vstore(plane + at, vload(plane + at) * vsmoothstep((vload(by + at) - from) * per_unit));
}
