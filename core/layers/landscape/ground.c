#include "core/layers/landscape/ground.h"

#include "core/layers/drainage/relief.h"
#include "core/noise/noise.h"

/* For lods that are too coarse to show a valley. */
static status stand_in(const drainage *d, work *w, land out)
{
    regions r;
    TRY(regions_fill(d, w, out.area, &r));
    if (!out.water_table)
        SCRATCH(w, out.water_table, rect_size(out.area));
    DISPATCH(w->isa, relief_stand_in)(d, r.inland, r.steepness, &out);
    return STATUS_OK;
}

status landscape_ground_fill(const drainage *d, work *w, const land *out)
{
    if (level_for_lod(d, out->area.lod) < 0)
        return stand_in(d, w, *out);

    strata s;
    TRY(strata_find(d, w, out->area, &s));
    if (!DISPATCH(w->isa, ground_join)(d, &s, out))
        return STATUS_OK;

    noise headlands = noise_pattern(d->trunk_m / 2, 6, 0.6f);
    noise_domain domain = {d->seed, d->world->recipe->spacing, .area = out->area};
    regions r;
    float *rockiness;
    TRY(regions_fill(d, w, out->area, &r));
    TRY(noise_plane(&headlands, domain, SEED_HEADLANDS, w, &rockiness));
    DISPATCH(w->isa, ground_wear_coast)(d, &s, rockiness, r.steepness, out);
    return STATUS_OK;
}
