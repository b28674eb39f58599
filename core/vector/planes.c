#include "core/vector/planes.h"

#include <string.h>

void plane_set(rect area, float *plane, float value)
{
    size_t stride = rect_stride(area);
    for (size_t i = 0; i < stride; i++)
        plane[i] = value;
    for (size_t j = 1; j < (size_t)area.height; j++)
        memcpy(plane + j * stride, plane, stride * sizeof *plane);
}

void plane_copy(rect to_area, float *to, rect from_area, const float *from)
{
    int64_t west = MAX(to_area.x, from_area.x), north = MAX(to_area.z, from_area.z);
    int64_t east = MIN(to_area.x + to_area.width, from_area.x + from_area.width);
    int64_t south = MIN(to_area.z + to_area.height, from_area.z + from_area.height);

    for (int64_t j = north; j < south && west < east; j++)
        memcpy(to + rect_index(to_area, west, j), from + rect_index(from_area, west, j),
               (size_t)(east - west) * sizeof *to);
}
