#include "core/layers/drainage/lattice.h"

status lattice_create(lattice *out, const drainage *d, work *w, rect area)
{
    *out = (lattice){area, .cell_m = cell_size(d, area.lod),
                     .exact_cell_m = world_spacing(d->world, d->trunk_lod - area.lod)};
    for (int odd = 0; odd < 2; odd++)
        FOR_EACH_DIRECTION (direction) {
            spot to = spot_step(spot_at(0, odd), direction);
            out->steps[odd][direction] =
                (ptrdiff_t)((to.row - odd) * (int64_t)rect_stride(area) + (to.u >> 1));
        }
    SCRATCH(w, out->nodes, rect_size(area));
    return STATUS_OK;
}
