#include "core/layers/pools.h"
#include "core/noise/noise.h"
#include "core/vector/vector.h"

/* A pool's surface is the water table, so that must be nearly level. */
#define STEEPEST_TABLE 0.03f

#define MARSH_HEIGHT_M 0.9f /* Of the ground between the pools, above them. */

/* Ground that lies further than this under the table is left alone. */
#define MOST_OVERHANG_M 0.25f

void KERNEL(pools_find_level)(rect area, const float *table, float spacing_m, float *out)
{
    size_t stride = rect_stride(rect_grown(area, 1));
    for (size_t j = 0; j < (size_t)area.height; j++)
        for (size_t i = 0; i < (size_t)area.width; i += LANES) {
            const float *t = table + (j + 1) * stride + i + 1;
            vfloat x = vload(t + 1) - vload(t - 1), z = vload(t + stride) - vload(t - stride);
            vfloat tilt = vsqrt(x * x + z * z) * (0.5f / STEEPEST_TABLE / spacing_m);
            vstore(out + j * rect_stride(area) + i, vsmoothstep(1.5f - 1.5f * tilt));
        }
}

/* The ground sinks to a marsh first, so that the pools in it have low banks. */
void KERNEL(pools_dig)(const pools_params *p, const float *allowed, const float *pattern,
                       const land *ground)
{
    float shore = noise_threshold(p->share);
    FOR_EACH_VECTOR (at, ground->area) {
        vfloat height = vload(ground->height + at), table = vload(ground->water_table + at);
        vfloat room = vload(allowed + at) * vsmoothstep(2.0f - (height - table) * (2 / p->reach)) *
                      vsmoothstep(1.0f + (height - table) * (1 / MOST_OVERHANG_M));
        vfloat wetness = vload(pattern + at) - shore;
        vfloat marsh = table - wetness / (1.0f + vabs(wetness)) *
                                   vselect(wetness > 0, vall(p->depth), vall(MARSH_HEIGHT_M));
        vstore(ground->height + at, vlerp(height, marsh, room));
        if (ground->pools)
            vstore(ground->pools + at, vload(ground->pools + at) + room);
    }
}
