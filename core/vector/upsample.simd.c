#include "core/vector/upsample.h"
#include "core/vector/vector.h"

/* Halfway from `from` to `to`. */
INLINE vfloat halfway(const float *before, const float *from, const float *to, const float *after,
                      upsampling how)
{
    vfloat a = vload(from), b = vload(to), outer = vload(before) + vload(after);
    vfloat middle = (a + b) * 0.5f + ((a + b) - outer) * (how == UPSAMPLE_LINEAR ? 0 : 0.0625f);
    return how == UPSAMPLE_SMOOTH ? middle : vmax(middle, vmin(a, b));
}

void KERNEL(upsample)(upsampling how, const float *coarse, float *rows, rect area, float *fine)
{
    rect source = upsample_source(area);
    size_t source_stride = rect_stride(source), row_stride = 2 * source_stride, widened = 0;

    for (int64_t z = area.z; z < area.z + area.height; z++) {
        /* Each row is widened just before it is needed, while it stays in the nearest cache. */
        size_t j = (size_t)((z >> 1) - source.z);
        for (; widened <= j + 2 * (size_t)(z & 1); widened++)
            for (size_t i = 0; i < (size_t)source.width - 3; i += LANES) {
                const float *p = coarse + widened * source_stride + i + 1;
                vstore_interleaved(rows + widened % 4 * row_stride + 2 * i, vload(p),
                                   halfway(p - 1, p, p + 1, p + 2, how));
            }

        const float *around[4];
        for (size_t k = 0; k < 4; k++)
            around[k] = rows + (j + 3 + k) % 4 * row_stride + (area.x & 1);
        float *out = fine + rect_index(area, area.x, z);
        for (size_t i = 0; i < (size_t)area.width; i += LANES)
            vstore(out + i,
                   z & 1 ? halfway(around[0] + i, around[1] + i, around[2] + i, around[3] + i, how)
                         : vload(around[1] + i));
    }
}
