#include "core/vector/upsample.h"
#include "core/vector/vector.h"

/* Halfway from p[0] to p[step]. */
INLINE vfloat halfway(const float *p, size_t step, upsampling how)
{
    vfloat a = vload(p), b = vload(p + step), outer = vload(p - step) + vload(p + 2 * step);
    vfloat middle = (a + b) * 0.5f + ((a + b) - outer) * (how == UPSAMPLE_LINEAR ? 0 : 0.0625f);
    return how == UPSAMPLE_SMOOTH ? middle : vmax(middle, vmin(a, b));
}

void KERNEL(upsample)(upsampling how, const float *coarse, float *rows, rect area, float *fine)
{
    rect source = upsample_source(area);
    size_t source_stride = rect_stride(source), row_stride = 2 * source_stride;

    for (size_t j = 0; j < (size_t)source.height; j++)
        for (size_t i = 0; i < (size_t)source.width - 3; i += LANES) {
            const float *p = coarse + j * source_stride + i + 1;
            vstore_interleaved(rows + j * row_stride + 2 * i, vload(p), halfway(p, 1, how));
        }

    for (int64_t z = area.z; z < area.z + area.height; z++) {
        const float *row = rows + (size_t)((z >> 1) - source.z) * row_stride + (area.x & 1);
        float *out = fine + rect_index(area, area.x, z);
        for (size_t i = 0; i < (size_t)area.width; i += LANES)
            vstore(out + i, z & 1 ? halfway(row + i, row_stride, how) : vload(row + i));
    }
}
