#include "core/volume/density.h"

#include <string.h>

#include "core/base/hash.h"
#include "core/noise/noise.h"
#include "core/vector/planes.h"
#include "core/volume/spans.h"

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

/* The layers of the box that caves may change. */
static box layers_with_caves(const terrain_columns *c, const column_spans *spans, box samples)
{
    double spacing_m = world_spacing(c->world, samples.area.lod);
    int64_t end = samples.y + samples.layers, lowest = end, past_highest = samples.y;
    for (int k = 0; k < c->cave_levels; k++) {
        interval span = spans->caves[k].felt;
        if (span.min > span.max)
            continue;
        int64_t low = floor_int(span.min / spacing_m);
        int64_t high = MIN(low + (int)((span.max - span.min) / spacing_m) + 3, end);
        low = MAX(low, samples.y);
        if (low < high)
            lowest = MIN(lowest, low), past_highest = MAX(past_highest, high);
    }
    return (box){samples.area, lowest, (int)MAX(0, past_highest - lowest)};
}

/* NULL if the field has no such layer. */
static float *layer_of(float *values, box samples, int64_t y)
{
    bool has_it = values && y >= samples.y && y < samples.y + samples.layers;
    return has_it ? values + box_index(samples, samples.area.x, y, samples.area.z) : NULL;
}

static status density_of_cavities(const terrain_columns *c, work *w, box samples, float **out)
{
    const world *wd = c->world;
    const volume_params *params = &wd->recipe->volume;
    TRY(work_spend(w, 2 * box_size(samples)));
    SCRATCH(w, *out, box_size(samples));

    size_t saved = scratch_save(w);
    float *ledges = NULL, *bumps = NULL;
    column_spans spans;
    DISPATCH(w->isa, columns_find_spans)(c, samples.area, &spans);
    box caves = layers_with_caves(c, &spans, samples);
    if (spans.has_overhangs)
        TRY(unit_noise(wd, w, "overhangs", params->overhangs->size, 2, samples, &ledges));
    if (caves.layers)
        TRY(unit_noise(wd, w, "cave walls", 1.3f * params->caves->width, 1.5f, caves, &bumps));

    for (int64_t y = samples.y; y < samples.y + samples.layers; y++) {
        float y_m = (float)((double)y * world_spacing(wd, samples.area.lod));
        DISPATCH(w->isa, density_layer)
        (c, y_m, layer_of(ledges, samples, y), layer_of(bumps, caves, y),
         layer_of(*out, samples, y));
    }
    scratch_restore(w, saved);
    return STATUS_OK;
}

status density_unedited(const world *wd, work *w, box samples, float **out)
{
    terrain_columns columns;
    TRY(columns_survey(wd, w, samples.area, &columns));
    return density_of_cavities(&columns, w, samples, out);
}

/* Leaves the edits in scratch, or NULL if there are none. */
static status add_edits(const world *wd, work *w, box samples, float *density, int32_t **edits)
{
    TRY(edits_read(wd->edits, w, TARGET_VOLUME, SHAPE_CHANNEL, 1, samples, edits));
    if (*edits)
        DISPATCH(w->isa, add_fixed_point)(density, *edits, 1.0f / EDIT_UNITS, box_size(samples));
    return STATUS_OK;
}

status density_fill(const terrain_columns *c, work *w, box samples, float **out)
{
    TRY(density_of_cavities(c, w, samples, out));
    size_t saved = scratch_save(w);
    TRY(add_edits(c->world, w, samples, *out, &(int32_t *){NULL}));
    scratch_restore(w, saved);
    return STATUS_OK;
}

status density_for_mesh(const terrain_columns *c, work *w, box samples, mesh_field *out)
{
    float *density;
    int32_t *edits;
    TRY(density_of_cavities(c, w, samples, &density));
    TRY(add_edits(c->world, w, samples, density, &edits));
    *out = (mesh_field){samples, density, density, edits};
    if (!edits && !c->overhang && !c->cave_levels)
        return STATUS_OK;

    size_t layer = rect_size(samples.area), top = box_size(samples) - layer;
    SCRATCH(w, out->blunted, box_size(samples));
    memcpy(out->blunted, density, layer * sizeof *density);
    memcpy(out->blunted + top, density + top, layer * sizeof *density);
    for (int k = 1; k + 1 < samples.layers; k++)
        DISPATCH(w->isa, density_blunt)(c, out, k);
    return STATUS_OK;
}
