#include "core/surface/packs.h"

status surface_pack_weights(work *w, surface *s)
{
    int count = packs_for(s->material_count);
    for (int k = 0; k < count; k++)
        SCRATCH(w, s->packed_weights[k], rect_size(s->area));
    DISPATCH(w->isa, pack_shares)(material_shares(s), 0, s->packed_weights, count);
    return STATUS_OK;
}
