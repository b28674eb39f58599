/* core/vector/upsample.h: a plane at the next finer lod. */
#pragma once
#include "core/base/work.h"

typedef enum {
    UPSAMPLE_LINEAR, /* Stays between its samples. */

    /* The four-point scheme (Dyn, Levin and Gregory 1987), kept from digging a moat below a
     * slope. */
    UPSAMPLE_CUBIC,

    /* The same scheme as it is, which leaves no crease along the rows and columns. */
    UPSAMPLE_SMOOTH,
} upsampling;

/* The samples that the next coarser lod must supply. */
static inline rect upsample_source(rect fine)
{
    return rect_grown(rect_at_lod(fine, fine.lod + 1), 1);
}

/* `coarse` is a plane over upsample_source(area). */
status plane_upsample(work *w, upsampling how, const float *coarse, rect area, float *fine);

/* `rows` has room for four of the source's rows, at twice its stride. */
DECLARE_KERNEL(void, upsample, upsampling how, const float *coarse, float *rows, rect area,
               float *fine);

typedef status plane_filler(const void *context, work *w, rect area, float *out);

/* Allocates a plane in scratch, which is filled at `lod` and interpolated, if that is coarser than
 * the area's own. *out may be NULL if it would be 0 all over. */
status plane_from_coarse(work *w, upsampling how, plane_filler *fill, const void *context, int lod,
                         rect area, float **out);
