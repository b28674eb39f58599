/* core/surface/traits.simd.c: normals and climate, from heights. */
#include "core/surface/stages.h"
#include "core/vector/vector.h"

void KERNEL(surface_normals)(const surface *s, const float *framed, float spacing_m)
{
    size_t stride = rect_stride(s->area), frame_stride = rect_stride(rect_grown(s->area, 1));
    float run = 2 * spacing_m;

    for (size_t j = 0; j < (size_t)s->area.height; j++) {
        const float *centre = framed + (j + 1) * frame_stride + 1;
        for (size_t i = 0, at = j * stride; i < (size_t)s->area.width; i += LANES, at += LANES) {
            vfloat x = vload(centre + i - 1) - vload(centre + i + 1);
            vfloat z = vload(centre + i - frame_stride) - vload(centre + i + frame_stride);
            vfloat scale = 1.0f / vsqrt(x * x + z * z + run * run);
            vstore(s->normal[0] + at, x * scale);
            vstore(s->normal[1] + at, run * scale);
            vstore(s->normal[2] + at, z * scale);
        }
    }
}

/* The arc cosine of 0..1, to 0.02 degrees (Abramowitz and Stegun, 4.4.45). */
INLINE vfloat degrees_from_cosine(vfloat c)
{
    return vsqrt(vmax(1.0f - c, vall(0))) *
           (89.9961f + c * (-12.1533f + c * (4.25484f - 1.07311f * c)));
}

void KERNEL(surface_traits)(const surface *s, const climate *c, float sea_level)
{
    float *const *traits = s->traits;
    float per_damp_m = 1 / c->damp_height;

    FOR_EACH_VECTOR (at, s->area) {
        vfloat height = vload(s->height + at);
        vfloat above_water = height - vload(traits[TRAIT_ABOVE_WATER] + at);
        vfloat temperature = c->temperature +
                             vload(traits[TRAIT_TEMPERATURE] + at) * c->temperature_swing -
                             vmax(height - sea_level, vall(0)) * (c->cooling / 1000);
        vfloat rain = c->moisture + vload(traits[TRAIT_MOISTURE] + at) * c->moisture_swing;
        for (size_t k = 0; k < c->maps.count; k++) {
            const climate_map *m = &c->maps.items[k];
            vfloat painted = vload(traits[TRAIT_FIRST_MAP + m->index] + at);
            temperature += painted * m->temperature;
            rain += painted * m->moisture;
        }
        rain = vclamp(rain, 0, 1);
        if (traits[TRAIT_RAIN])
            vstore(traits[TRAIT_RAIN] + at, rain);
        vfloat damp = vsmoothstep(1.0f - above_water * per_damp_m);

        vstore(traits[TRAIT_ABOVE_WATER] + at, above_water);
        vstore(traits[TRAIT_SLOPE] + at, degrees_from_cosine(vload(s->normal[1] + at)));
        vstore(traits[TRAIT_TEMPERATURE] + at, temperature);
        vstore(traits[TRAIT_MOISTURE] + at, rain + (1.0f - rain) * damp);
    }
}
