#include "core/layers/landscape/regions.h"
#include "core/noise/noise.h"
#include "core/vector/vector.h"

void KERNEL(regions_shape)(const drainage *d, const regions *r)
{
    const drainage_params *p = d->params;
    float coast = noise_threshold(p->land), foothills = noise_threshold(p->mountains);
    float glaciers = landscape_of(d)->glaciers;

    FOR_EACH_VECTOR (at, r->area) {
        vfloat above_coast = vmin(vload(r->inland + at) - coast, vall(4));
        vfloat massif = vclamp(vload(r->steepness + at), -2, 2);

        /* Ranges are long, as they follow the lines where one noise crosses zero. */
        vfloat crest = 1.32f - 1.66f * vabs(vload(r->grain + at));
        vfloat core = 0.85f * crest + 0.5f * massif - foothills;
        vfloat uplift = vsmoothstep(core * 0.6f + 0.55f);

        /* Painted ranges get foothills, and land to stand on. */
        if (r->painted_mountains) {
            vfloat painted = vclamp(vload(r->painted_mountains + at), 0, 1);
            vfloat around = vload(r->foothills + at);
            uplift = vmin(vmax(painted * 0.85f + around * 0.4f, around * 0.9f) *
                              (1.05f + 0.15f * massif),
                          vall(1));
            above_coast =
                vmax(above_coast, vlerp(above_coast, vall(0.5f), vsmoothstep(4.0f * painted)));
            vstore(r->grain + at, around);
        }
        if (r->painted_land)
            above_coast =
                (vload(r->painted_land + at) - 0.5f) * (40 * d->trunk_m / p->continent_size);
        vfloat rolling = d->plain_slope * (1.0f + 0.18f * massif);
        vfloat steep = d->mountain_slope * (1.0f + 0.1f * massif);

        vstore(r->inland + at, above_coast * (p->continent_size / 5));
        vstore(r->steepness + at, vlerp(rolling, steep, uplift));
        vstore(r->ice + at, vsmoothstep(glaciers * (1.2f + 0.6f * vload(r->ice + at))) * uplift);
    }
}
