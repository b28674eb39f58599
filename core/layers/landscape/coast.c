#include "core/layers/landscape/coast.h"

#include "core/layers/landscape/regions.h"
#include "core/noise/noise.h"

status coast_shape(const drainage *d, work *w, const land *out)
{
    if (!DISPATCH(w->isa, coast_is_near)(d, out))
        return STATUS_OK;
    noise headlands = noise_pattern(d->trunk_m / 2, 6, 0.6f);
    noise_domain domain = {d->seed, d->world->recipe->spacing, .area = out->area};
    regions r;
    float *rockiness;
    TRY(regions_fill(d, w, out->area, &r));
    TRY(noise_plane(&headlands, domain, 22, w, &rockiness));
    DISPATCH(w->isa, coast_wear)(d, rockiness, r.steepness, out);
    return STATUS_OK;
}
