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

void KERNEL(add_fixed_point)(float *values, const int32_t *units, float scale, size_t count)
{
    for (size_t at = 0; at < count; at += LANES)
        vstore(values + at, vload(values + at) +
                                vto_float((vint)vload_uint((const uint32_t *)units + at)) * scale);
}
