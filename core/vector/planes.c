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

status plane_create(work *w, rect area, float value, float **out)
{
    SCRATCH(w, *out, rect_size(area));
    plane_set(area, *out, value);
    return STATUS_OK;
}

void plane_copy(rect to_area, float *to, rect from_area, const float *from)
{
    rect both = rect_common(to_area, from_area);
    for (int64_t j = both.z; j < both.z + both.height && both.width; j++)
        memcpy(to + rect_index(to_area, both.x, j), from + rect_index(from_area, both.x, j),
               (size_t)both.width * sizeof *to);
}

status plane_crop(work *w, rect whole, rect part, float **plane)
{
    const float *from = *plane;
    SCRATCH(w, *plane, rect_size(part));
    plane_copy(part, *plane, whole, from);
    return STATUS_OK;
}
