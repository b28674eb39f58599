/* core/layers/runoff/runoff_layer.c: the `runoff` layer. */
#include <stdio.h>
#include "core/base/blocks.h"
#include "core/base/hash.h"
#include "core/layers/runoff/step.h"
#include "core/layers/stack.h"
#include "core/noise/noise.h"
#include "core/vector/planes.h"
#include "core/vector/upsample.h"

typedef struct {
    float largest, strength;
} runoff_params;

static const field runoff_fields[] = {
    {FIELD(runoff_params, largest, NUMBER), .fallback = 1000, .min = 0.1, .max = 2e4,
     .help = "The width of the largest gullies, in metres"},
    {FIELD(runoff_params, strength, NUMBER), .fallback = 0.5, .max = 1, .help = "How deep the water cuts"},
};

static interval runoff_bounds(const void *params, const recipe *r, interval below)
{
    const runoff_params *p = params;
    (void)r;
    return (interval){below.min, below.max + p->largest / 4};
}

typedef struct {
    const runoff_params *params;
    layer_stack below;
    uint64_t seed;
    int coarsest;
} runoff;

enum { CHANGE, FLOW, DEPOSITS, PLANES };

static status fill_wear(const runoff *r, work *w, const grid *out);

static status create_planes(work *w, rect area, grid *out)
{
    *out = (grid){area, sizeof(float), PLANES};
    for (int k = 0; k < PLANES; k++) {
        float *plane;
        SCRATCH(w, plane, rect_size(area));
        out->planes[k] = plane;
    }
    return STATUS_OK;
}

static status inherit(const runoff *r, work *w, const grid *out)
{
    if (out->area.lod >= r->coarsest) {
        for (int k = 0; k < PLANES; k++)
            if (out->planes[k])
            plane_set(out->area, out->planes[k], k == FLOW);
        return STATUS_OK;
    }
    size_t saved = scratch_save(w);
    grid coarse;
    TRY(create_planes(w, upsample_source(out->area), &coarse));
    if (!out->planes[FLOW])
        coarse.planes[FLOW] = NULL;
    TRY(fill_wear(r, w, &coarse));
    for (int k = 0; k < PLANES; k++)
        if (out->planes[k])
        TRY(plane_upsample(w, k == CHANGE ? UPSAMPLE_CUBIC : UPSAMPLE_LINEAR, coarse.planes[k], out->area, out->planes[k]));
    scratch_restore(w, saved);
    return STATUS_OK;
}

static float by_lod(const char *name, int lod, const float *values)
{
    char key[40];
    snprintf(key, sizeof key, "%s%d", name, lod);
    const char *e = getenv(key), *all = getenv(name);
    return (e ? (float)atof(e) : values[MIN(lod, 9)]) * (all ? (float)atof(all) : 1);
}
#define L(name, ...) by_lod(#name, lod, (const float[]){__VA_ARGS__})

static status erode(const void *context, work *w, const grid *out)
{
    const runoff *r = context;
    const world *wd = r->below.world;
    int lod = out->area.lod, rounds = (int)L(rounds, 2, 2, 4, 4, 4, 4, 5, 5, 5, 3);
    runoff_step s = {rect_grown(out->area, runoff_margin(rounds)), (uint32_t)hash_with(r->seed, (uint64_t)lod), rounds,
                     (float)world_spacing(wd, lod),
                     .force = L(force, .5f, .5f, .5f, .5f, .5f, .5f, .6f, .8f, .9f, .5f),
                     .jitter = L(jit, .3f, .3f, .3f, .3f, .3f, .3f, .4f, .5f, .8f, .5f),
                     .crags = L(crags, 1, 1, 1, 1, 1, 1.2f, 1.5f, 2, 2.5f, 2),
                     .beds = L(beds, .5f, .5f, .5f, .5f, .6f, .6f, .6f, .5f, .3f, .1f),
                     .sharpening = L(sharp, .1f, .1f, .1f, .1f, .1f, .15f, .2f, .2f, .1f, .1f),
                     .deepening = L(deep, .1f, .1f, .1f, .1f, .1f, .1f, .1f, .1f, .1f, .1f),
                     .notch = L(notch, .4f, .4f, .4f, .4f, .4f, .4f, .3f, .2f, .1f, .1f),
                     .keep = L(keep, .4f, .4f, .4f, .4f, .3f, .3f, .3f, .3f, .3f, .6f),
                     .warp = L(wrp, .2f, .2f, .2f, .2f, .2f, .2f, .25f, .3f, .35f, .25f),
                     .creep = L(creep, .02f, .02f, .02f, .02f, .02f, .02f, .02f, .02f, .015f, .01f),
                     .patches = L(patch, .25f, .25f, .25f, .25f, .25f, .25f, .25f, .25f, .5f, .5f)};
    size_t saved = scratch_save(w);
    grid framed;
    land base;
    TRY(work_spend(w, 20 * rect_size(s.frame)));
    TRY(create_planes(w, s.frame, &framed));
    TRY(inherit(r, w, &framed));
    TRY(land_create(&base, wd, w, s.frame, false));
    SCRATCH(w, base.water_table, rect_size(s.frame));
    TRY(stack_fill(r->below, w, &base));
    s.base = base.height, s.table = base.water_table;
    s.change = framed.planes[CHANGE], s.flow = framed.planes[FLOW], s.exposure = framed.planes[DEPOSITS];

    noise rock = noise_pattern(T(rock_w,12000), 4, 0.7f), bedding = noise_pattern(20000, 3, 0.6f), fold = {30000, T(fold_a,8000), 4, 0.3f, 2};
    noise_domain domain = {r->seed, wd->recipe->spacing, .area = s.frame};
    TRY(noise_plane(&rock, domain, 0, w, (float **)&s.softness));
    TRY(noise_plane(&bedding, domain, 1, w, (float **)&s.bedding));
    TRY(noise_plane(&fold, domain, 2, w, (float **)&s.fold));
    noise shifts = noise_pattern(T(wrp_w,6) * s.spacing_m, 1, 0.5f);
    TRY(noise_plane(&shifts, domain, 10 + 2 * lod, w, &s.shift_x));
    TRY(noise_plane(&shifts, domain, 11 + 2 * lod, w, &s.shift_z));
    float **spare[] = {&s.bent, &s.chance, &s.unwarped, &s.start, &s.height, &s.next, &s.outflow, &s.steep, &s.fall, &s.grip, &s.spare};
    for (size_t k = 0; k < COUNT_OF(spare); k++)
        SCRATCH(w, *spare[k], rect_size(s.frame));
    DISPATCH(w->isa, runoff_erode)(&s);
    for (int k = 0; k < PLANES; k++)
        plane_copy(out->area, out->planes[k], s.frame, framed.planes[k]);
    scratch_restore(w, saved);
    return STATUS_OK;
}

