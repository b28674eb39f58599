#include "core/brushes/coat.h"

#include <string.h>

status coat_of_stroke(canvas *c, const stroke_shape *shape, double strength, box samples,
                      double **cover)
{
    SCRATCH(c->work, *cover, box_size(samples));
    FOR_EACH_CELL (x, y, z, samples)
        (*cover)[box_index(samples, x, y, z)] =
            strength *
            stroke_weight(shape, stroke_distance(shape, c->world.recipe->spacing, x, y, z));
    return STATUS_OK;
}

/* Rounding down keeps the sum of the coats within one. */
status coat_lay(canvas *c, edit_target target, box samples, const double *cover, int chosen)
{
    for (int m = 0; m < (int)c->world.recipe->palette.materials.count; m++) {
        size_t saved = scratch_save(c->work);
        int32_t *coat;
        TRY(edits_read(c->world.edits, c->work, target, PAINT_CHANNEL + m, 1, samples, &coat));
        if (!coat && m != chosen)
            continue;
        if (!coat) {
            SCRATCH(c->work, coat, box_size(samples));
            memset(coat, 0, box_size(samples) * sizeof *coat);
        }
        FOR_EACH_CELL (x, y, z, samples) {
            size_t at = box_index(samples, x, y, z);
            coat[at] =
                (int32_t)(coat[at] + ((m == chosen ? PAINT_UNITS : 0) - coat[at]) * cover[at]);
        }
        TRY(draft_write(c->draft, target, PAINT_CHANNEL + m, samples, coat));
        scratch_restore(c->work, saved);
    }
    return STATUS_OK;
}
