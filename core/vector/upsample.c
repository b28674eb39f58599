#include "core/vector/upsample.h"

status plane_upsample(work *w, upsampling how, const float *coarse, rect area, float *fine)
{
    size_t saved = scratch_save(w);
    float *rows;
    SCRATCH(w, rows, 2 * rect_size(upsample_source(area)));
    DISPATCH(w->isa, upsample)(how, coarse, rows, area, fine);
    scratch_restore(w, saved);
    return STATUS_OK;
}
