#include "core/layers/runoff/wear.h"

#include "core/base/blocks.h"
#include "core/base/hash.h"
#include "core/layers/runoff/erode.h"
#include "core/layers/runoff/weather.h"
#include "core/layers/stack.h"
#include "core/noise/noise.h"
#include "core/vector/planes.h"
#include "core/vector/upsample.h"

#define BLOCK_SIDE 16
#define FINEST_FLOW_M 3 /* A lod with closer samples gets weathering, and no flowing water. */

/* Hard beds of rock lie far apart in the first few lods, and close together in the rest. The
 * distances are shares of `largest`. */
#define THICK_BED_LODS 5
#define THICK_BEDS 0.5f
#define THIN_BEDS 0.03f

/* The wavelengths of the noise that moves samples sideways, in spacings. */
#define ERODED_SHIFTS 9.0f
#define WEATHERED_SHIFTS 5.0f

enum { SEED_SOFTNESS, SEED_BEDDING, SEED_FOLDS, SEED_SHIFTS };

static status wear_create(work *w, rect area, bool with_flow, wear *out)
{
    *out = (wear){area};
    SCRATCH(w, out->change, rect_size(area));
    SCRATCH(w, out->exposure, rect_size(area));
    if (with_flow)
        SCRATCH(w, out->flow, rect_size(area));
    return STATUS_OK;
}

/* Allocates planes in scratch, with what the coarser lods did. */
static status inherit(const runoff *r, work *w, rect area, bool with_flow, wear *out)
{
    TRY(wear_create(w, area, with_flow, out));
    if (area.lod == r->coarsest) {
        plane_set(area, out->change, 0);
        plane_set(area, out->exposure, 0);
        if (with_flow)
            plane_set(area, out->flow, 1);
        return STATUS_OK;
    }
    size_t saved = scratch_save(w);
    wear coarse;
    TRY(wear_find(r, w, upsample_source(area), with_flow, &coarse));
    TRY(plane_upsample(w, UPSAMPLE_SMOOTH, coarse.change, area, out->change));
    TRY(plane_upsample(w, UPSAMPLE_LINEAR, coarse.exposure, area, out->exposure));
    if (with_flow)
        TRY(plane_upsample(w, UPSAMPLE_LINEAR, coarse.flow, area, out->flow));
    scratch_restore(w, saved);
    return STATUS_OK;
}

static noise_domain domain_of(const runoff *r, rect area)
{
    return (noise_domain){r->seed, r->below.world->recipe->spacing, .area = area};
}

static status find_shifts(const runoff *r, work *w, rect area, float spacings, float *shifts[2])
{
    noise pattern = noise_pattern(spacings * (float)world_spacing(r->below.world, area.lod), 1, 0);
    for (int axis = 0; axis < 2; axis++)
        TRY(noise_plane(&pattern, domain_of(r, area), SEED_SHIFTS + 2 * area.lod + axis, w,
                        &shifts[axis]));
    return STATUS_OK;
}

/* Rock differs from massif to massif. */
static status find_geology(const runoff *r, work *w, erode_step *s)
{
    noise softness = noise_pattern(12.0f * r->largest_m, 4, 0.7f);
    noise bedding = noise_pattern(20 * r->largest_m, 3, 0.6f);
    noise folds = {30 * r->largest_m, 4.0f * r->dip * r->largest_m, 4, 0.3f, 2};
    noise_domain domain = domain_of(r, s->worn.area);
    TRY(noise_plane(&softness, domain, SEED_SOFTNESS, w, &s->softness));
    TRY(noise_plane(&bedding, domain, SEED_BEDDING, w, &s->bedding));
    return noise_plane(&folds, domain, SEED_FOLDS, w, &s->folds);
}

static status erode(const void *context, work *w, const grid *out)
{
    const runoff *r = context;
    const world *wd = r->below.world;
    int lod = out->area.lod;
    erode_step s = {wear_scale_at(r->coarsest - lod, r->largest_m, r->dials),
                    (uint32_t)hash_with(r->seed, (uint64_t)lod), (float)world_spacing(wd, lod),
                    wear_limit(r->largest_m)};
    bool thin_beds = r->coarsest - lod >= THICK_BED_LODS;
    s.bed_spacing_m = r->largest_m * (thin_beds ? THIN_BEDS : THICK_BEDS);
    s.bed_seed = (uint32_t)r->seed + thin_beds;
    rect frame = rect_grown(out->area, erode_margin(s.scale.rounds));
    TRY(work_spend(w, 30 * rect_size(frame)));
    TRY(inherit(r, w, frame, true, &s.worn));
    TRY(land_create(&s.base, wd, w, frame, false));
    TRY(land_add_water_table(&s.base, w));
    TRY(stack_fill(r->below, w, &s.base));
    TRY(find_geology(r, w, &s));
    TRY(find_shifts(r, w, frame, ERODED_SHIFTS, s.shifts));
    for (size_t k = 0; k < COUNT_OF(s.spare); k++)
        SCRATCH(w, s.spare[k], rect_size(frame));
    DISPATCH(w->isa, erode_once)(&s);

    plane_copy(out->area, out->planes[0], frame, s.worn.change);
    plane_copy(out->area, out->planes[1], frame, s.worn.exposure);
    plane_copy(out->area, out->planes[2], frame, s.worn.flow);
    return STATUS_OK;
}

static bool has_flow(const runoff *r, int lod)
{
    return world_spacing(r->below.world, lod) >= FINEST_FLOW_M;
}

static status weather(const runoff *r, work *w, const wear *out)
{
    int lod = out->area.lod;
    weather_step s = {(uint32_t)hash_with(r->seed, (uint64_t)lod),
                      (float)world_spacing(r->below.world, lod), r->dials.roughness};
    rect frame = rect_grown(out->area, WEATHER_MARGIN);
    TRY(work_spend(w, 3 * rect_size(frame)));
    TRY(inherit(r, w, frame, out->flow, &s.before));
    if (has_flow(r, lod + 1)) {
        TRY(find_shifts(r, w, frame, WEATHERED_SHIFTS, s.shifts));
        SCRATCH(w, s.spare, rect_size(frame));
    }
    DISPATCH(w->isa, weather_once)(&s, out);
    if (out->flow)
        plane_copy(out->area, out->flow, frame, s.before.flow);
    return STATUS_OK;
}

status wear_find(const runoff *r, work *w, rect area, bool with_flow, wear *out)
{
    TRY(wear_create(w, area, with_flow, out));
    size_t saved = scratch_save(w);
    memo_key key = {r->below.world->recipe->fingerprint, r->seed,
                    MEMO_RUNOFF + MEMO_KINDS * area.lod};
    grid planes = {area, sizeof(float), 3, {out->change, out->exposure, out->flow}};
    TRY(has_flow(r, area.lod) ? blocks_fill(w, key, BLOCK_SIDE, erode, r, &planes)
                              : weather(r, w, out));
    scratch_restore(w, saved);
    return STATUS_OK;
}
