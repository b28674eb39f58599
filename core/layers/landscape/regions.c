#include "core/layers/landscape/regions.h"

#include "core/layers/landscape/painting.h"
#include "core/noise/noise.h"

status regions_fill(const drainage *d, work *w, rect area, regions *out)
{
    const drainage_params *p = d->params;
    noise continents = noise_pattern(p->continent_size, 6, 0.55f);
    noise massifs = noise_pattern(0.7f * p->range_size, 4, 0.55f);
    noise ranges = noise_pattern(2.3f * p->range_size, 3, 0.3f);
    noise glaciers = noise_pattern(0.8f * p->range_size, 3, 0.5f);
    noise_domain domain = {d->seed, d->world->recipe->spacing, .area = area};

    *out = (regions){area};
    TRY(noise_plane(&continents, domain, SEED_CONTINENTS, w, &out->inland));
    TRY(noise_plane(&massifs, domain, SEED_MASSIFS, w, &out->steepness));
    TRY(noise_plane(&ranges, domain, SEED_RANGES, w, &out->grain));
    TRY(noise_plane(&glaciers, domain, SEED_GLACIERS, w, &out->ice));
    if (landscape_of(d)->land_index >= 0 && area.lod >= d->trunk_lod)
        TRY(painting_smoothed(d, w, landscape_of(d)->land_index, 0, area, &out->painted_land));
    if (landscape_of(d)->mountain_index >= 0) {
        TRY(painting_smoothed(d, w, landscape_of(d)->mountain_index, d->trunk_lod, area,
                              &out->painted_mountains));
        TRY(painting_smoothed(d, w, landscape_of(d)->mountain_index, d->trunk_lod + 2, area,
                              &out->foothills));
    }
    DISPATCH(w->isa, regions_shape)(d, out);
    return STATUS_OK;
}
