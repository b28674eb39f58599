#include "core/water/channels.h"

#include "core/world.h"

status channels_cut(const world *wd, work *w, const water_list *list, const land *ground,
                    float *water)
{
    double spacing_m = world_spacing(wd, ground->area.lod);
    size_t saved = scratch_save(w);
    shores near;

    DISPATCH(w->isa, channels_flood)(ground, wd->recipe->sea_level, water);
    TRY(shores_find(&near, w, ground->area, spacing_m, list, WATER_LAKE, RIM_REACH));
    if (near.edge)
        DISPATCH(w->isa, channels_hold_lakes)(ground, &near, water);
    scratch_restore(w, saved);

    TRY(shores_find(&near, w, ground->area, spacing_m, list, WATER_FLOWS, BANK_REACH));
    if (near.edge)
        DISPATCH(w->isa, channels_cut_rivers)(ground, &near, wd->recipe->sea_level, water);
    scratch_restore(w, saved);
    return STATUS_OK;
}
