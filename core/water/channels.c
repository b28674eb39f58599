#include "core/water/channels.h"

status channels_cut(work *w, const water_list *list, double spacing_m, float sea_level,
                    const channel_ground *ground, float *water)
{
    size_t saved = scratch_save(w);
    shores near;

    DISPATCH(w->isa, channels_flood)(ground, sea_level, water);
    TRY(shores_find(&near, w, ground->area, spacing_m, list, WATER_LAKE, RIM_REACH));
    if (near.edge)
        DISPATCH(w->isa, channels_hold_lakes)(ground, &near, water);
    scratch_restore(w, saved);

    TRY(shores_find(&near, w, ground->area, spacing_m, list, WATER_FLOWS, BANK_REACH));
    if (near.edge)
        DISPATCH(w->isa, channels_cut_rivers)(ground, &near, sea_level, water);
    scratch_restore(w, saved);
    return STATUS_OK;
}
