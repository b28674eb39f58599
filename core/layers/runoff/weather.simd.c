#include "core/layers/runoff/weather.h"
#include "core/layers/runoff/wear_vectors.h"

#define MOST_BEND 0.05f /* In spacings. */
#define CRAGS 0.14f
#define SHARPENING 0.6f
#define PATCHES 0.4f

void KERNEL(weather_once)(const weather_step *step, const wear *out)
{
    const weather_step s = *step;
    const wear after = *out;
    rect frame = s.before.area;
    size_t stride = rect_stride(frame);
    const float *change = s.spare ? s.spare : s.before.change;
    float crags_m = CRAGS * s.roughness * s.spacing_m, most_bulge_m = s.spacing_m / 4;
    if (s.spare)
        FOR_EACH_INNER (at, frame, 1)
            vstore(s.spare + at,
                   bent(s.before.change, stride, at, s.shifts, MOST_BEND * s.spacing_m));

    for (int j = 0; j < after.area.height; j++) {
        vuint row = row_key(after.area, j, s.seed);
        size_t from = rect_index(frame, after.area.x, after.area.z + j);
        size_t to = (size_t)j * rect_stride(after.area);
        for (size_t i = 0; i < (size_t)after.area.width; i += LANES) {
            const float *p = change + from + i;
            vuint hash = vhash(row + (uint32_t)i);
            vfloat exposure = vload(s.before.exposure + from + i);
            vfloat around = (vload(p - 1) + vload(p + 1)) + (vload(p - stride) + vload(p + stride));
            vfloat bulge = vclamp(vload(p) - around * 0.25f, -most_bulge_m, most_bulge_m);
            vfloat broken = vhash_centered(hash) * crags_m + bulge * SHARPENING;
            vstore(after.change + to + i, vload(p) + broken * ruggedness(exposure));
            vstore(after.exposure + to + i, exposure + vhash_centered(hash << 16) * PATCHES);
        }
    }
}