static status weather(const runoff *r, work *w, const grid *out)
{
    int lod = out->area.lod;
    runoff_step s = {rect_grown(out->area, 2), (uint32_t)hash_with(r->seed, (uint64_t)lod), 0, (float)world_spacing(r->below.world, lod),
       .crags = L(wcrags, .1f, .1f), .sharpening = L(wsharp, .6f, .6f), .patches = L(wpatch, .4f, .4f)};
    size_t saved = scratch_save(w);
    grid framed;
    TRY(create_planes(w, s.frame, &framed));
    if (!out->planes[FLOW])
        framed.planes[FLOW] = NULL;
    TRY(inherit(r, w, &framed));
    if (lod == 1) {
        noise shifts = noise_pattern(T(wwrp_w,5) * s.spacing_m, 1, 0.5f);
        noise_domain domain = {r->seed, r->below.world->recipe->spacing, .area = s.frame};
        TRY(noise_plane(&shifts, domain, 10 + 2 * lod, w, &s.shift_x));
        TRY(noise_plane(&shifts, domain, 11 + 2 * lod, w, &s.shift_z));
        SCRATCH(w, s.bent, rect_size(s.frame));
        s.warp = T(wbend,0.6f);
        s.exposure = framed.planes[DEPOSITS];
        DISPATCH(w->isa, runoff_bend)(&s, framed.planes[CHANGE], s.bent);
        framed.planes[CHANGE] = s.bent;
    }
    DISPATCH(w->isa, runoff_weather)(&s, framed.planes[CHANGE], framed.planes[DEPOSITS], framed.planes[FLOW], out->area, (float *const *)out->planes);
    scratch_restore(w, saved);
    return STATUS_OK;
}

static status fill_wear(const runoff *r, work *w, const grid *out)
{
    memo_key key = {r->below.world->recipe->fingerprint, r->seed, MEMO_RUNOFF + MEMO_KINDS * out->area.lod};
    return out->area.lod < 2 ? weather(r, w, out) : blocks_fill(w, key, 32, erode, r, out);
}

static status fill_runoff(const void *params, layer_stack self, work *w, land *out)
{
    const runoff_params *p = params;
    runoff r = {p, stack_below(self), stack_seed(self), world_nearest_lod(self.world->recipe, T(largest,1) * p->largest / 4)};
    land below = *out;
    if (!below.water_table)
        SCRATCH(w, below.water_table, rect_size(out->area));
    TRY(stack_fill(r.below, w, &below));
    if (out->area.lod > r.coarsest)
        return STATUS_OK;
    grid wear;
    TRY(create_planes(w, out->area, &wear));
    if (!out->flow)
        wear.planes[FLOW] = NULL;
    TRY(fill_wear(&r, w, &wear));
    if (out->flow)
        DISPATCH(w->isa, runoff_describe)(out, wear.planes[FLOW], wear.planes[DEPOSITS]);
    DISPATCH(w->isa, runoff_apply)(out->area, out->height, below.water_table, wear.planes[CHANGE]);
    if (T(SHOW,0)) plane_copy(out->area, out->height, out->area, wear.planes[(int)T(SHOW,0)]);
    return STATUS_OK;
}

const layer_type runoff_layer = {
    {"runoff", "Erodes", SCHEMA(runoff_params, runoff_fields)},
    .makes_runoff = true,
    .bounds = runoff_bounds,
    .fill = fill_runoff,
};
