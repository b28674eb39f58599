#include "core/layers/drainage/continents.h"
#include "core/noise/noise.h"
#include "core/vector/vector.h"

void KERNEL(continents_shape)(const drainage *d, rect area, float *inland, float *steepness,
                              const float *crests)
{
    const drainage_params *p = d->params;
    float coast = noise_threshold(p->land), foothills = noise_threshold(p->mountains);

    FOR_EACH_VECTOR (at, area) {
        vfloat above_coast = vmin(vload(inland + at) - coast, vall(4));
        vstore(inland + at, above_coast * (p->continent_size / 5));

        /* Ranges are long, as they follow the lines where one noise crosses zero. */
        vfloat crest = 1.32f - 1.66f * vabs(vload(crests + at));
        vfloat uplift =
            vsmoothstep((0.7f * (vload(steepness + at) + crest) - foothills) * 0.8f + 0.6f);
        vfloat rolling =
            d->plain_slope * (1.0f + 0.5f * vclamp(vload(steepness + at), -1.5f, 1.5f));
        vstore(steepness + at, vlerp(rolling, vall(d->mountain_slope), uplift * uplift));
    }
}
