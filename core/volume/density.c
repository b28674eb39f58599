#include "core/volume/density.h"

#include "core/base/hash.h"
#include "core/noise/noise.h"
#include "core/vector/planes.h"

/* Noise between -1 and 1. */
static status unit_noise(const world *wd, work *w, const char *purpose, float wavelength,
                         float squash, box samples, float **out)
{
    noise n = {wavelength, 1, 3, 0.45f, 2};
    n.amplitude = 1 / noise_reach(&n);
    SCRATCH(w, *out, box_size(samples));
    return noise_fill_box(&n, hash_text(wd->seed, purpose), wd->recipe->spacing, squash, samples, w,
                          *out);
}

static status density_of_features(const terrain_columns *c, work *w, box samples, float **out)
{
    const world *wd = c->world;
    const volume_features *features = &wd->recipe->volume;
    size_t layer = rect_size(samples.area);
    TRY(work_spend(w, 2 * box_size(samples)));
    SCRATCH(w, *out, box_size(samples));

    size_t mark = scratch_mark(w);
    float *ledges = NULL, *bumps = NULL;
    bool near = columns_have_features(c, samples.area);
    if (near && c->overhang)
        TRY(unit_noise(wd, w, "overhangs", features->overhangs->size, 2, samples, &ledges));
    if (near && c->cave_levels)
        TRY(unit_noise(wd, w, "cave walls", 1.3f * features->caves->width, 1.5f, samples, &bumps));

    for (size_t k = 0; k < (size_t)samples.layers; k++) {
        float y_m = (float)((double)(samples.y + (int64_t)k) * world_spacing(wd, samples.area.lod));
        DISPATCH(w->isa, density_layer)
        (c, y_m, ledges ? ledges + k * layer : NULL, bumps ? bumps + k * layer : NULL,
         *out + k * layer);
    }
    scratch_release(w, mark);
    return STATUS_OK;
}

status density_unedited(const world *wd, work *w, box samples, float **out)
{
    terrain_columns columns;
    TRY(columns_survey(wd, w, samples.area, &columns));
    return density_of_features(&columns, w, samples, out);
}

status density_fill(const terrain_columns *c, work *w, box samples, float **out)
{
    TRY(density_of_features(c, w, samples, out));
    size_t mark = scratch_mark(w);
    int32_t *edits;
    TRY(edits_read(c->world->edits, w, TARGET_VOLUME, SHAPE_CHANNEL, 1, samples, &edits));
    if (edits)
        DISPATCH(w->isa, add_fixed_point)(*out, edits, 1.0f / EDIT_UNITS, box_size(samples));
    scratch_release(w, mark);
    return STATUS_OK;
}
