/* core/layers/erosion_layer.c: the `erosion` layer, which cuts gullies and sharpens ridges.
 *
 * Each lod starts from the change that the next coarser one made, and cuts gullies half as wide
 * down the slopes that it then finds. Those include the sides of the larger gullies, so they
 * branch. That idea is from Johansen's erosion filter; working lod by lod is from Schott et al.
 * 2024. */
#include "core/base/hash.h"
#include "core/layers/erosion.h"
#include "core/layers/stack.h"
#include "core/vector/planes.h"
#include "core/vector/upsample.h"

/* Each lod's gullies are this much shallower for their width than those of the one before. */
#define FADE 0.75f
#define FADE_BELOW_SMALLEST 0.4f

typedef struct {
    float largest, smallest, strength, roughness, talus;
} erosion_params;

static const field erosion_fields[] = {
    {FIELD(erosion_params, largest, NUMBER), .fallback = 400, .min = 0.1, .max = 2e4,
     .help = "The width of the largest gullies, in metres"},
    {FIELD(erosion_params, smallest, NUMBER), .fallback = 20, .min = 0.1, .max = 2e4,
     .help = "The width of the smallest"},
    {FIELD(erosion_params, strength, NUMBER), .fallback = 0.5, .max = 1,
     .help = "How deep the water cuts"},
    {FIELD(erosion_params, roughness, NUMBER), .fallback = 0.5, .max = 1,
     .help = "How craggy slopes are"},
    {FIELD(erosion_params, talus, NUMBER), .fallback = 45, .min = 5, .max = 80,
     .help = "Slopes are cut more the nearer they are to this one, in degrees"},
};

static int lod_for_gully(const world *wd, float width_m)
{
    return MAX(0, MIN(MAX_LOD, world_nearest_lod(wd->recipe, width_m / GULLY_SAMPLES)));
}

static float change_limit(const erosion_params *p)
{
    return p->largest / 4;
}

static interval erosion_bounds(const void *params, const recipe *r, interval below)
{
    float limit = 1.25f * change_limit(params); /* A quarter more, for the tussocks. */
    (void)r;
    return (interval){below.min - limit, below.max + limit};
}

typedef struct {
    const erosion_params *params;
    layer_stack below;
    uint64_t seed;
    int coarsest, finest;
    float limit;
} erosion;

static status erode(const erosion *e, work *w, land *out, bool as_change);

/* Fills the step's `change` and `gullies` with what the coarser lods did. */
static status inherit(const erosion *e, work *w, const erosion_step *s)
{
    rect frame = rect_grown(s->area, 1);
    size_t saved = scratch_save(w);
    land coarse = {upsample_source(frame)};
    SCRATCH(w, coarse.height, rect_size(coarse.area));
    if (s->gullies)
        SCRATCH(w, coarse.gullies, rect_size(coarse.area));

    if (frame.lod < e->coarsest) {
        TRY(erode(e, w, &coarse, true));
    } else {
        plane_set(coarse.area, coarse.height, 0);
        if (s->gullies)
            plane_set(coarse.area, coarse.gullies, 0);
    }
    TRY(plane_upsample(w, UPSAMPLE_CUBIC, coarse.height, frame, s->change));
    if (s->gullies) {
        float *framed;
        SCRATCH(w, framed, rect_size(frame));
        TRY(plane_upsample(w, UPSAMPLE_LINEAR, coarse.gullies, frame, framed));
        plane_copy(s->area, s->gullies, frame, framed);
    }
    scratch_restore(w, saved);
    return STATUS_OK;
}

static status erode(const erosion *e, work *w, land *out, bool as_change)
{
    const erosion_params *p = e->params;
    const world *wd = e->below.world;
    int lod = out->area.lod;
    rect frame = rect_grown(out->area, 1);
    size_t saved = scratch_save(w);

    float spacing_m = (float)world_spacing(wd, lod), fade = 1;
    for (int coarser = e->coarsest; coarser > lod; coarser--)
        fade *= coarser > e->finest ? FADE : FADE_BELOW_SMALLEST;
    erosion_step s = {(uint32_t)hash_with(e->seed, (uint64_t)lod),
                      .depth = 1.4f * p->strength * fade,
                      .sharpening = 3 * p->strength,
                      .roughness = 0.6f * p->roughness,
                      .talus = tan_degrees(p->talus) * spacing_m,
                      .tussocks_m = lod < e->finest ? MIN(0.06f, e->limit / 4) * p->roughness : 0,
                      .limit_m = e->limit,
                      .area = out->area,
                      .height = out->height,
                      .gullies = out->gullies,
                      .as_change = as_change};
    SCRATCH(w, s.change, rect_size(frame));
    TRY(inherit(e, w, &s));

    land base;
    float *scratch;
    TRY(land_create(&base, wd, w, frame, out->water_table));
    if (out->pools)
        TRY(plane_create(w, frame, 0, &base.pools));
    TRY(stack_fill(e->below, w, &base));
    s.base = base.height;
    s.channel = as_change ? NULL : base.channel;
    SCRATCH(w, scratch, rect_stride(frame) * EROSION_SCRATCH_PER_COLUMN);
    DISPATCH(w->isa, erosion_cut)(&s, scratch);

    if (out->channel)
        plane_copy(out->area, out->channel, frame, base.channel);
    if (out->water_table)
        plane_copy(out->area, out->water_table, frame, base.water_table);
    if (out->pools)
        plane_copy(out->area, out->pools, frame, base.pools);
    if (out->flow) {
        plane_copy(out->area, out->flow, frame, base.flow);
        plane_copy(out->area, out->deposits, frame, base.deposits);
    }
    scratch_restore(w, saved);
    return STATUS_OK;
}

static status fill_erosion(const void *params, layer_stack self, work *w, land *out)
{
    const erosion_params *p = params;
    erosion e = {p,
                 stack_below(self),
                 stack_seed(self),
                 lod_for_gully(self.world, p->largest),
                 lod_for_gully(self.world, p->smallest),
                 change_limit(p)};
    return out->area.lod > e.coarsest ? stack_fill(e.below, w, out) : erode(&e, w, out, false);
}

static status check_erosion(void *value, builder *b)
{
    const erosion_params *p = value;
    if (p->smallest > p->largest)
        return refuse(b->problem, STATUS_INVALID,
                      "smallest is %g, but must not be above largest, which is %g", p->smallest,
                      p->largest);
    return STATUS_OK;
}

const layer_type erosion_layer = {
    {"erosion", "Cuts gullies into the layers below, and sharpens their ridges",
     SCHEMA(erosion_params, erosion_fields), check_erosion},
    .bounds = erosion_bounds,
    .fill = fill_erosion,
};
