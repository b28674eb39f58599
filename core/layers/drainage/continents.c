#include "core/layers/drainage/continents.h"

#include "core/noise/noise.h"

status continents_fill(const drainage *d, work *w, rect area, float **inland, float **steepness)
{
    const drainage_params *p = d->params;
    noise continents = noise_pattern(p->continent_size, 6, 0.55f);
    noise massifs = noise_pattern(p->range_size, 4, 0.5f);
    noise ranges = noise_pattern(1.6f * p->range_size, 3, 0.4f);
    noise_domain domain = {d->seed, d->world->recipe->spacing, .area = area};
    float *crests;

    TRY(noise_plane(&continents, domain, 0, w, inland));
    TRY(noise_plane(&massifs, domain, 1, w, steepness));
    TRY(noise_plane(&ranges, domain, 2, w, &crests));
    DISPATCH(w->isa, continents_shape)(d, area, *inland, *steepness, crests);
    return STATUS_OK;
}
