#include "core/vector/upsample.h"

status plane_upsample(work *w, upsampling how, const float *coarse, rect area, float *fine)
{
    size_t saved = scratch_save(w);
    float *rows;
    SCRATCH(w, rows, 4 * 2 * rect_stride(upsample_source(area)));
    DISPATCH(w->isa, upsample)(how, coarse, rows, area, fine);
    scratch_restore(w, saved);
    return STATUS_OK;
}

static bool is_zero(rect area, const float *plane)
{
    for (int j = 0; j < area.height; j++, plane += rect_stride(area))
        for (int i = 0; i < area.width; i++)
            if (plane[i] != 0)
                return false;
    return true;
}

status plane_from_coarse(work *w, upsampling how, plane_filler *fill, const void *context, int lod,
                         rect area, float **out)
{
    SCRATCH(w, *out, rect_size(area));
    size_t saved = scratch_save(w);
    if (area.lod < lod) {
        float *coarse;
        TRY(plane_from_coarse(w, how, fill, context, lod, upsample_source(area), &coarse));
        if (coarse)
            TRY(plane_upsample(w, how, coarse, area, *out));
        else
            *out = NULL;
    } else {
        TRY(fill(context, w, area, *out));
        *out = is_zero(area, *out) ? NULL : *out;
    }
    scratch_restore(w, saved);
    return STATUS_OK;
}
