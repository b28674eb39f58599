#include "core/vector/upsample.h"

status plane_upsample(work *w, upsampling how, const float *coarse, rect area, float *fine)
{
    size_t mark = scratch_mark(w);
    float *rows;
    SCRATCH(w, rows, 2 * rect_size(upsample_source(area)));
    DISPATCH(w->isa, upsample)(how, coarse, rows, area, fine);
    scratch_release(w, mark);
    return STATUS_OK;
}
