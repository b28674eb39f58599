#include "core/surface/ground.h"

status ground_fill(const world *wd, work *w, rect area, land *out)
{
    const recipe *r = wd->recipe;
    *out = (land){.area = area};
    SCRATCH(w, out->height, rect_size(area));

    TRY(stack_fill((layer_stack){wd, r->layers.count}, w, out));
    if (r->layer_bounds.min < r->range.min || r->layer_bounds.max > r->range.max)
        DISPATCH(w->isa, ground_ease)(area, out->height, r->layer_bounds, r->range);
    return STATUS_OK;
}
