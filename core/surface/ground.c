#include "core/surface/ground.h"

#include "core/edits/edits.h"
#include "core/features/grading.h"
#include "core/features/world_features.h"
#include "core/layers/stack.h"
#include "core/vector/planes.h"
#include "core/water/channels.h"
#include "core/water/seepage.h"

/* Layers can pass their bounds by a rounding error, for which this leaves room. */
#define ROUNDING_M 1

#define FEWEST_ROWS 32 /* In a thinner band, the margins would outweigh the rows. */

#define FREEBOARD_M 0.5f /* Of a feature that takes its height from a place on water. */

static layer_stack all_layers(const world *wd)
{
    return (layer_stack){wd, wd->recipe->layers.count};
}

static void ease_into_range(const recipe *r, work *w, rect area, float *heights)
{
    interval reach = {r->layer_bounds.min - ROUNDING_M, r->layer_bounds.max + ROUNDING_M};
    if (heights && (reach.min < r->range.min || reach.max > r->range.max))
        DISPATCH(w->isa, ground_ease)(area, heights, r);
}

status ground_waters(const world *wd, work *w, rect area, water_list *out)
{
    TRY(stack_waters(all_layers(wd), w, area, out));
    ease_into_range(wd->recipe, w, water_levels_area(out), out->levels);
    return STATUS_OK;
}

/* The heights come first. */
#define LAND_PLANES(l)                                                                       \
    {                                                                                        \
        &(l).height, &(l).channel, &(l).water_table, &(l).gullies, &(l).flow, &(l).deposits, \
            &(l).pools                                                                       \
    }

static land rows_of(land whole, int first, int count)
{
    size_t skipped = (size_t)first * rect_stride(whole.area);
    float **planes[] = LAND_PLANES(whole);
    for (size_t k = 0; k < COUNT_OF(planes); k++)
        if (*planes[k])
            *planes[k] += skipped;
    whole.area.z += first;
    whole.area.height = count;
    return whole;
}

/* A layer may hold planes while those below it run, so a deep stack can run out of scratch on a
 * large area. It is then filled in halves, which changes no value. */
static status fill_layers(const world *wd, work *w, land out)
{
    size_t saved = scratch_save(w);
    int rows = out.area.height, half = rows / 2;
    status st = stack_fill(all_layers(wd), w, &out);
    if (st != STATUS_TOO_COSTLY || w->budget < 0 || half < FEWEST_ROWS)
        return st;
    scratch_restore(w, saved);
    TRY(fill_layers(wd, w, rows_of(out, 0, half)));
    return fill_layers(wd, w, rows_of(out, half, rows - half));
}

static status fill_natural(const world *wd, work *w, rect area, bool moist, land *out,
                           float **water)
{
    TRY(land_create(out, wd, w, area, moist));
    if (water && wd->recipe->has_pools)
        TRY(plane_create(w, area, 0, &out->pools));
    TRY(fill_layers(wd, w, *out));
    ease_into_range(wd->recipe, w, area, out->height);
    ease_into_range(wd->recipe, w, area, out->water_table);
    if (!water && !wd->recipe->has_rivers)
        return STATUS_OK;

    float *levels;
    SCRATCH(w, levels, rect_size(area));
    if (water)
        *water = levels;

    size_t saved = scratch_save(w);
    water_list waters;
    TRY(ground_waters(wd, w, rect_grown(area, 1), &waters));
    TRY(channels_cut(w, &waters, world_spacing(wd, area.lod), wd->recipe->sea_level,
                     &(channel_ground){area, out->height, out->water_table}, levels));
    scratch_restore(w, saved);

    if (out->pools)
        DISPATCH(w->isa, ground_fill_pools)(out, levels);

    /* Beds and banks come after the easing, and sheer relief can overshoot its layer's bounds. */
    if (wd->recipe->has_rivers)
        DISPATCH(w->isa, ground_clamp)(area, out->height, wd->recipe->range);
    return STATUS_OK;
}

