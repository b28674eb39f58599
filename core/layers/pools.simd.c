#include "core/layers/pools.h"
#include "core/noise/noise.h"
#include "core/vector/vector.h"

/* A pool's surface is the water table, so that must be nearly level. */
#define STEEPEST_TABLE 0.012f

#define MARSH_HEIGHT_M 0.5f /* Of the ground between the pools, above them. */

void KERNEL(pools_find_room)(const pools_params *p, const land *framed, const land *ground,
                             float spacing_m, float *suitability)
{
    rect area = ground->area;
    size_t stride = rect_stride(framed->area);
    for (int64_t j = area.z; j < area.z + area.height; j++)
        for (size_t i = 0; i < (size_t)area.width; i += LANES) {
            const float *table = framed->water_table + rect_index(framed->area, area.x, j) + i;
            size_t at = rect_index(area, area.x, j) + i;
            vfloat x = vload(table + 1) - vload(table - 1),
                   z = vload(table + stride) - vload(table - stride);
            vfloat tilt = vsqrt(x * x + z * z) * (0.5f / STEEPEST_TABLE / spacing_m);
            vfloat above = vload(ground->height + at) - vload(table);
            vstore(suitability + at, vsmoothstep(3.0f - 3.0f * tilt) *
                                         vsmoothstep(2.0f - 2.0f * above / p->reach) *
                                         vsmoothstep(above * 4.0f));
        }
}

/* The ground sinks to a marsh first, so that the pools in it have low banks. */
void KERNEL(pools_dig)(const pools_params *p, const float *suitability, const float *pattern,
                       const land *ground)
{
    float shore = noise_threshold(p->share);
    FOR_EACH_VECTOR (at, ground->area) {
        vfloat room = vload(suitability + at), height = vload(ground->height + at);
        vfloat wetness = vload(pattern + at) - shore;
        vfloat marsh = vload(ground->water_table + at) -
                       wetness / (1.0f + vabs(wetness)) *
                           vselect(wetness > 0, vall(p->depth), vall(MARSH_HEIGHT_M));
        vstore(ground->height + at, height - vmax(height - marsh, vall(0)) * room);
        if (ground->pools)
            vstore(ground->pools + at, vload(ground->pools + at) + room);
    }
}
