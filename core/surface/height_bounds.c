#include "core/surface/height_bounds.h"

#include "core/edits/edits.h"
#include "core/vector/planes.h"

/* In spacings. What a lod leaves out is narrower than that, and land is seldom higher than wide. */
#define USUAL_MARGIN 3

#define BORDER 2 /* Samples. A finer lod may move a cliff by one. */

#define PROBES 3
#define PROBE_SIDE 48
#define PROBE_DISTANCE 37501 /* Any far one would do. */
#define PROBE_SAFETY 2

/* A recipe may have spires, which a coarse lod leaves out. This measures how far lod 0 strays from
 * the coarse one. It does so at a few fixed places, so that the margin is the same for all areas of
 * a lod. */
static status widen_for_spires(coarse_heights *s, work *w)
{
    const world natural = world_natural(s->world);
    int lod = s->area.lod;
    for (int64_t k = 0; k < PROBES; k++) {
        rect probe = {0, k * PROBE_DISTANCE, 0, PROBE_SIDE, PROBE_SIDE};
        rect around = rect_grown(rect_blocks(probe, 1 << lod), 1);
        surface fine, coarse;
        interval found = {INFINITY, -INFINITY}, shown = found;
        around.lod = lod;
        TRY(surface_fill(&natural, w, probe, SURFACE_HEIGHT, &fine));
        TRY(surface_fill(&natural, w, around, SURFACE_HEIGHT, &coarse));
        DISPATCH(w->isa, plane_measure)(probe, fine.height, &found);
        DISPATCH(w->isa, plane_measure)(around, coarse.height, &shown);
        s->margin_m =
            MAX(s->margin_m, PROBE_SAFETY * MAX(found.max - shown.max, shown.min - found.min));
    }
    return STATUS_OK;
}

status coarse_heights_fill(coarse_heights *out, const world *wd, work *w, rect area)
{
    interval range = wd->recipe->range;
    *out = (coarse_heights){wd, rect_grown(area, BORDER),
                            .margin_m = USUAL_MARGIN * (float)world_spacing(wd, area.lod)};
    if (out->margin_m >= range.max - range.min)
        return STATUS_OK;

    surface ground;
    int32_t *edits;
    TRY(widen_for_spires(out, w));
    TRY(surface_fill(wd, w, out->area, SURFACE_HEIGHT, &ground));
    TRY(edits_read(wd->edits, w, TARGET_SURFACE, SHAPE_CHANNEL, 1, box_of(out->area), &edits));
    out->heights = ground.height;
    out->edits = edits;
    return STATUS_OK;
}

interval coarse_heights_bounds(const coarse_heights *s, rect part, float *steepest_m)
{
    interval range = s->world->recipe->range, found = {INFINITY, -INFINITY};
    float steepest = 0;
    *steepest_m = INFINITY;
    if (!s->heights)
        return range;
    part = rect_grown(part, BORDER);
    part.width--, part.height--;

    FOR_EACH_CELL (x, y, z, box_of(part)) {
        size_t at = rect_index(s->area, x, z);
        if (s->edits && s->edits[at])
            return range; /* A stroke can raise a tower. */
        float here = s->heights[at];
        found = (interval){MIN(found.min, here), MAX(found.max, here)};
        steepest = MAX(steepest, fabsf(s->heights[at + 1] - here));
        steepest = MAX(steepest, fabsf(s->heights[at + rect_stride(s->area)] - here));
    }
    *steepest_m = steepest;
    return (interval){MAX(range.min, found.min - s->margin_m),
                      MIN(range.max, found.max + s->margin_m)};
}
