#include "core/products/formats/raster.h"
#include "core/vector/vector.h"

typedef VECTOR_OF(uint16_t, LANES) vshort;

INLINE void quantize(const surface *s, interval range, bool big_endian, uint16_t *out)
{
    const float *height = s->height;
    float per_m = 1 / (range.max - range.min);

    FOR_EACH_VECTOR (at, s->area) {
        vuint level = vquantize((vload(height + at) - range.min) * per_m, 65535);
        vshort narrow = __builtin_convertvector(level, vshort);
        if (big_endian)
            narrow = narrow << 8 | narrow >> 8;
        memcpy(out + at, &narrow, sizeof narrow);
    }
}

/* Each order gets a loop of its own, with no branch in it. */
void KERNEL(raster_quantize)(const surface *s, interval range, bool big_endian, uint16_t *out)
{
    if (big_endian)
        quantize(s, range, true, out);
    else
        quantize(s, range, false, out);
}

void KERNEL(raster_count_steps)(const surface *s, png_scale scale, uint16_t *out)
{
    const float *height = s->height;
    float per_m = (float)(1 / scale.step);
    FOR_EACH_VECTOR (at, s->area) {
        vuint level = (vuint)vfloor(vload(height + at) * per_m + 0.5f) - (uint32_t)scale.first;
        vshort narrow = __builtin_convertvector(level, vshort);
        narrow = narrow << 8 | narrow >> 8;
        memcpy(out + at, &narrow, sizeof narrow);
    }
}

void KERNEL(raster_pack_normals)(const surface *s, uint32_t *out)
{
    FOR_EACH_VECTOR (at, s->area) {
        vuint rgb = {0};
        for (int axis = 0; axis < 3; axis++)
            rgb |= vquantize(vload(s->normal[axis] + at) * 0.5f + 0.5f, 255) << 8 * axis;
        vstore_uint(out + at, rgb);
    }
}
