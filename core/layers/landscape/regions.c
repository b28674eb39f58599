#include "core/layers/landscape/regions.h"

#include "core/noise/noise.h"
#include "core/vector/planes.h"
#include "core/vector/upsample.h"

static status fill_mountain_map(const void *context, work *w, rect area, float *out)
{
    const drainage *d = context;
    const recipe *r = d->world->recipe;
    float *painted;
    TRY(painted_map_sample(&r->maps.items[landscape_of(d)->mountain_index], r->spacing, w, area,
                           &painted));
    plane_copy(area, out, area, painted);
    return STATUS_OK;
}

/* The mountain map, with no more detail than `lod` holds. */
static status smoothed_mountains(const drainage *d, work *w, int lod, rect area, float **out)
{
    TRY(plane_from_coarse(w, UPSAMPLE_CUBIC, fill_mountain_map, d, lod, area, out));
    return *out ? STATUS_OK : plane_create(w, area, 0, out);
}

status regions_fill(const drainage *d, work *w, rect area, regions *out)
{
    const drainage_params *p = d->params;
    const recipe *r = d->world->recipe;
    noise continents = noise_pattern(p->continent_size, 6, 0.55f);
    noise massifs = noise_pattern(0.7f * p->range_size, 4, 0.55f);
    noise ranges = noise_pattern(2.3f * p->range_size, 3, 0.3f);
    noise glaciers = noise_pattern(0.8f * p->range_size, 3, 0.5f);
    noise_domain domain = {d->seed, r->spacing, .area = area};

    *out = (regions){area};
    TRY(noise_plane(&continents, domain, SEED_CONTINENTS, w, &out->inland));
    TRY(noise_plane(&massifs, domain, SEED_MASSIFS, w, &out->steepness));
    TRY(noise_plane(&ranges, domain, SEED_RANGES, w, &out->grain));
    TRY(noise_plane(&glaciers, domain, SEED_GLACIERS, w, &out->ice));
    if (landscape_of(d)->land_index >= 0 && area.lod >= d->trunk_lod)
        TRY(painted_map_sample(&r->maps.items[landscape_of(d)->land_index], r->spacing, w, area,
                               &out->painted_land));
    if (landscape_of(d)->mountain_index >= 0) {
        TRY(smoothed_mountains(d, w, d->trunk_lod, area, &out->painted_mountains));
        TRY(smoothed_mountains(d, w, d->trunk_lod + 2, area, &out->foothills));
    }
    DISPATCH(w->isa, regions_shape)(d, out);
    return STATUS_OK;
}
