#include "core/water/channels.h"

static status contain(work *w, const water_list *list, double spacing_m, float sea_level,
                      const channel_ground *ground, float *water)
{
    size_t saved = scratch_save(w);
    rect frame = rect_grown(ground->area, 1);
    containment c = {.sea_level = sea_level};
    TRY(shores_find(&c.rivers, w, frame, spacing_m, list, WATER_FLOWS, BANK_REACH));
    TRY(shores_find(&c.lakes, w, frame, spacing_m, list, WATER_LAKE, CONTAINED_RIM_REACH));

    if (c.rivers.edge || c.lakes.edge) {
        SCRATCH(w, c.brim, rect_size(frame));
        DISPATCH(w->isa, channels_find_brim)(&c);
        DISPATCH(w->isa, channels_contain)(ground, &c, water);
    } else {
        DISPATCH(w->isa, channels_flood)(ground, sea_level, water);
    }
    scratch_restore(w, saved);
    return STATUS_OK;
}

status channels_cut(work *w, const water_list *list, double spacing_m, float sea_level,
                    const channel_ground *ground, float *water)
{
    if (list->is_contained)
        return contain(w, list, spacing_m, sea_level, ground, water);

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
