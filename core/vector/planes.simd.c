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

void KERNEL(plane_measure)(rect area, const float *plane, interval *found)
{
    vfloat low = vall(found->min), high = vall(found->max);
    int whole = area.width / LANES * LANES;
    for (const float *row = plane; row < plane + rect_size(area); row += rect_stride(area)) {
        for (int i = 0; i < area.width; i += i < whole ? LANES : 1) {
            vfloat values = i < whole ? vload(row + i) : vall(row[i]);
            low = vmin(low, values);
            high = vmax(high, values);
        }
    }
    *found = (interval){vleast(low), -vleast(-high)};
}
