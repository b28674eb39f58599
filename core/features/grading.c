#include "core/features/grading.h"

#include "core/vector/planes.h"

status grading_apply(work *w, shape_list shapes, const graded_ground *ground)
{
    size_t saved = scratch_save(w);
    grading g = {rect_grown(ground->area, 1)};
    TRY(work_spend(w, 2 * rect_size(g.frame)));
    float **sums[] = {&g.weights, &g.levels, &g.pull, &g.pad_pull};
    for (size_t k = 0; k < COUNT_OF(sums); k++)
        TRY(plane_create(w, g.frame, 0, sums[k]));
    TRY(plane_create(w, g.frame, INFINITY, &g.pad_top));

    for (size_t n = 0; n < shapes.count; n++) {
        const feature_shape *s = &shapes.items[n];
        placed_shape placed;
        TRY(shape_place(&placed, w, s, s->shoulder, g.frame, ground->spacing_m));
        DISPATCH(w->isa, grading_add)(&g, &placed);
    }
    DISPATCH(w->isa, grading_finish)(&g, ground);
    scratch_restore(w, saved);
    return STATUS_OK;
}