status ground_level_at(const world *wd, work *w, point2 place, float *out)
{
    size_t saved = scratch_save(w);
    double per_m = 1 / wd->recipe->spacing;
    rect cell = {0, floor_int(place.x * per_m), floor_int(place.z * per_m), 2, 2};
    land ground;
    float *water;
    TRY(ground_fill(wd, w, cell, false, &ground, &water));

    float level = cell_water(cell, water, 0, 0);
    *out = ground_between(cell, ground.height, from_first_sample(place.x, per_m, cell.x),
                          from_first_sample(place.z, per_m, cell.z));
    if (level > *out)
        *out = MIN(level + FREEBOARD_M, wd->recipe->range.max);
    scratch_restore(w, saved);
    return STATUS_OK;
}

static status natural_height(const void *context, work *w, point2 place, float *out)
{
    world natural = world_natural(context);
    return ground_level_at(&natural, w, place, out);
}

level_source ground_levels(const world *wd)
{
    return (level_source){wd->recipe->fingerprint, wd->seed, natural_height, wd};
}

/* Grading needs to know the water beside each sample, so the land is filled with a margin. */
static status fill_graded(const world *wd, work *w, rect area, bool moist, shape_list shapes,
                          land *out, float **water)
{
    const recipe *r = wd->recipe;
    graded_ground graded = {area, world_spacing(wd, area.lod), r->sea_level, r->range};
    TRY(land_create(out, wd, w, area, moist));
    SCRATCH(w, graded.water, rect_size(area));
    if (water)
        *water = graded.water;
    if (water && r->has_pools)
        SCRATCH(w, out->pools, rect_size(area));

    size_t saved = scratch_save(w);
    land framed;
    float *framed_water;
    TRY(fill_natural(wd, w, rect_grown(area, 1), moist, &framed, &framed_water));
    float **to[] = LAND_PLANES(*out), **from[] = LAND_PLANES(framed);
    for (size_t k = 1; k < COUNT_OF(to); k++)
        if (*to[k])
            plane_copy(area, *to[k], framed.area, *from[k]);

    graded.height_before = framed.height, graded.water_before = framed_water;
    graded.pools = framed.pools, graded.height = out->height;
    TRY(grading_apply(w, shapes, &graded));
    scratch_restore(w, saved);
    return STATUS_OK;
}

static status fill_unedited(const world *wd, work *w, rect area, bool moist, land *out,
                            float **water)
{
    level_source levels = ground_levels(wd);
    shape_list shapes;
    TRY(features_near(wd, w, rect_grown(area, 1), 0, &levels, &shapes));
    return shapes.count ? fill_graded(wd, w, area, moist, shapes, out, water)
                        : fill_natural(wd, w, area, moist, out, water);
}

/* Gives dry ground that has been dug the level of the water beside it. */
static status seep_into_dug(const world *wd, work *w, const land *ground, const int32_t *edits,
                            float *water)
{
    dug_ground dug = {ground->area, world_spacing(wd, ground->area.lod), ground->height, edits};
    rect pits = seepage_pits(&dug);
    if (!pits.width)
        return STATUS_OK;
    water_list waters;
    TRY(ground_waters(wd, w, rect_grown(pits, seepage_margin(dug.spacing_m)), &waters));
    TRY(seepage_fill(w, &waters, &dug, pits, water));
    if (ground->pools)
        DISPATCH(w->isa, ground_seep_from_pools)(ground, edits, water);
    return STATUS_OK;
}

status ground_fill(const world *wd, work *w, rect area, bool moist, land *out, float **water)
{
    TRY(fill_unedited(wd, w, area, moist, out, water));
    size_t saved = scratch_save(w);
    int32_t *edits;
    TRY(edits_read(wd->edits, w, TARGET_SURFACE, SHAPE_CHANNEL, 1, box_of(area), &edits));
    if (edits && water && wd->recipe->has_seepage)
        TRY(seep_into_dug(wd, w, out, edits, *water));
    if (edits)
        DISPATCH(w->isa, ground_edit)(out, wd->recipe, edits, water ? *water : NULL);
    scratch_restore(w, saved);
    return STATUS_OK;
}
